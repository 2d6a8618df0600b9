"""One copy of each immutable value, for all the clients in a process that see the same things."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import attrs

T = TypeVar("T")

REMEMBERED = 4096
"""Beyond this many values, the least recently used is forgotten, and is merely kept twice."""


def shared(value: T) -> T:
    """A copy of `value` that is already held, or else `value` itself."""
    try:
        held = _first(value)
    except TypeError:  # It cannot be hashed.
        return value
    return cast(T, held) if _is_copy(held, value) else value


@functools.lru_cache(REMEMBERED, typed=True)
def _first(value: object) -> object:
    return value


def _is_copy(held: Any, value: Any) -> bool:
    """Whether two equal values are alike all the way down: 0.0 equals -0.0, and 1 equals True."""
    if held is value:
        return True
    kind = type(value)
    if type(held) is not kind:
        return False
    if kind is float:
        return math.copysign(1, held) == math.copysign(1, value)
    if isinstance(value, tuple):
        pairs = zip(held, value, strict=False)
        return len(held) == len(value) and all(a is b or _is_copy(a, b) for a, b in pairs)
    if isinstance(value, (int, str, bytes)):
        return bool(held == value)
    if attrs.has(kind):
        fields = _fields(kind)
        return _is_copy(fields(held), fields(value))
    return repr(held) == repr(value)


@functools.cache
def _fields(kind: type) -> Callable[[object], Any]:
    return operator.attrgetter("__class__", *attrs.fields_dict(kind))

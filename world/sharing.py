"""One copy of each immutable value, for all the clients in a process that see the same things."""

import functools
from typing import TypeVar, cast

T = TypeVar("T")

REMEMBERED = 4096
"""Values beyond this many are forgotten, least lately used first, and are merely kept twice."""


def shared(value: T) -> T:
    """An equal value that is already held, or else this one, as always if it cannot be hashed."""
    try:
        return cast(T, _first(value))
    except TypeError:
        return value


@functools.lru_cache(REMEMBERED, typed=True)
def _first(value: object) -> object:
    return value

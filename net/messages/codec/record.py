"""The base of every message and of every structure inside one."""

from collections.abc import Callable
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING

import attrs

from portalspace.classes import frozen

__all__ = ["Record", "record"]

if TYPE_CHECKING:
    from attrs import frozen as record
else:
    # Record's shared methods stand in for generated ones.
    record = partial(frozen, eq=False, repr=False)


@record
class Record:
    """A frozen value whose annotations, in order, are its layout on the wire."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _key(self) == _key(other)

    def __hash__(self) -> int:
        return hash(_key(self))

    def __repr__(self) -> str:
        """Leaves out fields at their default, since an object's description has dozens."""
        values = attrs.astuple(self, recurse=False)
        shown = (
            f"{field.name}={value!r}"
            for field, value in zip(attrs.fields(type(self)), values, strict=True)
            if value != field.default
        )
        return f"{type(self).__name__}({', '.join(shown)})"


def _key(value: Record) -> object:
    cls: type = type(value)
    return _getter(cls)(value)


@cache
def _getter(cls: type) -> Callable[[object], object]:
    return attrgetter("__class__", *attrs.fields_dict(cls))

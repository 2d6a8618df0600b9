"""Finds what is near a place without looking at everything."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from portalspace.world.position import Position

_NEIGHBOURS = [(east << 8) + north for east in (-1, 0, 1) for north in (-1, 0, 1)]

T = TypeVar("T")


class Grid(Generic[T]):
    def __init__(self) -> None:
        self._landblocks: dict[int, dict[T, None]] = {}

    def add(self, member: T, position: Position) -> None:
        self._landblocks.setdefault(position.landblock, {})[member] = None

    def remove(self, member: T, position: Position) -> None:
        members = self._landblocks[position.landblock]
        del members[member]
        if not members:
            del self._landblocks[position.landblock]

    def around(self, position: Position) -> Iterator[T]:
        """All in the same landblock and the eight next to it."""
        landblock = position.landblock
        for step in _NEIGHBOURS:
            yield from self._landblocks.get(landblock + step, ())

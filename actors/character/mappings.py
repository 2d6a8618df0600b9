"""Immutable, bounded collections for the character's state."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import TypeVar

from immutables import Map

from portalspace.net.messages import Table

V = TypeVar("V")

ENTRY_LIMIT = 1_024
"""A full mapping still changes the entries that it has, but takes no new ones."""


class ByNumber(Mapping[int, V]):
    """A mapping that is not copied whole for each change. Unlike a bare `Map`, it equals a dict."""

    __slots__ = ("_entries",)

    def __init__(self, entries: Iterable[tuple[int, V]] | Map[int, V] = ()) -> None:
        self._entries = entries if isinstance(entries, Map) else Map(islice(entries, ENTRY_LIMIT))

    def __getitem__(self, number: int) -> V:
        return self._entries[number]

    def __iter__(self) -> Iterator[int]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))

    def plus(self, number: int, value: V) -> "ByNumber[V]":
        has_room = number in self or len(self) < ENTRY_LIMIT
        return ByNumber(self._entries.set(number, value)) if has_room else self

    def minus(self, number: int) -> "ByNumber[V]":
        return ByNumber(self._entries.delete(number)) if number in self else self


def by_name(entries: Mapping[str, V]) -> Mapping[str, V]:
    """A `Map` would list its names in a different order in each process, and spoil replays."""
    return Table(islice(entries.items(), ENTRY_LIMIT))


class Numbers(Set[int]):
    """A set of GUIDs or spells. Unlike a frozenset, it is not copied whole for each change."""

    __slots__ = ("_members",)

    def __init__(self, members: Iterable[int] = ()) -> None:
        self._members: Map[int, None] = (
            members if isinstance(members, Map) else Map(dict.fromkeys(members))
        )

    def __contains__(self, number: object) -> bool:
        return number in self._members

    def __iter__(self) -> Iterator[int]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"Numbers({sorted(self)})"

    def issubset(self, other: Iterable[int]) -> bool:
        return frozenset(self).issubset(other)

    def issuperset(self, other: Iterable[int]) -> bool:
        return all(number in self for number in other)

    def union(self, *others: Iterable[int]) -> frozenset[int]:
        return frozenset(self).union(*others)

    def intersection(self, *others: Iterable[int]) -> frozenset[int]:
        return frozenset(self).intersection(*others)

    def difference(self, *others: Iterable[int]) -> frozenset[int]:
        return frozenset(self).difference(*others)

    def plus(self, number: int) -> "Numbers":
        return Numbers(self._members.set(number, None))

    def minus(self, number: int) -> "Numbers":
        return Numbers(self._members.delete(number)) if number in self else self

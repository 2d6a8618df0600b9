"""An immutable mapping, for the game's hash tables."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

DEFAULT_BUCKETS = 32


class Table(Mapping[K, V]):
    """Keeps the sender's order and bucket count, so that it encodes to the same bytes."""

    __slots__ = ("_entries", "buckets")

    def __init__(self, entries: Iterable[tuple[K, V]] = (), buckets: int = DEFAULT_BUCKETS) -> None:
        self._entries = dict(entries)
        self.buckets = buckets

    def __getitem__(self, key: K) -> V:
        return self._entries[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: K, default: Any = None) -> Any:
        return self._entries.get(key, default)

    def items(self) -> ItemsView[K, V]:
        return self._entries.items()

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def __repr__(self) -> str:
        return repr(self._entries)


EMPTY: Table[Any, Any] = Table()

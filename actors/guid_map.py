"""An immutable mapping by GUID whose changed copies share most of their memory."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Generic, TypeVar

V = TypeVar("V")

# A prime, so that GUIDs handed out with any stride still spread evenly.
_BUCKETS = 31


class GuidMap(Mapping[int, V], Generic[V]):
    __slots__ = ("_buckets",)

    def __init__(self, buckets: tuple[dict[int, V], ...] | None = None) -> None:
        self._buckets = buckets or ({},) * _BUCKETS

    def __getitem__(self, guid: int) -> V:
        return self._buckets[hash(guid) % _BUCKETS][guid]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._buckets)

    def __len__(self) -> int:
        return sum(map(len, self._buckets))

    def __repr__(self) -> str:
        return f"GuidMap({dict(self)})"

    def changed(self, changes: Iterable[tuple[int, V | None]]) -> "GuidMap[V]":
        """A copy with these values; `None` removes a GUID."""
        buckets = list(self._buckets)
        for guid, value in changes:
            index = guid % _BUCKETS
            bucket = buckets[index]
            if bucket is self._buckets[index]:
                bucket = buckets[index] = bucket.copy()
            if value is None:
                bucket.pop(guid, None)
            else:
                bucket[guid] = value
        return GuidMap(tuple(buckets))

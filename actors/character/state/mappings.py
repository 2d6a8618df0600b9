"""Changed copies of read-only mappings."""

from collections.abc import Mapping
from itertools import islice
from types import MappingProxyType
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

EMPTY: Mapping[Any, Any] = MappingProxyType({})
ENTRY_LIMIT = 1_024


def newest(entries: dict[K, V], limit: int = ENTRY_LIMIT) -> Mapping[K, V]:
    """Takes over `entries`. Past the `limit`, those written longest ago make room."""
    for key in list(islice(entries, max(len(entries) - limit, 0))):
        del entries[key]
    return MappingProxyType(entries)


def with_entry(mapping: Mapping[K, V], key: K, value: V, limit: int = ENTRY_LIMIT) -> Mapping[K, V]:
    entries = dict(mapping.items())
    entries.pop(key, None)
    entries[key] = value
    return newest(entries, limit)


def without(mapping: Mapping[K, V], key: K) -> Mapping[K, V]:
    return MappingProxyType({k: value for k, value in mapping.items() if k != key})

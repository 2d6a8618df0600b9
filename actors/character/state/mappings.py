"""Changed copies of read-only mappings."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

EMPTY: Mapping[Any, Any] = MappingProxyType({})
ENTRY_LIMIT = 4_096


def with_entry(mapping: Mapping[K, V], key: K, value: V, limit: int = ENTRY_LIMIT) -> Mapping[K, V]:
    """At the `limit`, the entry that was written longest ago makes room."""
    entries = dict(mapping.items())
    entries.pop(key, None)
    if len(entries) >= limit:
        del entries[next(iter(entries))]
    entries[key] = value
    return MappingProxyType(entries)


def without(mapping: Mapping[K, V], key: K) -> Mapping[K, V]:
    return MappingProxyType({k: value for k, value in mapping.items() if k != key})

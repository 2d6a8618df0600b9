"""Names for properties, which the wire knows by a table and a number."""

import functools
from enum import IntEnum

from portalspace.net import names

TABLES: dict[str, type[IntEnum]] = {
    "int64": names.PropertyInt64,
    "int": names.PropertyInt,
    "bool": names.PropertyBool,
    "float": names.PropertyFloat,
    "string": names.PropertyString,
    "data_id": names.PropertyDataId,
    "instance_id": names.PropertyInstanceId,
    "position": names.PositionType,
}


@functools.cache
def _names() -> dict[tuple[str, int], str]:
    """Where two tables share a name, the later one's ends in its table."""
    keys: dict[str, tuple[str, int]] = {}
    for table, members in TABLES.items():
        for member in members:
            name = member.name.lower()
            keys[f"{name}_{table}" if name in keys else name] = table, member.value
    return {key: name for name, key in keys.items()}


def property_name(key: tuple[str, int]) -> str:
    """ACE's name in lower case. A server's own property is called, say, "int_9001"."""
    return _names().get(key) or f"{key[0]}_{key[1]}"


@functools.cache
def _keys() -> dict[str, tuple[str, int]]:
    return {name: key for key, name in _names().items()}


def property_key(name: str) -> tuple[str, int]:
    """The reverse of `property_name`."""
    table, _, number = name.rpartition("_")
    return _keys().get(name) or (table, int(number))

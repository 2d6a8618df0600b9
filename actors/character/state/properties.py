"""Names for properties, which the wire knows by a table and a number."""

import functools
from collections.abc import Mapping
from enum import IntEnum

from portalspace.actors.character.state.mappings import newest
from portalspace.actors.entity import PropertyKey, PropertyValue
from portalspace.net import messages as m
from portalspace.net import names

Properties = Mapping[str, PropertyValue]

_TABLES: dict[str, type[IntEnum]] = {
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
def _names() -> dict[PropertyKey, str]:
    """Where two tables share a name, the later one's ends in its table."""
    keys: dict[str, PropertyKey] = {}
    for table, members in _TABLES.items():
        for member in members:
            name = member.name.lower()
            keys[f"{name}_{table}" if name in keys else name] = table, member.value
    return {key: name for name, key in keys.items()}


def property_name(key: PropertyKey) -> str:
    """ACE's name in lower case. A server's own property is called, say, "int_9001"."""
    return _names().get(key) or f"{key[0]}_{key[1]}"


def properties_in(message: m.PlayerDescription | m.IdentifyObjectResponse) -> Properties:
    return newest(
        {
            property_name((table, number)): value
            for table in _TABLES
            for number, value in getattr(message, f"{table}s", {}).items()
        }
    )


def whole_number(properties: Properties, name: str) -> int:
    """The server leaves out a number that is 0."""
    value = properties.get(name)
    return value if isinstance(value, int) else 0

"""The properties of an object, by name."""

from collections.abc import Mapping

from portalspace.actors.character.mappings import by_name
from portalspace.actors.entity import PropertyValue
from portalspace.actors.property_names import TABLES, property_name
from portalspace.net import messages as m

Properties = Mapping[str, PropertyValue]


def properties_in(message: m.PlayerDescription | m.IdentifyObjectResponse) -> Properties:
    return by_name(
        {
            property_name((table, number)): value
            for table in TABLES
            for number, value in getattr(message, f"{table}s", {}).items()
        }
    )


def whole_number(properties: Properties, name: str) -> int:
    """The server leaves out a number that is 0."""
    value = properties.get(name)
    return value if isinstance(value, int) else 0

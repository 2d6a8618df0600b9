"""Properties and containment. These messages have no stamps, and apply in order of arrival."""

from typing import Any

import attrs

from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.entity import PropertyKey, PropertyValue
from portalspace.net import messages as m
from portalspace.net.names import PropertyDataId, PropertyInstanceId, PropertyInt, PropertyString

PROPERTY_LIMIT = 1_024
"""The game defines fewer. Past this many on one object, the oldest is dropped."""

_TABLES = {
    "int": (m.PrivateUpdatePropertyInt, m.PublicUpdatePropertyInt),
    "int64": (m.PrivateUpdatePropertyInt64, m.PublicUpdatePropertyInt64),
    "bool": (m.PrivateUpdatePropertyBool, m.PublicUpdatePropertyBool),
    "float": (m.PrivateUpdatePropertyFloat, m.PublicUpdatePropertyFloat),
    "string": (m.PrivateUpdatePropertyString, m.PublicUpdatePropertyString),
    "data_id": (m.PrivateUpdateDataID, m.PublicUpdateDataID),
    "instance_id": (m.PrivateUpdateInstanceID, m.PublicUpdateInstanceID),
    "position": (m.PrivateUpdatePosition, m.PublicUpdatePosition),
}
PROPERTY_TABLES: dict[type, str] = {cls: name for name, both in _TABLES.items() for cls in both}

# The properties that an object's description also holds.
_DESCRIBED: dict[PropertyKey, str] = {
    ("string", PropertyString.NAME): "name",
    ("int", PropertyInt.VALUE): "value",
    ("int", PropertyInt.STACK_SIZE): "stack_size",
    ("int", PropertyInt.ENCUMBRANCE_VAL): "burden",
    ("int", PropertyInt.CURRENT_WIELDED_LOCATION): "wielded_location",
    ("int", PropertyInt.STRUCTURE): "structure",
    ("int", PropertyInt.MAX_STRUCTURE): "max_structure",
    ("int", PropertyInt.UI_EFFECTS): "ui_effects",
    ("data_id", PropertyDataId.ICON): "icon",
    ("instance_id", PropertyInstanceId.CONTAINER): "container_guid",
    ("instance_id", PropertyInstanceId.WIELDER): "wielder_guid",
}


class ItemUpdates:
    def __init__(self, table: EntityTable, placements: Placements) -> None:
        self._table, self._placements = table, placements

    def set_property(self, record: EntityRecord, key: PropertyKey, value: PropertyValue) -> None:
        properties = {**record.entity.properties, key: value}
        if len(properties) > PROPERTY_LIMIT:
            del properties[next(iter(properties))]
        if field := _DESCRIBED.get(key):
            description = _described(record, **{field: value})
            self._table.amend(
                record, properties=m.Table(properties.items()), description=description
            )
        else:
            self._table.amend(record, properties=m.Table(properties.items()))

    def set_stack(self, record: EntityRecord, message: m.SetStackSize) -> None:
        """The burden is the whole stack's, and the server leaves it for us to scale."""
        entity, size = record.entity, message.stack_size
        burden = entity.description.burden
        burden = burden and round(burden * size / entity.stack_size)
        description = _described(record, stack_size=size, value=message.value, burden=burden)
        self._table.amend(record, description=description)

    def contain(self, record: EntityRecord, container: int) -> None:
        description = _held(record, container_guid=container)
        self._placements.take_out(record, description=description, parent_guid=None)

    def wield(self, record: EntityRecord, location: int) -> None:
        wielder = self._table.player_guid
        description = _held(record, wielder_guid=wielder, wielded_location=location)
        self._placements.take_out(record, description=description)

    def let_go(self, record: EntityRecord) -> None:
        self._table.amend(record, description=_held(record))

    def open(self, container: EntityRecord, contents: tuple[m.ContainedItem, ...]) -> None:
        """What we remember in a chest but the server does not list has been taken meanwhile."""
        self._set_open(container, True)
        if container.entity.position is None or container is self._table.player:
            return
        listed = {item.guid for item in contents}
        for record in self._table.held_by(container.guid):
            if record.guid not in listed and record.entity.container_guid == container.guid:
                self.let_go(record)

    def close(self, container: EntityRecord) -> None:
        self._set_open(container, False)

    def _set_open(self, container: EntityRecord, is_open: bool) -> None:
        container.is_open = is_open
        self._table.displaced[container.guid] = None


def _described(record: EntityRecord, **changes: Any) -> m.WeenieDesc:
    return attrs.evolve(record.entity.description, **changes)


def _held(record: EntityRecord, **how: int) -> m.WeenieDesc:
    loose = dict.fromkeys(("container_guid", "wielder_guid", "wielded_location"))
    return _described(record, **(loose | how))

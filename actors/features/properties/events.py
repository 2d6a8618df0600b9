"""Changes of properties."""

import attrs

from portalspace.actors.entity import PropertyValue
from portalspace.actors.events.base import Event


@attrs.frozen
class PropertyChanged(Event):
    guid: int
    name: str
    value: PropertyValue

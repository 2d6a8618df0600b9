"""Changes of properties."""

from portalspace.actors.entity import PropertyValue
from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class PropertyChanged(Event):
    guid: int
    name: str
    value: PropertyValue

"""Changes to the character's own figures."""

from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class VitalChanged(Event):
    """The level or the maximum of "health", "stamina" or "mana"."""

    vital: str
    current: int
    maximum: int


@frozen
class SheetChanged(Event):
    """The attribute, vital or skill of that `name` was raised. At login, `name` is None."""

    name: str | None

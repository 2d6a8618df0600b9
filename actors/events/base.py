"""The base of all events, and the outcome of an action."""

from typing import ClassVar

import attrs

from portalspace.actors.errors import Error
from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen(weakref_slot=True)
class Event(Value):
    """Something that happened. Two events are equal if they tell the same, whenever they came."""

    time: float = attrs.field(default=0.0, kw_only=True, eq=False, repr=False)
    """When the client handled it, on the clock of `client.now`."""
    sequence: int = attrs.field(default=0, kw_only=True, eq=False, repr=False)
    """It rises with each event of one client, through reconnects too, and may skip numbers."""

    addressed: ClassVar[bool] = False
    """Whether events of this type are meant for the character and await an answer, as tells do."""


@frozen
class Outcome(Event):
    """How a host's action ended. Only that host gets it, after the events that led to it."""

    request: int
    result: object = None
    error: Error | None = None

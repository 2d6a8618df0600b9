"""Changes to the fellowship."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.classes import frozen


@frozen
class FellowshipChanged(Event):
    """`fellowship` is None once the character is out of it."""

    fellowship: Fellowship | None

"""Changes to the allegiance."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.classes import frozen


@frozen
class AllegianceChanged(Event):
    allegiance: Allegiance | None

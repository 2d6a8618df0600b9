"""Journeys, and changes in the surroundings."""

from portalspace.actors.events.base import Event
from portalspace.classes import frozen
from portalspace.world.navigation.atlas import Link


@frozen
class EnvironmentChanged(Event):
    """`effect` is "clear", a fog such as "red fog", or "sound" for one that is heard everywhere."""

    effect: str
    code: int


@frozen
class Travelled(Event):
    """The character has arrived through a portal or by a recall."""

    link: Link

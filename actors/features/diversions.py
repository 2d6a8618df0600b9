"""Counts the deaths and teleports, which can spoil a request even before the server has read it."""

from collections.abc import Callable

from portalspace.actors.character.context import Context
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import EnteredPortalSpace
from portalspace.classes import define
from portalspace.net import messages as m

reads = on_route("combat")


@define
class Diversions:
    deaths: int = 0
    teleports: int = 0


@reads(m.VictimNotification)
def _died(tracker: Tracker, _: m.VictimNotification) -> None:
    tracker.memory(Diversions).deaths += 1


@reads(EnteredPortalSpace)
def _left(tracker: Tracker, _: EnteredPortalSpace) -> None:
    tracker.memory(Diversions).teleports += 1


def count_diversions(me: Context) -> Callable[[], Diversions]:
    """Gives a count of those from now on."""
    total = me.memory(Diversions)
    deaths, teleports = total.deaths, total.teleports
    return lambda: Diversions(total.deaths - deaths, total.teleports - teleports)

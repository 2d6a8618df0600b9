"""Counts what can spoil a walk, or a request even before the server has read it."""

from collections.abc import Callable

import attrs

from portalspace.actors.character.context import Context
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import EnteredPortalSpace, Placed, PlacementCause
from portalspace.classes import define
from portalspace.net import messages as m

reads = on_route("combat")


@define
class Diversions:
    """Two are equal unless the server has moved the player in between."""

    deaths: int = attrs.field(default=0, eq=False)
    teleports: int = 0
    corrections: int = 0


@reads(m.VictimNotification)
def _died(tracker: Tracker, _: m.VictimNotification) -> None:
    tracker.memory(Diversions).deaths += 1


@reads(EnteredPortalSpace)
def _left(tracker: Tracker, _: EnteredPortalSpace) -> None:
    tracker.memory(Diversions).teleports += 1


@reads(Placed)
def _placed(tracker: Tracker, event: Placed) -> None:
    if event.entity.guid == tracker.world.player_guid:
        counts = tracker.memory(Diversions)
        counts.teleports += event.route is PlacementCause.TELEPORT
        counts.corrections += event.route is PlacementCause.FORCED


def count_diversions(me: Context) -> Callable[[], Diversions]:
    """Tells of deaths and teleports from now on. One teleport may count at both of its ends."""
    total = me.memory(Diversions)
    deaths, teleports = total.deaths, total.teleports
    return lambda: Diversions(total.deaths - deaths, total.teleports - teleports)

"""Counts the times that the server has moved the player."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import EnteredPortalSpace, Placed, PlacementCause
from portalspace.classes import define

reads = on_route("entities")


@define
class Displacements:
    """A walk compares these with what they were when it was planned."""

    teleports: int = 0
    corrections: int = 0


@reads(EnteredPortalSpace)
def _left(tracker: Tracker, _: EnteredPortalSpace) -> None:
    tracker.memory(Displacements).teleports += 1


@reads(Placed)
def _placed(tracker: Tracker, event: Placed) -> None:
    if event.entity.guid == tracker.world.player_guid:
        counts = tracker.memory(Displacements)
        counts.teleports += event.route is PlacementCause.TELEPORT
        counts.corrections += event.route is PlacementCause.FORCED

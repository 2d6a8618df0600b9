"""What the page asks of the character, as the actions that every other host uses."""

from portalspace.actors.errors import ActionRefused, NotInWorld, TargetGone
from portalspace.actors.features.vendors.actions import Buy
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.api.chat_lines import action_of_line
from portalspace.viewer.land import WORLD_SIZE, point_of
from portalspace.viewer.things import entity_of, offers
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.motion.orders import HoldKeys, Jump, MoveTo, Stop, Target
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3


class BadMessage(Exception):
    """The page would never send this."""


def action_of(message: object, snapshot: Snapshot, geometry: Geometry) -> Action:
    """Raises BadMessage, or an ActionError to show to the user."""
    match message:
        case {"do": "walk", "x": int(x) | float(x), "y": int(y) | float(y)}:
            return MoveTo(_goal(x, y, snapshot, geometry))
        case {
            "do": "keys",
            "forward": -1 | 0 | 1 as forward,
            "sidestep": -1 | 0 | 1 as sidestep,
            "turn": -1 | 0 | 1 as turn,
            "run": bool(run),
        }:
            return HoldKeys(int(forward), int(sidestep), int(turn), run)
        case {"do": "jump"}:
            return Jump()
        case {"do": "halt"}:
            return Stop()
        case {"do": "chat", "text": str(text)}:
            return action_of_line(text)
        case {
            "do": "act",
            "guid": int(guid),
            "incarnation": int(life),
            "verb": str() | None as verb,
        }:
            return _deed(Target(guid, life), verb, snapshot)
    raise BadMessage


def _goal(x: float, y: float, snapshot: Snapshot, geometry: Geometry) -> Position:
    player = snapshot.world.player
    if player is None or player.position is None:
        raise NotInWorld("The character is not in the world.")
    # Dungeons reach beyond their landblocks, and so past the edge of the world.
    if abs(x) < 2 * WORLD_SIZE and abs(y) < 2 * WORLD_SIZE:
        east, north = point_of(player.position)
        goal = player.position.moved(Vec3(x - east, y - north, 0.0))
        if goal.is_valid:
            try:
                ground = ground_under(geometry, goal)
            except GeometryUnavailable as error:
                raise ActionRefused(str(error)) from None
            return goal.at_height(ground.z) if ground else goal
    raise ActionRefused("That is past the edge of the world.")


def _deed(target: Target, verb: str | None, snapshot: Snapshot) -> Action:
    entity = entity_of(target, snapshot)
    if entity is None:
        vendor = snapshot.character.vendor
        seller = vendor and snapshot.world.entities.get(vendor.guid)
        if vendor and seller and any(ware.guid == target.guid for ware in vendor.wares):
            return Buy(Target(seller.guid, seller.incarnation), target.guid, 1)
        raise TargetGone("It is no longer there.")
    possible = offers(entity, snapshot)
    if action := possible.get(verb or next(iter(possible), "")):
        return action
    raise ActionRefused(f"That cannot be done with {entity.name}.")

"""Picking up, moving and dropping whole items."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings, motions
from portalspace.sandbox.play.approach import approach
from portalspace.sandbox.play.belongings import Noise
from portalspace.sandbox.play.handlers import Refused, handles, require_idle, save_failed
from portalspace.sandbox.schedule import Routine

_NOT_HERE = "That item is not here."
_STOOPING_TIME = 0.4


def movable(player: Player, guid: int) -> Thing:
    item = belongings.find_at_hand(player, guid)
    if item is None:
        raise Refused(_NOT_HERE)
    if item.template.stuck:
        raise Refused(ErrorCode.STUCK)
    return item


def carried(player: Player, guid: int) -> Thing:
    item = player.find(guid)
    if item is None:
        raise Refused(_NOT_HERE)
    return item


def receptacle(player: Player, guid: int, item: Thing) -> Thing:
    """The container with that GUID, if the player may put the item into it."""
    container = belongings.find_at_hand(player, guid)
    if container is None or not container.template.capacity:
        raise Refused("That container is not here.")
    if container.role is Role.CORPSE:
        raise Refused(f"{item.name} does not belong in there.")
    if container.root not in (player, player.visit.container):
        raise Refused(code=ErrorCode.THE_CONTAINER_IS_CLOSED)
    if item.role is Role.PACK and container is not player:
        raise Refused
    if container.holder:
        belongings.require_free(player, container, to_leave=False)
    return container


def check_transfer(player: Player, item: Thing, destination: Thing) -> None:
    mine, stays_mine = item.root is player, destination.root is player
    if stays_mine and not mine and not belongings.can_lift(player, item.burden):
        raise Refused("That is more than you can carry.")
    belongings.require_free(player, item, to_leave=mine and not stays_mine)
    if not mine and not stays_mine and item.root is not destination.root:
        raise Refused(f"The {item.name} has to be carried first.")


def reach(player: Player, item: Thing, destination: Thing) -> Routine:
    """Walk and stoop, if the item is to pass between the player and the world."""
    if (item.root is player) == (destination.root is player):
        return
    source, goal = item.root, destination.root
    if not (yield from approach(player, goal if source is player else source, turn=False)):
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    yield from stoop(player)
    # Someone else may have been quicker, or the container may have closed.
    at_hand = all(belongings.find_at_hand(player, each.guid) for each in (item, destination))
    if not at_hand or (item.root, destination.root) != (source, goal):
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    check_transfer(player, item, destination)


def stoop(player: Player) -> Routine:
    motions.hold(player, motions.Pose.PICKING_UP)
    yield player.occupy(_STOOPING_TIME)
    if not player.alive:
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    motions.hold(player)


def report_transfer(player: Player, item: Thing, *, was_mine: bool) -> None:
    if was_mine != (item.root is player):
        belongings.report_load(player, item)
        if not was_mine:
            belongings.describe_contents(player, item)
        belongings.sound(player, Noise.DROP if was_mine else Noise.PICK_UP)


@handles(m.PutItemInContainer, save_failed)
def _put(player: Player, request: m.PutItemInContainer) -> Routine:
    require_idle(player)
    item = movable(player, request.guid)
    container = receptacle(player, request.container_guid, item)
    check_transfer(player, item, container)
    was_mine = item.root is player
    yield from reach(player, item, container)
    if item not in container.packed and not container.has_room_for(item):
        raise Refused(f"There is no room for {item.name} in there.")
    belongings.release(item)
    container.put(item, request.slot)
    belongings.report_container(player, item)
    player.send(descriptions.contain(item, container))
    report_transfer(player, item, was_mine=was_mine)


@handles(m.DropItem, save_failed)
def _drop(player: Player, request: m.DropItem) -> Routine:
    require_idle(player)
    belongings.require_free(player, carried(player, request.guid), to_leave=True)
    yield from stoop(player)
    item = carried(player, request.guid)
    belongings.require_free(player, item, to_leave=True)
    was_packed = not item.slot
    belongings.release(item)
    if was_packed:
        belongings.report_container(player, item)
    belongings.report_load(player, item)
    belongings.lay_down(player, item)
    belongings.report_container(player, item)
    player.send(m.ItemServerSaysMoveItem(item.guid), descriptions.position(item))
    belongings.sound(player, Noise.DROP)

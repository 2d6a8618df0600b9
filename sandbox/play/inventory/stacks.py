"""Splitting and merging stacks."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox.model import descriptions, land
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles, save_failed
from portalspace.sandbox.play.inventory import items, wielding
from portalspace.sandbox.schedule import Routine


def _check_split(stack: Thing, amount: int) -> None:
    if stack.template.max_stack == 1:
        raise Refused("Only a stack can be split.")
    if not 0 < amount < stack.amount:
        raise Refused("The stack cannot be split by that many.")


def _own_stack(player: Player, guid: int, amount: int, *, to_leave: bool) -> Thing:
    stack = items.carried(player, guid)
    _check_split(stack, amount)
    belongings.require_free(player, stack, to_leave=to_leave)
    return stack


@handles(m.StackableSplitToContainer, save_failed)
def _split(player: Player, request: m.StackableSplitToContainer) -> Routine:
    stack = items.movable(player, request.guid)
    _check_split(stack, request.amount)
    container = items.receptacle(player, request.container_guid, stack)
    items.check_transfer(player, stack, container)
    yield from items.reach(player, stack, container)
    if stack.amount <= request.amount:
        raise Refused("The stack changed before the split.", code=ErrorCode.ACTION_CANCELLED)
    if not container.has_room_for(stack):
        raise Refused("There is no room for the new stack.")
    part = belongings.split_off(stack, request.amount)
    container.put(part, request.slot)
    player.send(descriptions.create(part), descriptions.contain(part, container))
    belongings.report_stack(player, stack)
    items.report_transfer(player, part, was_mine=stack.root is player)


@handles(m.StackableSplitTo3D, save_failed)
def _drop_part(player: Player, request: m.StackableSplitTo3D) -> Routine:
    _own_stack(player, request.guid, request.amount, to_leave=True)
    yield from items.stoop(player)
    stack = _own_stack(player, request.guid, request.amount, to_leave=True)
    part = belongings.split_off(stack, request.amount)
    belongings.report_stack(player, stack)
    belongings.report_load(player, stack)
    belongings.lay_down(player, part)
    belongings.sound(player, belongings.Noise.DROP)


@handles(m.StackableSplitToWield, save_failed)
def _wield_part(player: Player, request: m.StackableSplitToWield) -> None:
    stack = _own_stack(player, request.guid, request.amount, to_leave=False)
    slot = wielding.free_slot(player, stack, request.equip_mask)
    part = belongings.split_off(stack, request.amount)
    belongings.report_stack(player, stack)
    player.send(descriptions.create(part))
    belongings.wield(player, part, slot)


@handles(m.StackableMerge, save_failed)
def _merge(player: Player, request: m.StackableMerge) -> Routine:
    amount = request.amount
    source = items.movable(player, request.guid)
    target = items.movable(player, request.target_guid)
    _check_merge(player, source, target, amount)
    was_mine = source.root is player
    yield from items.reach(player, source, target)
    if source.amount < amount:
        raise Refused("A stack changed before the merge.", code=ErrorCode.ACTION_CANCELLED)
    if target.amount + amount > target.template.max_stack:
        raise Refused
    if amount < source.amount:
        source.amount -= amount
        belongings.report_stack(player, source)
    else:
        player.send(m.InventoryRemoveObject(source.guid))
        if source.placed:
            land.remove(source)
        else:
            belongings.release(source)
    target.amount += amount
    belongings.report_stack(player, target)
    items.report_transfer(player, target, was_mine=was_mine)


def _check_merge(player: Player, source: Thing, target: Thing, amount: int) -> None:
    if target.root.role is Role.CORPSE:
        raise Refused(f"{source.name} does not belong in there.")
    if source is target or 1 in (source.template.max_stack, target.template.max_stack):
        raise Refused("Only stacks can be merged.")
    if source.template is not target.template:
        raise Refused("The stacks differ.", code=ErrorCode.YOU_CANNOT_MERGE_DIFFERENT_STACKS)
    if target.amount == target.template.max_stack:
        raise Refused("That stack is full.")
    if not 0 < amount <= source.amount:
        raise Refused("That many cannot be merged.")
    items.check_transfer(player, source, target)
    belongings.require_free(player, target, to_leave=False)

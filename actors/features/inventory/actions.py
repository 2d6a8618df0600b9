"""Moving items: into packs, onto the body, onto the ground and to others."""

import contextlib

import attrs

from portalspace.actors.character.arguments import (
    check_amount,
    choose,
    to_optional_target,
    to_target,
)
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, ActionRefused, PartlyDone
from portalspace.actors.events.entities import Spawned
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.hands import HandAction, carried, player
from portalspace.actors.features.inventory.possessions import (
    equipment,
    inventory,
    is_carried,
    pack_with_room,
)
from portalspace.actors.features.inventory.slots import MAIN_HAND, clashes, slot_of, usual_slot
from portalspace.actors.features.reaching import come_near, transfer
from portalspace.actors.features.using.reactions import hear_out, reaction_of
from portalspace.actors.features.using.state import Reaction
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import EquipMask
from portalspace.world.motion.orders import Target


def _far_end(me: Context, source: Entity, destination: Entity) -> Entity:
    return destination if is_carried(me.world, source) else source


def _amount(stack: Entity, amount: int | None) -> int:
    if amount is not None and amount > stack.stack_size:
        raise ActionRefused(f"There are only {stack.stack_size} of {stack.name}, not {amount}.")
    return stack.stack_size if amount is None else amount


def _stand_down(me: Context, slot: int) -> Waits[None]:
    """When the hands change in combat, ACE retakes the stance later and ends any attack or cast."""
    if slot & (MAIN_HAND | EquipMask.SHIELD):
        with me.preparing():
            yield from take_stance(me, CombatMode.PEACE)


def _pack_for(me: Context, item: Entity) -> Entity:
    return me.world.entities.get(pack_with_room(me.world, item)) or player(me)


def _resized(me: Context, stack: Entity) -> bool:
    return any(each.guid == stack.guid for each in me.heard(m.SetStackSize))


def put(me: Context, item: Entity, container: Entity | None = None) -> Waits[Entity]:
    """Without a `container`, into the first of the character's packs that has room."""
    yield from _stand_down(me, slot_of(item))
    container = container or _pack_for(me, item)
    yield from transfer(
        me,
        _far_end(me, item, container),
        m.PutItemInContainer(item.guid, container.guid),
        lambda: any(each.guid == item.guid for each in me.heard(m.ItemServerSaysContainId)),
    )
    return me.world.entities.get(item.guid, item)


@frozen
class MoveItem(HandAction[Entity]):
    """Picks an item up, takes it off or repacks it. The default is the first pack with room."""

    item: Target = attrs.field(converter=to_target)
    container: Target | None = attrs.field(default=None, converter=to_optional_target)

    def do(self, me: Context) -> Waits[Entity]:
        container = me.entity(self.container) if self.container else None
        return (yield from put(me, me.entity(self.item), container))


@frozen
class Drop(HandAction[None]):
    item: Target = attrs.field(converter=to_target)
    amount: int | None = attrs.field(default=None, validator=check_amount)

    def do(self, me: Context) -> Waits[None]:
        item = carried(me, self.item)
        amount = _amount(item, self.amount)
        whole = amount == item.stack_size
        yield from _stand_down(me, slot_of(item))
        me.release(item)
        yield from transfer(
            me,
            item,
            m.DropItem(item.guid) if whole else m.StackableSplitTo3D(item.guid, amount),
            lambda: _dropped(me, item) if whole else _resized(me, item),
        )
        me.result = lambda: None
        yield from me.expect(lambda: _has_landed(me, item))


def _has_landed(me: Context, item: Entity) -> bool:
    """Part of a stack lands as a new object."""
    same = me.world.entities.get(item.guid, item)
    candidates = (same, *(event.entity for event in me.heard(Spawned)))
    return any(each.wcid == item.wcid and each.position for each in candidates)


def _dropped(me: Context, item: Entity) -> bool:
    return any(each.guid == item.guid for each in me.heard(m.ItemServerSaysMoveItem))


@frozen
class Give(HandAction[Reaction]):
    item: Target = attrs.field(converter=to_target)
    to: Target = attrs.field(converter=to_target)
    amount: int | None = attrs.field(default=None, validator=check_amount)

    def do(self, me: Context) -> Waits[Reaction]:
        item, taker = carried(me, self.item), me.entity(self.to)
        amount = _amount(item, self.amount)

        def told(beginning: str) -> bool:
            return any(line.text.startswith(beginning) for line in me.heard(m.SystemChat))

        yield from _stand_down(me, slot_of(item))
        me.release(item)
        # The item leaves the pack first, and comes back if the taker has no room. So only the
        # line tells. An NPC may also examine an item and hand it back.
        request = m.GiveObjectRequest(taker.guid, item.guid, amount)
        yield from transfer(me, taker, request, lambda: told("You give ") or told("You allow "))
        me.release(taker)
        sizes = [each.stack_size for each in me.heard(m.SetStackSize) if each.guid == item.guid]
        taken = min(amount, item.stack_size - (sizes[-1] if sizes else 0)) * told("You give ")

        def result() -> Reaction:
            reaction = reaction_of(me, taker, taken)
            if 0 < taken < amount:
                me.partial = reaction
                raise PartlyDone(f"{taker.name} took only {taken} of {amount} {item.name}.")
            return reaction

        me.result = result
        yield from hear_out(me, taker)
        return result()


def _to_slot(slot: str | int | None) -> int | None:
    if slot is None or isinstance(slot, int):
        return slot
    return choose("slot", slot, EquipMask.__members__).value


@frozen
class Equip(HandAction[None]):
    """Packs away what clashes with the item. If the item does not go on, that is put back."""

    item: Target = attrs.field(converter=to_target)
    slot: int | None = attrs.field(default=None, converter=_to_slot)

    def do(self, me: Context) -> Waits[None]:
        item = me.entity(self.item)
        if item.wielder_guid == me.guid and self.slot in (None, slot_of(item)):
            return
        worn = [each for each in equipment(me.world) if each.guid != item.guid]
        slot = self.slot or usual_slot(item, worn)
        in_the_way = [each for each in worn if clashes(item, slot, each)]
        yield from come_near(me, item)
        try:
            with me.preparing():
                yield from _stand_down(me, slot)
                for other in in_the_way:
                    yield from put(me, other)
            yield from _wield(me, item, slot)
        except ActionError:
            with me.tidying(), me.preparing():
                yield from _put_back_on(me, in_the_way)
            raise


def _wield(me: Context, item: Entity, slot: int) -> Waits[None]:
    yield from transfer(
        me,
        item,
        m.GetAndWieldItem(item.guid, slot),
        lambda: any(each.guid == item.guid for each in me.heard(m.WieldItem)),
    )


def _put_back_on(me: Context, once_worn: list[Entity]) -> Waits[None]:
    for item in once_worn:
        now = me.world.entities.get(item.guid)
        if now and not now.wielder_guid and is_carried(me.world, now):
            with contextlib.suppress(ActionRefused):
                yield from _wield(me, now, slot_of(item))


@frozen
class Split(HandAction[Entity]):
    stack: Target = attrs.field(converter=to_target)
    amount: int = attrs.field(validator=check_amount)

    def do(self, me: Context) -> Waits[Entity]:
        stack = me.entity(self.stack)
        if self.amount >= stack.stack_size:
            raise ActionRefused(
                f"{self.amount} cannot be split from a stack of {stack.stack_size}."
            )
        pack = _pack_for(me, stack).guid
        wanted = stack.wcid, pack, self.amount

        def halves() -> list[Entity]:
            new = (event.entity for event in me.heard(Spawned))
            return [e for e in new if (e.wcid, e.container_guid, e.stack_size) == wanted]

        message = m.StackableSplitToContainer(
            guid=stack.guid, container_guid=pack, amount=self.amount
        )
        yield from transfer(me, stack, message, lambda: halves() and _resized(me, stack))
        return halves()[0]


@frozen
class Merge(HandAction[int]):
    stack: Target = attrs.field(converter=to_target)
    into: Target = attrs.field(converter=to_target)
    amount: int | None = attrs.field(default=None, validator=check_amount)

    def do(self, me: Context) -> Waits[int]:
        return (yield from _merge(me, me.entity(self.stack), me.entity(self.into), self.amount))


def _room_in(stack: Entity) -> int:
    return (stack.description.max_stack_size or 1) - stack.stack_size


def _merge(me: Context, stack: Entity, into: Entity, amount: int | None = None) -> Waits[int]:
    if stack.guid == into.guid or _room_in(into) <= 0:
        raise ActionRefused(f"That stack of {into.name} can take no more.")
    amount = min(_amount(stack, amount), _room_in(into))
    me.release(stack)
    yield from transfer(
        me,
        _far_end(me, stack, into),
        m.StackableMerge(stack.guid, into.guid, amount),
        lambda: _resized(me, into),
    )
    return amount


@frozen
class Stack(HandAction[int]):
    """Merges the stacks in the packs, until at most one of each sort is not full."""

    def do(self, me: Context) -> Waits[int]:
        freed = 0
        for _ in range(len(inventory(me.world))):  # Each merge fills or empties a stack.
            if not (stacks := _part_stacks(me)):
                break
            smallest, largest = stacks[0], stacks[-1]
            me.allow(self.deadline)
            freed += (yield from _merge(me, smallest, largest)) == smallest.stack_size
            me.partial = freed
        return freed


def _part_stacks(me: Context) -> list[Entity]:
    """Two or more of one sort that have room, smallest first; or none."""
    on_offer = me.state.trade.mine if me.state.trade else ()
    sorts: dict[tuple[int, str], list[Entity]] = {}
    for item in inventory(me.world):
        if _room_in(item) > 0 and not {item.guid, item.container_guid}.intersection(on_offer):
            sorts.setdefault((item.wcid, item.name), []).append(item)
    stacks = next((each for each in sorts.values() if len(each) > 1), [])
    return sorted(stacks, key=lambda stack: stack.stack_size)

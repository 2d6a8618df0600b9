"""Moving items: into packs, onto the body, onto the ground and to others."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Spawned
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.hands import HandAction, carried, player, transfer
from portalspace.actors.features.inventory import possessions
from portalspace.net import messages as m
from portalspace.net.names import EquipMask as Slot
from portalspace.world.motion.orders import Target

_HANDS = Slot.MELEE_WEAPON | Slot.MISSILE_WEAPON | Slot.HELD | Slot.TWO_HANDED
_PAIRS = (
    Slot.WRIST_WEAR_LEFT | Slot.WRIST_WEAR_RIGHT,
    Slot.FINGER_WEAR_LEFT | Slot.FINGER_WEAR_RIGHT,
)


def _far_end(me: Context, source: Entity, destination: Entity) -> Entity:
    return destination if possessions.is_carried(me.world, source) else source


def _amount(stack: Entity, amount: int | None) -> int:
    if amount is not None and amount > stack.stack_size:
        raise ActionRefused(f"There are only {stack.stack_size} of {stack.name}, not {amount}.")
    return stack.stack_size if amount is None else amount


def _stand_down(me: Context, slot: int | None) -> Steps[None]:
    """When the hands change in combat, ACE retakes the stance later and ends any attack or cast."""
    if (slot or 0) & (_HANDS | Slot.SHIELD):
        yield from take_stance(me, CombatMode.PEACE)


def _pack_for(me: Context, item: Entity) -> Entity:
    return me.world.entities.get(possessions.pack_with_room(me.world, item)) or player(me)


def put(me: Context, item: Entity, container: Entity | None = None) -> Steps[Entity]:
    """Without a `container`, into the first of the character's packs that has room."""
    yield from _stand_down(me, item.description.wielded_location)
    container = container or _pack_for(me, item)
    yield from transfer(
        me,
        _far_end(me, item, container),
        m.PutItemInContainer(item.guid, container.guid),
        lambda: any(each.guid == item.guid for each in me.heard(m.ItemServerSaysContainId)),
    )
    return me.world.entities.get(item.guid, item)


@attrs.frozen
class MoveItem(HandAction):
    item: Target
    container: Target | None

    def do(self, me: Context) -> Steps[Entity]:
        container = me.entity(self.container) if self.container else None
        return (yield from put(me, me.entity(self.item), container))


@attrs.frozen
class Drop(HandAction):
    item: Target
    amount: int | None

    def do(self, me: Context) -> Steps[None]:
        item = carried(me, self.item)
        amount = _amount(item, self.amount)
        whole = amount == item.stack_size
        yield from _stand_down(me, item.description.wielded_location)
        me.release(item)
        yield from transfer(
            me,
            item,
            m.DropItem(item.guid) if whole else m.StackableSplitTo3D(item.guid, amount),
            lambda: _dropped(me, item) if whole else _resized(me, item),
        )
        yield from me.expect(lambda: _has_landed(me, item))


def _has_landed(me: Context, item: Entity) -> bool:
    """Part of a stack lands as a new object."""
    same = me.world.entities.get(item.guid, item)
    candidates = (same, *(event.entity for event in me.heard(Spawned)))
    return any(each.wcid == item.wcid and each.position for each in candidates)


def _dropped(me: Context, item: Entity) -> bool:
    return any(each.guid == item.guid for each in me.heard(m.ItemServerSaysMoveItem))


def _resized(me: Context, stack: Entity) -> bool:
    return any(each.guid == stack.guid for each in me.heard(m.SetStackSize))


@attrs.frozen
class Give(HandAction):
    item: Target
    to: Target
    amount: int | None

    def do(self, me: Context) -> Steps[None]:
        item, recipient = carried(me, self.item), me.entity(self.to)
        yield from _stand_down(me, item.description.wielded_location)
        me.release(item)
        yield from transfer(
            me,
            recipient,
            m.GiveObjectRequest(recipient.guid, item.guid, _amount(item, self.amount)),
            # The item leaves the pack first, and comes back if the recipient has no room.
            lambda: any(line.text.startswith("You give ") for line in me.heard(m.SystemChat)),
        )


@attrs.frozen
class Equip(HandAction):
    item: Target
    slot: int | None

    def do(self, me: Context) -> Steps[None]:
        item = me.entity(self.item)
        if item.wielder_guid == me.guid and self.slot in (None, item.description.wielded_location):
            return
        worn = [each for each in possessions.equipment(me.world) if each.guid != item.guid]
        slot = self.slot or _usual_slot(item, worn)
        yield from _stand_down(me, slot)
        for other in worn:
            if _is_in_the_way(other, item, slot):
                yield from put(me, other)
        yield from transfer(
            me,
            item,
            m.GetAndWieldItem(item.guid, slot),
            lambda: any(each.guid == item.guid for each in me.heard(m.WieldItem)),
        )


def _usual_slot(item: Entity, worn: list[Entity]) -> int:
    slots = item.description.valid_locations
    if not slots:
        raise ActionRefused(f"{item.name} cannot be worn or held.")
    if slots not in _PAIRS:
        return slots
    left, right = Slot(slots)
    return right if any(each.description.wielded_location == left for each in worn) else left


def _is_in_the_way(worn: Entity, item: Entity, slot: int) -> bool:
    """Clothes and armour may share a place on the body, as long as their layers differ."""
    if layers := item.description.clothing_priority:
        return bool(layers & (worn.description.clothing_priority or 0))
    return bool((worn.description.wielded_location or 0) & (_HANDS if slot & _HANDS else slot))


@attrs.frozen
class Split(HandAction):
    stack: Target
    amount: int

    def do(self, me: Context) -> Steps[Entity]:
        stack = me.entity(self.stack)
        if self.amount >= stack.stack_size:
            raise ActionRefused(
                f"{self.amount} cannot be split from a stack of {stack.stack_size}."
            )
        pack = _pack_for(me, stack).guid

        def halves() -> list[Entity]:
            new = (event.entity for event in me.heard(Spawned))
            return [each for each in new if (each.wcid, each.container_guid) == (stack.wcid, pack)]

        message = m.StackableSplitToContainer(
            guid=stack.guid, container_guid=pack, amount=self.amount
        )
        yield from transfer(me, stack, message, lambda: halves() and _resized(me, stack))
        return halves()[0]


@attrs.frozen
class Merge(HandAction):
    stack: Target
    into: Target
    amount: int | None

    def do(self, me: Context) -> Steps[int]:
        stack, into = me.entity(self.stack), me.entity(self.into)
        room = (into.description.max_stack_size or 1) - into.stack_size
        if stack.guid == into.guid or room <= 0:
            raise ActionRefused(f"That stack of {into.name} can take no more.")
        amount = min(_amount(stack, self.amount), room)
        me.release(stack)
        yield from transfer(
            me,
            _far_end(me, stack, into),
            m.StackableMerge(stack.guid, into.guid, amount),
            lambda: _resized(me, into),
        )
        return amount

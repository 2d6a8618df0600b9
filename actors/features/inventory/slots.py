"""Where an item is worn, and what cannot be worn together with it."""

from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused
from portalspace.net.names import EquipMask as Slot

MAIN_HAND = Slot.MELEE_WEAPON | Slot.MISSILE_WEAPON | Slot.HELD | Slot.TWO_HANDED

_PAIRS = (
    Slot.WRIST_WEAR_LEFT | Slot.WRIST_WEAR_RIGHT,
    Slot.FINGER_WEAR_LEFT | Slot.FINGER_WEAR_RIGHT,
)
_TWO_HANDED_USE = 5


def slot_of(item: Entity) -> int:
    return item.description.wielded_location or 0


def usual_slot(item: Entity, worn: list[Entity]) -> int:
    slots = item.description.valid_locations
    if not slots:
        raise ActionRefused(f"{item.name} cannot be worn or held.")
    if slots not in _PAIRS:
        return slots
    left, right = Slot(slots)
    return right if any(slot_of(each) == left for each in worn) else left


def clashes(item: Entity, slot: int, worn: Entity) -> bool:
    """Clothes and armour may share a place on the body, as long as their layers differ."""
    if layers := item.description.clothing_priority:
        return bool(layers & (worn.description.clothing_priority or 0))
    place = slot_of(worn)
    if place & (MAIN_HAND if slot & MAIN_HAND else slot):
        return True
    return _rules_out(item, slot, worn, place) or _rules_out(worn, place, item, slot)


def _rules_out(weapon: Entity, hand: int, other: Entity, slot: int) -> bool:
    """Whether a weapon in the main hand forbids the other item, in the off hand or the quiver."""
    about = weapon.description
    if hand & MAIN_HAND and slot & Slot.MISSILE_AMMO:
        return bool(about.ammo_type) and about.ammo_type != other.description.ammo_type
    if not (hand & MAIN_HAND and slot & Slot.SHIELD):
        return False
    if hand & Slot.MISSILE_WEAPON:  # What is thrown leaves a hand free, for a shield alone.
        return bool(about.ammo_type) or other.description.valid_locations != Slot.SHIELD
    return bool(hand & (Slot.HELD | Slot.TWO_HANDED)) or about.combat_use == _TWO_HANDED_USE

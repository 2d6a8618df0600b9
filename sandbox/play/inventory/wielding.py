"""Wielding and wearing, and what may not be held together."""

from portalspace.net import messages as m
from portalspace.net.names import CombatMode, EquipMask, ErrorCode
from portalspace.sandbox.model.things import IN_HAND, Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.crafting import mana
from portalspace.sandbox.play.handlers import Refused, handles, save_failed
from portalspace.sandbox.play.inventory.items import check_transfer, movable, reach, report_transfer
from portalspace.sandbox.schedule import Routine

_NEEDS_BOTH_HANDS = EquipMask.MISSILE_WEAPON | EquipMask.HELD | EquipMask.TWO_HANDED


@handles(m.GetAndWieldItem, save_failed)
def _wield(player: Player, request: m.GetAndWieldItem) -> Routine:
    item = movable(player, request.guid)
    check_transfer(player, item, player)
    was_mine = item.root is player
    if not item.template.slots:
        raise Refused(ErrorCode.INVALID_INVENTORY_LOCATION)
    if not was_mine and player.visit.combat_mode is not CombatMode.NON_COMBAT:
        raise Refused("Wielding something off the ground needs peace mode.")
    yield from reach(player, item, player)
    slot = free_slot(player, item, request.equip_mask)
    belongings.release(item)
    belongings.wield(player, item, slot)
    mana.burn(player)
    report_transfer(player, item, was_mine=was_mine)


def free_slot(player: Player, item: Thing, wanted: int) -> int:
    """The client must first put away whatever clashes with the item. ACE gives no reason."""
    if item.template.wield_level > player.level:
        raise Refused(code=ErrorCode.LEVEL_TOO_LOW)
    slot = EquipMask(item.template.slots)
    others = (worn for worn in player.equipment if worn is not item)
    if not slot & wanted or any(_clash(item, worn) or _clash(worn, item) for worn in others):
        raise Refused
    if worn := player.worn_at(slot):
        raise Refused(f"Your {worn.name} is in the way of {item.name}.")
    return slot.value


def _clash(weapon: Thing, other: Thing) -> bool:
    first, second = weapon.template, other.template
    if not first.slots & IN_HAND:
        return False
    if second.slots & EquipMask.SHIELD:
        return bool(first.slots & _NEEDS_BOTH_HANDS)
    if second.slots & EquipMask.MISSILE_AMMO:
        return first.ammo_type not in (0, second.ammo_type)
    return bool(second.slots & IN_HAND)

"""Changing the combat mode."""

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import OutOfAmmunition
from portalspace.actors.features.combat.state import COMBAT_MODES, CombatMode
from portalspace.actors.features.inventory.possessions import equipment
from portalspace.actors.features.inventory.slots import slot_of
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.net import messages as m
from portalspace.net.names import EquipMask, PropertyInt

_MODE_CODES = {mode: code for code, mode in COMBAT_MODES.items()}
_NEEDS = {
    CombatMode.PEACE: "",
    CombatMode.MELEE: " It cannot be taken with a bow or a wand in hand.",
    CombatMode.MISSILE: " It needs a missile weapon in hand.",
    CombatMode.MAGIC: " It needs a wand, a staff or an orb in hand.",
}


def held(me: Context, slot: int) -> Entity | None:
    return next((each for each in equipment(me.world) if slot_of(each) & slot), None)


def take_stance(me: Context, mode: CombatMode) -> Waits[None]:
    launcher = held(me, EquipMask.MISSILE_WEAPON) if mode is CombatMode.MISSILE else None
    if launcher and launcher.description.ammo_type and not held(me, EquipMask.MISSILE_AMMO):
        raise OutOfAmmunition(f"No ammunition is equipped for {launcher.name}.")
    if me.state.combat_mode is mode:
        return

    def answered() -> object:
        updates = me.heard(m.PrivateUpdatePropertyInt)
        return any(each.key == PropertyInt.COMBAT_MODE for each in updates) or complaint(me)

    yield from me.exchange(m.ChangeCombatMode(_MODE_CODES[mode]), answered)
    # The server also sets the mode by itself, so the first that comes may not be the answer.
    if not (yield from me.expect(lambda: me.state.combat_mode is mode)):
        raise refusal(me, f"The server refused {mode} mode.{_NEEDS[mode]}")

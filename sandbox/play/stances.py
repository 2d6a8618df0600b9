"""Peace, and the three ways of fighting."""

from portalspace.net import messages as m
from portalspace.net.names import CombatMode, EquipMask, ErrorCode, PropertyInt
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play import motions
from portalspace.world.motion.commands import NON_COMBAT

UNARMED = 0x8000_003C
OUT_OF_AMMUNITION = "You are out of ammunition!"

_STANCES = {
    CombatMode.NON_COMBAT: NON_COMBAT,
    CombatMode.MELEE: 0x8000_003E,
    CombatMode.MISSILE: 0x8000_003F,
    CombatMode.MAGIC: 0x8000_0049,
}
_MODES: dict[int, CombatMode] = {
    EquipMask.MISSILE_WEAPON: CombatMode.MISSILE,
    EquipMask.HELD: CombatMode.MAGIC,
}


def mode_for_weapon(player: Player) -> CombatMode:
    held = player.in_hand
    return _MODES.get(held.slot if held else 0, CombatMode.MELEE)


def take(player: Player, mode: CombatMode) -> None:
    """A mode that does not suit the weapon in hand gives peace instead."""
    cancel_attack(player)
    _adopt(player, mode if mode is mode_for_weapon(player) else CombatMode.NON_COMBAT)
    if player.visit.combat_mode is CombatMode.MISSILE and not player.worn_at(
        EquipMask.MISSILE_AMMO
    ):
        player.send(m.CommunicationTransientString(OUT_OF_AMMUNITION))
        _adopt(player, CombatMode.NON_COMBAT)


def make_peace(player: Player) -> None:
    if player.visit.combat_mode is not CombatMode.NON_COMBAT:
        take(player, CombatMode.NON_COMBAT)


def suit_weapon(player: Player) -> None:
    if player.visit.combat_mode is not CombatMode.NON_COMBAT:
        take(player, mode_for_weapon(player))


def cancel_attack(player: Player) -> None:
    """A blow that is under way still lands."""
    if attack := player.visit.attack:
        attack.cancelled = True
        if not attack.swinging:
            attack.task.cancel()
            end_attack(player)
            if attack.next_blow_at is not None:
                wait = attack.next_blow_at - player.realm.now
                player.tasks.after(wait, _end_again, player, player.visit.attacks_begun)


def _end_again(player: Player, attacks_begun: int) -> None:
    """ACE leaves the next blow scheduled. Unless a new attack has begun, that ends it again."""
    if player.visit.attacks_begun == attacks_begun:
        end_attack(player)


def end_attack(player: Player) -> None:
    """However an attack ends, ACE says that it was cancelled."""
    player.visit.attack = None
    player.send(m.AttackDone(ErrorCode.ACTION_CANCELLED))


def _adopt(player: Player, mode: CombatMode) -> None:
    player.visit.combat_mode = mode
    player.stance = UNARMED if mode is CombatMode.MELEE and not player.in_hand else _STANCES[mode]
    motions.hold(player)
    player.send(descriptions.private_int(player, PropertyInt.COMBAT_MODE, mode))

"""Wounds, death and corpses."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, PropertyInt, Vital
from portalspace.sandbox.model import descriptions, land
from portalspace.sandbox.model.catalogue import CORPSE
from portalspace.sandbox.model.things import VITALS, Claim, Creature, Player, Thing
from portalspace.sandbox.play import approach, motions, penalties, sheet, stances, travel, vitals
from portalspace.sandbox.schedule import Routine
from portalspace.world.motion.commands import NON_COMBAT

_FALLING_TIME = 1.0
_LYING_TIME = 2.0
_REVIVAL_TIME = 3.0
_REVIVED_SHARE = 0.75
_EXPERIENCE_PER_LEVEL = 50
_CORPSE_REPRIEVE = 15.0
_PLAYERS_CORPSE_TIME = 3600.0
_CLAIMED_SHARE = 0.4  # of the time that a monster's corpse lasts


def wound(victim: Creature, amount: int, attacker: Creature | None) -> None:
    if not victim.alive:
        return
    if isinstance(victim, Player):
        vitals.change(victim, Vital.HEALTH, -amount)
        if not victim.health:
            victim.tasks.start(_die(victim, attacker))
        return
    victim.health = min(max(victim.health - amount, 0), victim.max_health)
    vitals.show_health(victim)
    if not victim.health:
        if isinstance(attacker, Player):
            attacker.send(m.KillerNotification(f"You killed {victim.name}!"))
            _reward(attacker, victim.template.level * _EXPERIENCE_PER_LEVEL)
        victim.do(_fall(victim, attacker))


def vitals_after_death(player: Player) -> list[int]:
    return [round(player.maximum(vital) * _REVIVED_SHARE) for vital in VITALS]


def _reward(player: Player, experience: int) -> None:
    penalties.work_off_vitae(player, experience)
    sheet.earn(player, experience)


def _fall(creature: Creature, killer: Creature | None) -> Routine:
    creature.stance = NON_COMBAT
    motions.hold(creature, motions.Pose.DEAD)
    yield _FALLING_TIME
    _leave_corpse(creature, killer)
    land.remove(creature)


def _die(player: Player, killer: Creature | None) -> Routine:
    """Unless the rules are harsh, the player loses only its enchantments."""
    by = f" by {killer.name}" if killer and killer is not player else ""
    player.send(m.VictimNotification(f"You were killed{by}!"))
    killer_guid = killer.guid if killer else 0
    player.broadcast(m.PlayerKilled(f"{player.name} was killed{by}!", player.guid, killer_guid))
    approach.interrupt(player)
    stances.make_peace(player)
    motions.hold(player, motions.Pose.DEAD)
    player.deaths += 1
    player.send(descriptions.private_int(player, PropertyInt.NUM_DEATHS, player.deaths))
    if killer is player:
        player.send(m.WeenieError(ErrorCode.YOU_KILLED_YOURSELF))
    if player.realm.settings.harsh:
        penalties.inflict_vitae(player)
    player.enchantments.clear()
    player.send(m.MagicPurgeEnchantments())
    yield _LYING_TIME
    _leave_corpse(player, killer)
    travel.teleport(player, player.home)
    motions.hold(player)
    yield _REVIVAL_TIME
    for vital, value in zip(VITALS, vitals_after_death(player), strict=True):
        vitals.assign(player, vital, value)


def _leave_corpse(creature: Creature, killer: Creature | None) -> None:
    realm = creature.realm
    corpse = realm.make(CORPSE)
    corpse.name = f"Corpse of {creature.name}"
    corpse.description = f"Killed by {killer.name if killer else 'misadventure'}."
    realm.fill(corpse, creature.template.holds)
    lasts = realm.settings.corpse_time
    if realm.settings.harsh and isinstance(creature, Player):
        penalties.drop_belongings(creature, corpse)
        lasts = max(lasts, _PLAYERS_CORPSE_TIME)
        corpse.claim = Claim(creature, killer, realm.now + lasts)
    elif realm.settings.harsh and killer:
        corpse.claim = Claim(creature, killer, realm.now + lasts * _CLAIMED_SHARE)
    land.place(corpse, creature.position)
    corpse.tasks.start(_rot(corpse, lasts))


def _rot(corpse: Thing, seconds: float) -> Routine:
    yield seconds
    while corpse.viewer:
        yield _CORPSE_REPRIEVE
    land.remove(corpse)

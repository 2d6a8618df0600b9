"""What a new character starts with."""

from portalspace.net import messages as m
from portalspace.net.names import Advancement, Skill
from portalspace.sandbox.model import catalogue
from portalspace.sandbox.model.spells import SCHOOLS, SPELLS
from portalspace.sandbox.model.things import SKILL_RANKS, Player, Realm
from portalspace.world.position import Position

_FREE_TRAINING = (
    Skill.MELEE_DEFENSE,
    Skill.HEALING,
    Skill.JUMP,
    Skill.RUN,
    Skill.CREATURE_ENCHANTMENT,
    Skill.LIFE_MAGIC,
    Skill.WAR_MAGIC,
    Skill.HEAVY_WEAPONS,
    Skill.MISSILE_WEAPONS,
)


def make_character(
    realm: Realm, form: m.CharacterCreate, home: Position, *, ready_made: bool
) -> Player:
    """One that is `ready_made` was asked for by no client, so it gets everything in any world."""
    player = realm.characters[form.name.lower()] = Player(realm, len(realm.characters), form)
    player.position = player.home = home
    if realm.settings.harsh and not ready_made:
        _outfit_as_asked(player)
    else:
        _outfit_for_everything(player)
    player.spells = {
        number: spell
        for number, spell in SPELLS.items()
        if player.is_trained(SCHOOLS[spell.effect])
    }
    return player


def _outfit_as_asked(player: Player) -> None:
    """Like ACE, it gives gear for each trained skill, and wields none of it."""
    kits = (gear for skill, gear in catalogue.GEAR_BY_SKILL.items() if player.is_trained(skill))
    player.realm.fill(player, tuple(dict.fromkeys(item for kit in kits for item in kit)))


def _outfit_for_everything(player: Player) -> None:
    realm = player.realm
    for skill in _FREE_TRAINING:
        player.skills[skill] = max(player.skills[skill], Advancement.TRAINED)
        player.ranks[skill] = SKILL_RANKS
    realm.fill(player, (*catalogue.STARTING_PACK, (catalogue.PACK, 1)))
    player.put(realm.make(catalogue.SWORD), slot=catalogue.SWORD.slots)

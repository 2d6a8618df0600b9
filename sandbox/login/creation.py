"""What a new character starts with."""

from portalspace.net import messages as m
from portalspace.net.names import Advancement, Skill
from portalspace.sandbox.model import catalogue, components
from portalspace.sandbox.model.spells import SPELLS
from portalspace.sandbox.model.tables import CREATION, EXPERIENCE, TABLES
from portalspace.sandbox.model.things import SKILL_RANKS, Player, Realm
from portalspace.world.position import Position
from portalspace.world.rules.creation import TRAINED_EXPERIENCE, TRAINED_RANKS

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
        _train_as_asked(player, form)
        _outfit_as_asked(player)
    else:
        _outfit_for_everything(player)
    player.spells = {
        number: spell
        for number, spell in SPELLS.items()
        if spell.power == 1 and player.is_trained(spell.rule.school.skill)
    }
    if realm.settings.harsh and player.spells:
        _give_components(player)
    return player


def _train_as_asked(player: Player, form: m.CharacterCreate) -> None:
    heritage = CREATION.heritages[form.heritage]
    player.level = 1
    player.credits = heritage.skill_credits - heritage.credits_for(form.skills, TABLES.skills)
    for skill, training in enumerate(form.skills):
        if training == Advancement.TRAINED:
            player.ranks[skill], player.spent["skill", skill] = TRAINED_RANKS, TRAINED_EXPERIENCE


def _give_components(player: Player) -> None:
    foci = (
        (each, 1) for school, each in components.FOCI.items() if player.is_trained(school.skill)
    )
    for template, amount in (*foci, *components.STARTING_COMPONENTS):
        player.put(player.realm.make(template, amount), len(player.contents))


def _outfit_as_asked(player: Player) -> None:
    """Like ACE, it gives gear for each trained skill, and wields none of it."""
    kits = (gear for skill, gear in catalogue.GEAR_BY_SKILL.items() if player.is_trained(skill))
    player.realm.fill(player, tuple(dict.fromkeys(item for kit in kits for item in kit)))


def _outfit_for_everything(player: Player) -> None:
    realm = player.realm
    for skill in _FREE_TRAINING:
        player.skills[skill] = max(player.skills[skill], Advancement.TRAINED)
        player.ranks[skill] = SKILL_RANKS
        ladder = EXPERIENCE.of_skill(player.skills[skill]) or EXPERIENCE.trained
        player.spent["skill", skill] = ladder.totals[SKILL_RANKS]
    realm.fill(player, (*catalogue.STARTING_PACK, (catalogue.PACK, 1)))
    player.put(realm.make(catalogue.SWORD), slot=catalogue.SWORD.slots)

"""The figures that are worked out from ranks and enchantments."""

import math

import pytest
from attrs import astuple

import portalspace
from portalspace.actors.features.magic.events import (
    EnchantmentRemoved,
    SpellForgotten,
    SpellLearned,
)
from portalspace.actors.features.magic.readers import ENCHANTMENT_LIMIT
from portalspace.actors.features.sheet.events import SheetChanged, VitalChanged
from portalspace.actors.features.sheet.state import Stat
from portalspace.actors.features.state import CharacterState
from portalspace.net import messages as m
from portalspace.net.names import Attribute, PropertyInt, Skill, Vital
from portalspace.net.names import EnchantmentType as Does
from portalspace.world.motion.formulas import Abilities
from tests.actors.character.support import TABLES, Play, attribute, enchantment, own

VITAE = enchantment(666, Does.VITAE | Does.MULTIPLICATIVE | Does.SKILL, 0, 0.5, layer=0)


def stronger(spell, value, **fields):
    return enchantment(spell, Does.ATTRIBUTE, Attribute.STRENGTH, value, **fields)


def test_without_tables_the_sheet_says_what_it_lacks():
    state = Play().state
    assert (state.name, state.level, state.pyreals, state.burden) == ("Me", 7, 100, 0.5)
    assert (state.health, state.stamina, state.mana) == (
        portalspace.Vital(25, 25),
        portalspace.Vital(45, 45),
        portalspace.Vital(20, 20),
    )
    assert state.attributes["strength"] == Stat(40, 40)
    assert astuple(state.skills["run"]) == (105, 105, "trained", 5)
    assert state.skills["jump"].current == 60
    assert astuple(state.skills["heavy_weapons"]) == (None, None, "specialized", 0)
    assert state.options == {"auto_repeat_attacks"}
    assert [sentence.split()[2] for sentence in state.missing] == ["spell", "skill", "vital"]


def test_tables_give_every_figure_and_overrule_the_standard_rules():
    state = Play(tables=TABLES).state
    assert state.missing == ()
    assert state.health.maximum == 47
    assert state.skills["heavy_weapons"].base == 10 + 40
    assert state.skills["melee_defense"].base == 60
    assert astuple(state.skills["war_magic"]) == (0, 0, "untrained", 0)


def test_only_a_property_that_bears_on_the_figures_has_them_worked_out_again():
    play = Play()
    sheet = play.state.sheet
    play.hear(own(PropertyInt.AGE, 99))
    assert (play.state.properties["age"], play.state.sheet is sheet) == (99, True)
    play.hear(own(PropertyInt.GEAR_MAX_HEALTH, 5))
    assert (play.state.properties["gear_max_health"], play.state.health.maximum) == (5, 30)


def test_a_blank_state_is_not_dead():
    assert (CharacterState().dead, CharacterState().burden) == (False, 0)


def test_only_the_strongest_of_a_category_counts_until_it_ends():
    play = Play()
    play.hear(stronger(7, 20, category=1, power=50, layer=2), stronger(2, 10, category=1, power=1))
    play.hear(stronger(3, -5, category=2))
    assert play.state.attributes["strength"] == Stat(40, 55)
    play.hear(m.MagicDispelEnchantment(7, 1))
    assert play.state.attributes["strength"].current == 55
    play.hear(m.MagicRemoveMultipleEnchantments((m.LayeredSpell(7, 2),)))
    assert play.state.attributes["strength"].current == 45
    play.hear(stronger(4, -500))
    assert play.state.attributes["strength"].current == 10


def test_an_attribute_carries_through_to_vitals_and_skills():
    play = Play(tables=TABLES)
    news = play.news(enchantment(9, Does.ATTRIBUTE, Attribute.ENDURANCE, 10))
    assert news[1:] == [
        VitalChanged("health", 25, 57),
        VitalChanged("stamina", 45, 55),
    ]
    play.hear(stronger(2, 30))
    assert astuple(play.state.skills["heavy_weapons"])[:2] == (50, 60)


def test_vitae_scales_vitals_and_skills_before_bonuses_and_leaves_attributes():
    play = Play(tables=TABLES)
    play.hear(VITAE, enchantment(8, Does.SKILL, Skill.RUN, 10), own(326, 1))
    assert astuple(play.state.skills["run"])[:2] == (105, 53 + 10 + 5)
    assert (play.state.mana.maximum, play.state.attributes["strength"].current) == (10, 40)


def test_an_enchantment_on_a_group_of_skills_leaves_the_others():
    play = Play(tables=TABLES)
    play.hear(enchantment(5, Does.SKILL | Does.MULTIPLE_STAT | Does.DEFENSE_SKILLS, 0, -20))
    play.hear(enchantment(6, Does.SKILL | Does.MULTIPLE_STAT, 0, 3))
    current = {name: skill.current for name, skill in play.state.skills.items()}
    assert (current["melee_defense"], current["heavy_weapons"], current["run"]) == (43, 53, 108)


@pytest.mark.parametrize("value", [math.nan, math.inf, 3e38])
def test_absurd_enchantments_break_nothing(value):
    play = Play()
    does = Does.ATTRIBUTE | Does.MULTIPLICATIVE
    play.hear(*(enchantment(spell, does, Attribute.ENDURANCE, value) for spell in range(1, 12)))
    assert 0 < play.state.health.maximum < 2**32


def test_expiry_is_on_the_clock_and_needs_no_timer():
    play = Play(tables=TABLES)
    play.wait(100)
    (added, *_) = play.news(stronger(2, 10, start_time=-30.0, duration=1800.0))
    assert (added.enchantment.name, added.enchantment.expires_at) == ("Strength Self I", 1870)
    play.hear(stronger(2, 10, duration=1800.0), stronger(3, 1))
    assert [each.expires_at for each in play.state.enchantments] == [1900, math.inf]
    assert play.timers() is None


def test_death_purges_only_what_would_have_run_out():
    play = Play()
    good = enchantment(1, Does.BENEFICIAL, 0, 1, duration=60.0)
    cooldown = enchantment(0x8001, Does.COOLDOWN, 0, 1, duration=60.0)
    play.hear(good, stronger(2, -5, duration=60.0), stronger(3, 5), cooldown, VITAE)
    (removed,) = play.news(m.MagicPurgeBadEnchantments())
    assert (type(removed), removed.enchantment.spell) == (EnchantmentRemoved, 2)
    play.hear(m.MagicPurgeEnchantments())
    assert [each.spell for each in play.state.enchantments] == [3, 0x8001, 666]


def test_enchantments_are_bounded():
    play = Play()
    many = tuple(m.Enchantment(spell=spell) for spell in range(ENCHANTMENT_LIMIT + 5))
    play.hear(m.MagicUpdateMultipleEnchantments(many))
    assert [each.spell for each in play.state.enchantments] == list(range(5, len(many)))


def test_raising_and_learning():
    play = Play()
    assert play.news(
        m.PrivateUpdateAttribute(key=Attribute.SELF, value=attribute(30)),
        m.PrivateUpdateVital(key=Vital.MAX_HEALTH, value=m.VitalRecord(ranks=7, current=28)),
        m.PrivateUpdateSkill(key=Skill.RUN, value=m.SkillRecord(ranks=9)),
        m.MagicUpdateSpell(6),
        m.MagicRemoveSpell(2),
    ) == [
        SheetChanged("self"),
        VitalChanged("mana", 20, 30),
        SheetChanged("health"),
        VitalChanged("health", 28, 30),
        SheetChanged("run"),
        SpellLearned(6),
        SpellForgotten(2),
    ]
    assert (play.state.skills["run"].current, play.state.spells) == (109, {6, 27, 1785})


def test_dead_until_health_returns():
    play = Play()
    play.hear(m.PrivateUpdateAttribute2ndLevel(key=Vital.HEALTH, value=0))
    assert play.state.dead
    play.hear(m.PrivateUpdateAttribute2ndLevel(key=Vital.HEALTH, value=19))
    assert not play.state.dead


def test_abilities_are_shared_when_they_change_and_only_then():
    play = Play()

    def stamina(value):
        return m.PrivateUpdateAttribute2ndLevel(key=Vital.STAMINA, value=value)

    play.hear(stamina(30), own(PropertyInt.AGE, 99), stamina(0), stamina(1), stamina(2))
    play.hear(own(PropertyInt.ENCUMBRANCE_VAL, 9000), stronger(2, 20))
    expected = [
        Abilities(105, 60, 0.5),
        Abilities(105, 60, 0.5, stamina=0),
        Abilities(105, 60, 0.5),
        Abilities(105, 60, 1.5),
        Abilities(105, 70, 1.0),
    ]
    assert play.abilities == [(to, each) for each in expected for to in ("publication", "movement")]


def test_a_new_generation_starts_blank():
    play = Play(tables=TABLES)
    play.host.reconnect_session()
    play.wait(1)
    assert (play.state.name, play.state.spells, play.state.missing) == ("", frozenset(), ())

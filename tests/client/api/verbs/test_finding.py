import math
import re

import pytest

from portalspace import ConfigError, Kind
from portalspace.api.verbs import Verbs
from portalspace.net import messages as m
from portalspace.net.names import ItemType, ObjectFlag
from tests.actors.character.support import (
    APPLE,
    CORPSE,
    GEM,
    ME,
    PACK,
    RAT,
    TABLES,
    WAND,
    Play,
    at,
    corpse,
    creature,
    item,
    thing,
)

FAR_RAT = RAT + 0x100


class Onlooker(Verbs):
    """The verbs over a scripted world. An action is an error."""

    now = 0.0

    def __init__(self, **options):
        self.play = Play(
            creature(FAR_RAT, "Brown Rat", ObjectFlag.ATTACKABLE, east=20),
            creature(RAT, "Rat", ObjectFlag.ATTACKABLE, east=5),
            corpse(east=3),
            item(PACK, "Pack", item_type=ItemType.CONTAINER, item_capacity=24),
            item(GEM, "Gem", PACK),
            thing(WAND, "Wand", wielder_guid=ME),
            item(GEM + 0x100, "Gem", CORPSE),
            **options,
        )

    @property
    def snapshot(self):
        return self.play.host.snapshot

    async def _perform(self, action, timeout):
        raise AssertionError(f"{action} was performed")

    _until = _perform


@pytest.fixture(scope="module")
def bot():
    return Onlooker()


def guids(entities):
    return [entity.guid for entity in entities]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, [CORPSE, RAT, FAR_RAT]),
        ({"name": " rAT "}, [RAT]),
        ({"name": re.compile("Rat$")}, [RAT, FAR_RAT]),
        ({"name": "Gem"}, []),
        ({"kind": "Monster"}, [RAT, FAR_RAT]),
        ({"kind": Kind.MONSTER, "within": 19}, [RAT]),
        ({"where": lambda entity: entity.guid != CORPSE}, [RAT, FAR_RAT]),
    ],
)
def test_find_lists_what_is_placed_nearest_first(bot, query, found):
    assert guids(bot.find(**query)) == found
    assert bot.nearest(**query) is (bot.entities[found[0]] if found else None)


def test_the_dying_are_not_found():
    bot = Onlooker()
    bot.play.hear(m.UpdateHealth(RAT, 0.0))
    assert guids(bot.find(kind="monster")) == [FAR_RAT]


def test_possessions(bot):
    assert (guids(bot.inventory), guids(bot.equipment)) == ([APPLE, PACK, GEM], [WAND])
    assert guids(bot.carried("gem")) == guids(bot.contents(PACK)) == [GEM]
    assert guids(bot.carried(where=lambda each: each.stack_size > 1)) == [APPLE]


def test_distance_is_to_whatever_holds_the_thing(bot):
    goals = RAT, GEM, GEM + 0x100, at(0, 4), 0x1234
    assert list(map(bot.distance_to, goals)) == pytest.approx([5, 0, 3, 4, math.inf], abs=0.01)


def test_an_update_overrules_an_appraisal():
    bot = Onlooker()
    bot.play.hear(m.IdentifyObjectResponse(guid=GEM, ints={19: 5, 5: 2}))
    bot.play.hear(m.PublicUpdatePropertyInt(guid=GEM, key=19, value=9))
    values = [bot.property_of(GEM, name) for name in ("value", "Encumbrance Val", "level")]
    assert (values, bot.property_of(ME, "level")) == ([9, 2, None], 7)


def test_a_spell_is_found_by_name_only_with_the_tables(bot):
    with pytest.raises(ConfigError, match=r"client_portal\.dat"):
        bot.spell_id("Flame Bolt I")
    informed = Onlooker(tables=TABLES)
    assert informed.spell_id("flame  bolt i") == 27
    with pytest.raises(ValueError, match="no spell is called"):
        informed.spell_id("Flame Bolt")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda bot: bot.find(kind="dragon"), "'dragon' is no kind: choose from player, monster"),
        (lambda bot: bot.say_on("gossip", "hi"), "no channel"),
        (lambda bot: bot.set_option("fly"), "no option"),
        (lambda bot: bot.set_combat_mode("war"), "peace, melee, missile, magic"),
        (lambda bot: bot.equip(WAND, "nose"), "no slot"),
        (lambda bot: bot.attack(RAT, power=2), "power must be"),
        (lambda bot: bot.kill(RAT, height="knee"), "high, medium, low"),
        (lambda bot: bot.drop(APPLE, 0), "whole number"),
        (lambda bot: bot.split(APPLE, 1.5), "whole number"),
        (lambda bot: bot.buy(RAT, "Apple", 2**31), "whole number"),
    ],
)
async def test_a_bad_argument_is_named_before_anything_is_sent(bot, call, words):
    with pytest.raises(ValueError, match=words):
        await call(bot)


@pytest.mark.parametrize(
    ("verb", "before"),
    [
        *((verb, ()) for verb in ("say", "emote", "command", "cast", "confirm")),
        *((verb, ()) for verb in ("create_fellowship", "add_friend", "remove_friend")),
        ("tell", ("Bob",)),
        ("say_on", ("general",)),
    ],
)
async def test_an_argument_of_the_wrong_type_never_reaches_an_actor(bot, verb, before):
    with pytest.raises(TypeError, match="not Position"):
        await getattr(bot, verb)(*before, bot.player.position)


async def test_an_amount_that_is_needed_cannot_be_none(bot):
    for call in (lambda: bot.split(APPLE, None), lambda: bot.buy(RAT, "Apple", None)):
        with pytest.raises(TypeError, match="amount must be of type int"):
            await call()

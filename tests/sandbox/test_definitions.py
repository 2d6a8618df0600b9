import pytest

from portalspace import ActionRefused, ErrorCode
from portalspace.sandbox import Reply, Sandbox, Settings
from portalspace.testing import simulated
from tests.client.api.verbs.support import count, mine, spawn


@simulated(world="empty")
async def test_a_quest_of_a_tests_own(sim):
    define = sim.server.define
    define("Pearl", like="Garnet", value=900)
    define("Crab", like="Rat", health=1, holds={"Pearl": 1})
    define("Gate", like="Portal to the Cliff", needs="pearl")
    define("Fishmonger", like="Shopkeeper", holds={"Pearl": 1})
    thanks = Reply(wants="Pearl", unless="pearl", gives={"Bread": 2}, experience=70, sets="pearl")
    greetings = [Reply(needs="pearl", says="Go on through."), Reply(says="Bring a pearl.")]
    define("Diver", like="Collector", replies=[thanks, *greetings])

    async with sim.connect() as bot:
        diver, gate = await spawn(sim, bot, "Diver"), await spawn(sim, bot, "Gate", north=6)
        assert (await bot.use(diver)).said == ("Bring a pearl.",)
        with pytest.raises(ActionRefused) as refused:
            await bot.use(gate)
        assert refused.value.code is ErrorCode.YOU_MUST_COMPLETE_QUEST_TO_USE_PORTAL

        await bot.kill(await spawn(sim, bot, "Crab"))
        (pearl,) = await bot.loot(await bot.wait_until(lambda: bot.nearest(kind="corpse")))
        before = bot.character.experience
        await bot.give(pearl, diver)
        assert (count(bot, "Bread"), bot.character.experience - before) == (2, 70)
        assert sim.server.quests_of("Alice") == {"pearl"}
        assert (await bot.use(diver)).said == ("Go on through.",)
        (ware,) = (await bot.browse(await spawn(sim, bot, "Fishmonger"))).wares
        assert (ware.name, ware.price) == ("Pearl", 1350)
        await bot.use(gate)


@simulated(world="empty")
async def test_a_spell_and_a_recipe_of_a_tests_own(sim):
    spell = sim.server.define("Might", like="Strength Self I", amount=40)
    sim.server.define("Baked Apple", like="Apple", made_from=["Training Wand", "Apple"])
    async with sim.connect() as bot:
        sim.server.teach("Alice", "Might")
        await bot.equip(mine(bot, "Training Wand"))
        await bot.cast(spell, bot.player)
        strength = bot.character.attributes["strength"]
        assert strength.current == strength.base + 40
        crafted = await bot.craft(mine(bot, "Training Wand"), mine(bot, "Apple"))
        assert ([item.name for item in crafted.made], crafted.chance) == (["Baked Apple"], None)


@pytest.mark.parametrize(
    ("name", "like", "traits", "cause"),
    [
        ("rat", "Cow", {}, "empty or taken"),
        ("Ogre", "Troll", {}, "no template 'Troll'"),
        ("Ogre", "Rat", {"helth": 5}, "no trait 'helth'"),
        ("Ogre", "Rat", {"health": 0}, "health must be a number from 1"),
        ("Ogre", "Rat", {"holds": {"Well": 1}}, "Well is no item"),
        ("Ogre", "Rat", {"lines": "Grr"}, "a list of"),
        ("Ogre", "Apple", {"health": 5}, "cannot have health"),
        ("Sage", "Collector", {"replies": [Reply(gives={"Garnet": 2})]}, "holds 1 to 1"),
        ("Mend", "Heal Self I", {"id": 6}, "number 6 is taken"),
    ],
)
def test_a_wrong_definition_is_refused_and_leaves_nothing(name, like, traits, cause):
    sandbox = Sandbox(Settings(world="empty"))
    with pytest.raises((ValueError, TypeError, LookupError), match=cause):
        sandbox.define(name, like, **traits)
    sandbox.define("Ogre", "Rat")


def test_a_definition_belongs_to_one_sandbox():
    Sandbox(Settings(world="empty")).define("Ogre", "Rat")
    with pytest.raises(LookupError):
        Sandbox(Settings(world="empty")).spawn("Ogre")

import pytest

from portalspace import ConfigError, MissingComponents, NewCharacter, SpellFizzled
from portalspace.testing import simulated
from tests.client.api.verbs.support import count, mine

MAGE = NewCharacter("Wyn", template="Mage")


async def receive(sim, bot, name, amount=1):
    guid = sim.server.give("Wyn", name, amount)
    await bot.wait_until(lambda: guid in bot.entities, timeout=5)


async def has_cast(bot, spell):
    try:
        await bot.cast(spell)
    except SpellFizzled:
        return False
    return True


@simulated(world="academy")
async def test_a_bot_knows_which_components_a_spell_takes(sim):
    async with sim.connect(create=MAGE) as bot:
        await bot.equip(mine(bot, "Training Wand"))
        first = bot.spell("strength self i")
        assert (first.school, first.level, first.mana, first.range) == ("creature", 1, 5, 60)
        assert (first.description, first.words) == ("Adds 10 to Strength.", "Orin Talvash")
        assert (first.formula, first.has_components) == (("Lead Scarab", "Prismatic Taper"), True)
        assert first in bot.known_spells()
        assert not bot.spell(1328).known

        sim.server.teach("Wyn", "Strength Self II")
        await bot.move_item(mine(bot, "Foci of Enchantment"), mine(bot, "Pack"))
        second = bot.spell("Strength Self II")
        assert second.known
        assert dict(second.lacking) == dict.fromkeys(second.formula, 1)
        assert bot.strongest(first) is None
        for name in second.formula:
            with pytest.raises(MissingComponents):
                await bot.cast(second)
            await receive(sim, bot, name)
        assert bot.strongest(first).id == second.id
        assert bot.strongest(first, chance=0.9).id == first.id
        assert bot.strongest("Strength Other I").name == "Strength Other I"
        await has_cast(bot, second)


@simulated(world="academy")
async def test_spells_fizzle_about_as_often_as_foretold_and_burn_components(sim):
    async with sim.connect(create=MAGE) as bot:
        await bot.equip(mine(bot, "Training Wand"))
        sim.server.teach("Wyn", "Heal Self II")
        await receive(sim, bot, "Iron Scarab", 50)
        chance, successes = bot.spell("Heal Self II").chance, 0
        for _ in range(30):
            await bot.wait_until(lambda: bot.character.mana.current >= 10)
            successes += await has_cast(bot, "Heal Self II")
        assert chance == pytest.approx(0.587, abs=0.001)
        assert successes == pytest.approx(30 * chance, abs=7)
        assert count(bot, "Prismatic Taper") < 40


@simulated(world="academy", harsh=False)
async def test_a_server_can_waive_components(sim):
    async with sim.connect() as bot:
        assert not bot.carried("Lead Scarab")
        assert bot.strongest("Heal Self II").name == "Heal Self I"
        with pytest.raises(ValueError, match="no spell has the number 9"):
            bot.spell(9)


@simulated(world="empty")
async def test_without_the_tables_a_spell_cannot_be_described(sim):
    async with sim.connect() as bot:
        with pytest.raises(ConfigError, match="dats="):
            bot.spell(2)

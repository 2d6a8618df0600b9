import attrs
import pytest
import trio

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    DamageDealt,
    Died,
    EnchantmentRemoved,
    TargetGone,
)
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, count, meet, mine, spawn

STRENGTH_OTHER, STRENGTH_SELF, FLAME_BOLT = 1, 2, 27


@pytest.mark.parametrize("repeat", [True, False])
@simulated(seeds=2, world="empty", loss=0.05)
async def test_a_kill_leaves_a_corpse_to_loot(sim, repeat):
    async with sim.connect() as bot:
        await bot.set_option("auto_repeat_attacks", repeat)
        cow = await spawn(sim, bot, "Cow", east=25)
        first = await bot.attack(cow)
        assert (first.hits + first.misses, first.killed, bot.character.combat_mode) == (
            1,
            False,
            "melee",
        )
        assert (await bot.kill(cow)).killed
        assert bot.find(kind="monster") == []
        with pytest.raises(TargetGone):
            await bot.attack(cow)
        corpse = await bot.wait_until(lambda: bot.nearest(kind="corpse"), timeout=9)
        assert [item.name for item in await bot.loot(corpse)] == ["Hide"]
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_bow_needs_arrows_and_spends_them(sim):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow", east=12)
        await bot.equip(mine(bot, "Training Bow"))
        with pytest.raises(ActionRefused, match="ammunition"):
            await bot.attack(cow)
        await bot.equip(mine(bot, "Arrow"))
        first = await bot.attack(cow)
        assert (first.hits + first.misses, count(bot, "Arrow")) == (1, 99)
        assert (await bot.kill(cow)).killed
        await bot.set_combat_mode("peace")
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_cancelling_a_fight_stops_the_blows(sim):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(bot.kill, cow)
            await bot.wait_for(DamageDealt)
            nursery.cancel_scope.cancel()
        await bot.sleep(15)
        assert bot.nearest("Cow")


@simulated(world="empty")
async def test_death_ends_a_fight_and_is_not_the_end(sim):
    async with sim.connect() as bot:
        with pytest.raises(ActionRefused, match="dead"):
            await bot.kill(await spawn(sim, bot, "Granite Golem", east=30))
        await bot.wait_for(Died, timeout=1)
        await bot.wait_until(lambda: not bot.character.dead, timeout=30)
        await bot.use(mine(bot, "Apple"))


@simulated(world="empty")
async def test_spells_need_a_wand_take_effect_and_run_out(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        _, seen_bob = await meet(alice, bob)
        with pytest.raises(ActionRefused, match="needs a wand"):
            await alice.cast(STRENGTH_SELF)
        await alice.set_combat_mode("melee")
        await alice.equip(mine(alice, "Training Wand"))
        await alice.cast(STRENGTH_SELF)
        await alice.cast(STRENGTH_OTHER, seen_bob)
        await bob.wait_until(lambda: bob.character.enchantments, timeout=5)
        for bot in (alice, bob):
            base, current = attrs.astuple(bot.character.attributes["strength"])
            assert current == base + 10

        rat = await spawn(sim, alice, "Rat", east=8)
        await alice.cast(FLAME_BOLT, rat)
        await alice.wait_until(lambda: not alice.find("Rat"), timeout=5)
        await bob.close()
        ended = (await alice.wait_for(EnchantmentRemoved)).enchantment
        assert 0 <= alice.now - ended.expires_at + 0.5 < 6


@simulated(world="empty")
async def test_an_ignored_attack_does_not_get_the_time_of_a_whole_fight(sim):
    async with sim.connect() as bot:
        rat = await spawn(sim, bot, "Rat")
        sim.server.fail_next_action("Alice", "silence")
        with trio.fail_after(35), pytest.raises(ActionTimedOut):
            await bot.kill(rat)
        assert (await bot.kill(rat)).killed

import attrs
import pytest
import trio

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    AttackResult,
    DamageDealt,
    Died,
    EnchantmentRemoved,
    OutOfAmmunition,
    SpellResisted,
    TargetGone,
)
from portalspace.testing import simulated
from tests.client.api.verbs.racing import grant, together
from tests.client.api.verbs.support import assert_agrees, count, meet, mine, spawn

STRENGTH_OTHER, STRENGTH_SELF, HEAL_SELF, FLAME_BOLT = 1, 2, 6, 27


@pytest.mark.parametrize("repeat", [True, False])
@simulated(seeds=2, world="empty")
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
        sim.server.set_faults(loss=0.05)  # Not before, since a lost CancelAttack adds a blow.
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


@simulated(world="empty", delay=0.3)
async def test_the_second_end_of_a_cancelled_attack_does_not_end_the_next(sim):
    async with sim.connect() as bot:
        for tenths in range(5, 30, 3):
            cow = await spawn(sim, bot, "Cow", east=1.5)
            with trio.move_on_after(tenths / 10):
                await bot.kill(cow, power=1)
            result = await bot.attack(cow, power=1)
            assert result.hits + result.misses > 0
            await bot.sleep(1)
            assert not sim.server.is_attacking("Alice")
            if not result.killed:
                sim.server.delete(cow.guid)
            sim.server.hurt("Alice", -100)


@pytest.mark.parametrize("by", ["kit", "spell"])
@simulated(world="empty", delay=0.05)
async def test_a_heal_gets_in_between_the_blows(sim, by):
    async def heal():
        sim.server.hurt("Alice", 25)
        if by == "kit":
            await bot.use_on(mine(bot, "Healing Kit"), bot.player)
        else:
            await bot.equip(mine(bot, "Training Wand"))
            await bot.cast(HEAL_SELF)
            await bot.equip(mine(bot, "Training Sword"))
        return sim.server.health_of(cow.guid)

    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow")
        fight, health_of_the_cow = await together(bot.kill(cow, power=0), heal(), gap=1.5)
        assert (fight.killed, health_of_the_cow > 0) == (True, True)


@simulated(world="empty")
async def test_two_kills_are_fought_one_after_the_other(sim):
    async with sim.connect() as bot:
        cows = [await spawn(sim, bot, "Cow", name=name) for name in ("Ann", "Bess")]
        blows = bot.events(DamageDealt)
        assert all(each.killed for each in await together(*map(bot.kill, cows)))
        order = [blow.target for blow in iter(blows.poll, None)]
        assert order == sorted(order)


@simulated(world="empty")
async def test_a_kill_ends_when_its_condition_holds(sim):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow")
        full = sim.server.health_of(cow.guid)
        result = await bot.kill(cow, until=lambda: sim.server.health_of(cow.guid) < full)
        await bot.sleep(5)
        assert (result.killed, result.damage) == (False, full - sim.server.health_of(cow.guid))
        assert (await bot.kill(cow, until=lambda: False)).killed


@pytest.mark.parametrize("bystander", ["Cow", "Bess"])
@simulated(world="empty")
async def test_a_cleaving_blow_counts_only_what_the_target_took(sim, bystander):
    async with sim.connect() as bot:
        await bot.equip(await grant(sim, bot, "Great Sword"))
        cow = await spawn(sim, bot, "Cow", east=1.5)
        other = await spawn(sim, bot, "Cow", east=1.5, north=0.5, name=bystander)
        full = sim.server.health_of(cow.guid)
        damage = sum([(await bot.attack(cow, power=0)).damage for _ in range(2)])
        assert damage == full - sim.server.health_of(cow.guid) > 0
        assert sim.server.health_of(other.guid) < full


@simulated(world="empty")
async def test_the_last_arrow_ends_a_kill_with_the_reason(sim):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow", east=12)
        await bot.equip(mine(bot, "Training Bow"))
        await bot.equip(await bot.split(mine(bot, "Arrow"), 2))
        with pytest.raises(OutOfAmmunition, match="out of ammunition") as raised:
            await bot.kill(cow)
        assert raised.value.partial.hits + raised.value.partial.misses == 2


@pytest.mark.parametrize("until", [None, lambda: False])
@simulated(world="empty")
async def test_a_shot_into_the_ground_is_a_miss_and_three_end_a_kill(sim, until):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow", east=12)
        await bot.equip(mine(bot, "Training Bow"))
        await bot.equip(mine(bot, "Arrow"))
        sim.server.fail_next_check("Alice")
        assert await bot.attack(cow) == AttackResult(misses=1)

        async def spoil_every_shot():
            for _ in range(100):
                sim.server.fail_next_check("Alice")
                await trio.sleep(0.2)

        _, error = await together(spoil_every_shot(), bot.kill(cow, until=until))
        assert "hit the environment" in str(error)
        assert error.partial.misses == 99 - count(bot, "Arrow") < 5


@simulated(world="empty")
async def test_a_bolt_that_is_resisted_at_once_is_refused(sim):
    async with sim.connect() as bot:
        cow = await spawn(sim, bot, "Cow", east=3)
        await bot.equip(mine(bot, "Training Wand"))
        sim.server.fail_next_check("Alice")
        with pytest.raises(SpellResisted, match="Cow resists"):
            await bot.cast(FLAME_BOLT, cow)

import pytest

from portalspace import ActionRefused, Arrived, DamageTaken, ErrorCode
from portalspace.sandbox import Settings, spot
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, given, spawn


async def die(sim, bot):
    sim.server.hurt(bot.player.guid, 10_000)
    await bot.wait_until(lambda: bot.character.dead, timeout=5)
    await bot.wait_until(lambda: not bot.character.dead, timeout=20)
    return await bot.wait_until(lambda: bot.nearest(kind="corpse"), timeout=5)


def test_only_the_academy_is_harsh_by_default():
    assert Settings(world="academy").harsh
    assert not Settings().harsh
    assert not Settings(world="academy", harsh=False).harsh


@simulated(world="empty", harsh=True)
async def test_death_costs_vitae_coins_and_an_item(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await given(sim, alice, "Garnet")
        coins, health = alice.character.pyreals, alice.character.health.maximum
        corpse = await die(sim, alice)
        assert sim.server.vitae_of("Alice") == 0.95
        assert alice.character.health.maximum == round(health * 0.95)
        assert alice.character.pyreals == coins / 2 > 0
        with pytest.raises(ActionRefused, match="right to loot"):
            await bob.open(corpse.guid)
        assert {item.name for item in await alice.loot(corpse)} == {"Garnet", "Pyreal"}
        assert alice.character.pyreals == coins
        assert_agrees(sim, alice)

        while sim.server.vitae_of("Alice") < 1:
            cow = await spawn(sim, alice, "Cow")
            sim.server.hurt(cow.guid, 39)
            await alice.kill(cow)
        await alice.wait_until(lambda: alice.character.health.maximum == health, timeout=5)
        assert not alice.character.enchantments


@simulated(world="empty")
async def test_a_gentle_death_costs_nothing(sim):
    async with sim.connect() as bot:
        assert await bot.open(await die(sim, bot)) == []
        assert sim.server.vitae_of("Alice") == 1


@simulated(world="empty", harsh=True)
async def test_a_corpse_is_its_killers_for_a_time(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await alice.kill(await spawn(sim, alice, "Rat"))
        corpse = await bob.wait_until(lambda: bob.nearest(kind="corpse"), timeout=5)
        assert (await bob.appraise(corpse)).properties["long_desc"] == "Killed by Alice."
        with pytest.raises(ActionRefused, match="right to loot"):
            await bob.loot(corpse)
        await bob.sleep(25)
        assert await bob.loot(corpse)


@simulated(world="empty", harsh=True)
async def test_a_failed_appraisal_fails_for_five_seconds(sim):
    async with sim.connect() as bot:
        drudge, failed = await spawn(sim, bot, "Drudge Skulker", east=60), None
        while not failed:
            await bot.appraise(bot.player)
            failed = not (await bot.appraise(drudge)).success
        for _ in range(16):
            await bot.sleep(0.25)
            assert not (await bot.appraise(drudge)).success
        for _ in range(20):
            await bot.sleep(5)
            appraisal = await bot.appraise(drudge)
        assert appraisal.success


@simulated(world="academy")
async def test_nobody_recalls_before_leaving_the_academy(sim):
    async with sim.connect() as bot:
        with pytest.raises(ActionRefused) as refused:
            await bot.recall()
        assert refused.value.code is ErrorCode.EXIT_TRAINING_ACADEMY_TO_USE_COMMAND
        sim.server.teleport("Alice", spot())
        await bot.wait_for(Arrived, lambda event: not event.entity.position.indoors, timeout=20)
        await bot.recall()
        assert bot.distance_to(spot()) < 1


@pytest.mark.parametrize(
    ("mode", "north", "protects"), [("melee", 2, True), ("melee", -2, False), ("peace", 2, False)]
)
@simulated(world="empty")
async def test_a_shield_protects_the_front_of_a_fighter(sim, mode, north, protects):
    sim.server.define("Wall", like="Kite Shield", armor=9_900)
    sim.server.define("Brute", like="Rat", damage=20, attacks_within=5)
    async with sim.connect() as bot:
        await bot.equip(await given(sim, bot, "Wall"))
        await bot.set_combat_mode(mode)
        await spawn(sim, bot, "Brute", east=0, north=north)
        assert ((await bot.wait_for(DamageTaken, timeout=30)).damage == 1) == protects

import pytest
import trio

from portalspace import ActionRefused, ActionTimedOut, Arrived, Question
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, count, mine, spawn


@simulated(world="empty")
async def test_eating_healing_and_appraising(sim):
    async with sim.connect() as bot:
        assert (await bot.appraise(mine(bot, "Apple"))).properties["value"] == 15
        for _ in range(3):
            await bot.use(mine(bot, "Apple"))
        assert count(bot, "Apple") == 0

        sim.server.hurt("Alice", 10)
        await bot.wait_until(lambda: bot.character.health.fraction < 1)
        await bot.use_on(mine(bot, "Healing Kit"), bot.player)
        assert bot.character.health.fraction == 1
        with pytest.raises(ActionRefused, match="full health"):
            await bot.use_on(mine(bot, "Healing Kit"), bot.player)
        assert_agrees(sim, bot)


@simulated(seeds=2, world="empty", loss=0.05)
async def test_a_portal_and_a_recall_return_on_the_other_side(sim):
    async with sim.connect() as bot:
        stone = await spawn(sim, bot, "Life Stone", east=25)
        await bot.use(stone)
        attuned = bot.player.position
        await bot.use(await spawn(sim, bot, "Portal to the Cellar", north=15))
        assert bot.player.position.indoors
        await bot.recall()
        assert bot.distance_to(attuned) < 2
        assert not bot.snapshot.world.in_portal_space


@simulated(world="empty")
async def test_a_question_is_answered(sim):
    async with sim.connect() as bot:
        await bot.use(await spawn(sim, bot, "Ferryman"))
        start = bot.player.position
        await bot.confirm(await bot.wait_for(Question, timeout=5))
        await bot.wait_for(Arrived, timeout=30)
        assert bot.distance_to(start) > 100


@simulated(world="empty")
async def test_an_option_outlives_the_login(sim):
    async with sim.connect() as bot:
        await bot.set_option("AutoRepeatAttacks", False)
        await bot.set_option("appear_offline")
        options = bot.character.options
        await bot.reconnect()
        assert bot.character.options == options
        assert ("appear_offline" in options, "auto_repeat_attacks" in options) == (True, False)


@simulated(world="empty")
async def test_completion_is_not_success(sim):
    async with sim.connect() as bot:
        apples = mine(bot, "Apple")
        sim.server.fail_next_action("Alice", "error", error=ErrorCode.SKILL_TOO_LOW)
        with pytest.raises(ActionRefused, match="skill is too low"):
            await bot.use(apples)
        sim.server.fail_next_action("Alice", "silence")
        with pytest.raises(ActionTimedOut):
            await bot.use(apples, timeout=2)
        await bot.use(apples)

        sim.server.fail_next_action("Alice", "late", delay=5)
        with pytest.raises(ActionTimedOut):
            await bot.use(apples, timeout=2)
        sim.server.fail_next_action("Alice", "error", error=ErrorCode.LEVEL_TOO_LOW)
        with pytest.raises(ActionRefused, match="level is too low"):
            await bot.use(apples)
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_use_cancelled_on_the_way_is_never_sent(sim):
    async with sim.connect() as bot:
        stone = await spawn(sim, bot, "Life Stone", east=40)
        with trio.move_on_after(2):
            await bot.use(stone)
        await bot.sleep(20)
        assert not sim.server.received("Alice", m.UseItem)
        assert 10 < bot.distance_to(stone) < 39

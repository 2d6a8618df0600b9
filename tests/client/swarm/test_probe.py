import pytest
import trio

from portalspace.swarm.page import render_page
from portalspace.testing import simulated
from tests.client.swarm.support import ramped, report_of


async def chatter(bot):
    while True:
        await bot.say("Hello")
        await bot.sleep(1)


async def freeze(sim, seconds):
    sim.server.blackout()
    await trio.sleep(seconds)
    sim.server.blackout(inbound=False, outbound=False)


@pytest.mark.parametrize("afterwards", [0, 5])
@simulated(world="empty")
async def test_a_frozen_server_fails_the_run_and_shows_at_its_true_length(sim, afterwards):
    async with ramped(sim, chatter, clients=3) as crowd:
        await trio.sleep(3)
        await freeze(sim, 14)
        await trio.sleep(afterwards)
    report = report_of(crowd)
    [stall] = report.stalls
    assert stall.cause == "server"
    assert (stall.start, stall.seconds) == pytest.approx((3.5, 14), abs=1)
    assert report.latency_ms["echo"].max > 13_500
    assert report.latency_ms["say"].max > 10_000 * 0.99
    assert "stall_seconds" in [check.figure for check in report.checks if not check.passed]
    assert [warning[:30] for warning in report.warnings] == ["The server answered no ping fo"]
    assert '<rect class="server"' in render_page(report)


@simulated(world="empty")
async def test_an_outage_that_outlasts_the_links_is_one_stall(sim):
    async with ramped(sim, clients=2) as crowd:
        await freeze(sim, 50)
        await trio.sleep(60)
    [stall] = report_of(crowd).stalls
    assert 50 <= stall.seconds < 80


@simulated(world="empty")
async def test_a_frozen_generator_is_not_taken_for_the_server(sim):
    async with ramped(sim, clients=2) as crowd:
        await trio.sleep(2.1)
        trio.lowlevel.current_clock().jump(8)
        await trio.sleep(3)
    [stall] = report_of(crowd).stalls
    assert (stall.cause, stall.seconds) == ("generator", pytest.approx(8, abs=0.5))


@simulated(world="empty", loss=0.1, delay=0.05)
async def test_neither_loss_nor_a_reconnect_that_was_asked_for_is_a_long_stall(sim):
    async with ramped(sim, clients=1) as crowd:
        await trio.sleep(20)
        await crowd.clients[0].reconnect()
        await trio.sleep(5)
    assert report_of(crowd).passed

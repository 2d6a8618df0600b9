import logging

import trio

from portalspace import Arrived
from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests.client.headless.support import run_beside, session

RYNTHID = 0xF6820033


async def run(sim, policy):
    alice = session(policy=policy)
    await alice.run(sim.runtime)
    assert sim.server.players == []
    return alice


@simulated(world="empty", message_history=1000)
async def test_the_lifecycle_check_speaks_recalls_and_logs_in_twice(sim):
    alice = await run(sim, "lifecycle-smoke")
    assert (alice.error, alice.logins) == (None, 2)
    assert len(sim.server.received("Alice", m.Talk)) == 1
    assert len(sim.server.received("Alice", m.LoginComplete)) == 3


@simulated(world="empty")
async def test_the_portal_route_visits_three_cells_and_the_lifestone(sim):
    alice = session(policy="portal-route-smoke")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(alice.run, sim.runtime)
        cells = [e.entity.position.cell async for e in (await alice.started()).events(Arrived)]
    assert cells == [0x09040008, 0xC95B0001, RYNTHID, spot().cell]
    assert alice.error is None
    assert sim.server.position_of("Alice").distance_to(spot()) > 1


@simulated(world="empty")
async def test_an_arrival_in_the_wrong_cell_is_a_runtime_failure(sim):
    alice = session(policy="portal-route-smoke")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(alice.run, sim.runtime)
        await alice.started()
        sim.server.teleport("Alice", spot(50))
    assert alice.exit_code == 6
    assert "a teleport to cell 0x09040008 ended at 0x7F7F" in str(alice.error)


@simulated(world="empty")
async def test_the_observer_keeps_moving_even_after_a_lost_connection(sim):
    alice = session(policy="observer-movement")

    async def script():
        await alice.started()
        await trio.sleep(5)
        sim.server.kick("Alice")
        await trio.sleep(25)
        track = []
        for _ in range(6):
            await trio.sleep(1)
            track.append(sim.server.position_of("Alice"))
        assert {each.landblock for each in track} == {RYNTHID >> 16}
        assert max(map(track[0].distance_to, track)) > 5

    await run_beside(sim, [alice], script)
    assert (alice.error, alice.logins) == (None, 2)


@simulated(seeds=3, world="empty")
async def test_the_jump_probe_jumps_once_and_reports(sim, caplog):
    caplog.clear()
    caplog.set_level(logging.INFO, "portalspace.headless")
    assert (await run(sim, "jump-probe")).error is None
    assert len(sim.server.received("Alice", m.Jump)) == 1
    assert caplog.messages[:4] == [
        "playing Alice of the account alice",
        "left the ground",
        "could not jump again: the player is in the air",
        "landed",
    ]

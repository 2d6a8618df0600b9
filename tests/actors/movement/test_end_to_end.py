"""Whole clients moving about the sandbox, over the real protocol, on virtual time."""

import pytest
import trio

from portalspace import (
    ActionError,
    ActionRefused,
    ActionTimedOut,
    ContainerOpened,
    Position,
    TargetGone,
)
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.world.vectors import ZERO

TOUCHING = 2 * 0.48


async def agrees_with_the_server(sim, client):
    await client.sleep(1.5)
    here = client.player.position
    return (
        client.player.velocity == ZERO and sim.server.position_of("Alice").distance_to(here) < 0.01
    )


async def trail_of(client, guid, seconds):
    trail = []
    for _ in range(round(seconds / 0.1)):
        await client.sleep(0.1)
        trail.append(client.entities[guid].position)
    return trail


@pytest.mark.parametrize("step", [1 / 30, 0.2])
@simulated(world="empty")
async def test_move_to_returns_on_arrival_and_a_walk_takes_longer(sim, step):
    async with sim.connect(step=step) as alice:
        seconds = []
        for goal, run in ((spot(0, 12), True), (spot(0, 24), False)):
            started = alice.now
            await alice.move_to(goal, run=run)
            seconds.append(alice.now - started)
            assert alice.distance_to(goal) == pytest.approx(0.6, abs=0.02)
        assert seconds[0] < seconds[1] == pytest.approx(12 / 3.12, abs=0.3)
        assert await agrees_with_the_server(sim, alice)


@simulated(world="empty")
async def test_turning_on_the_spot_reaches_the_server(sim):
    async with sim.connect() as alice:
        chest = sim.server.spawn("Chest", at=spot(-5, 0))
        await alice.wait_until(lambda: alice.nearest("Chest"))
        for goal, heading in ((135, 135), (chest, 270), (spot(0, -9), 180)):
            await alice.turn_to(goal)
            await alice.sleep(0.5)
            assert alice.player.position.heading == pytest.approx(heading, abs=0.01)
            assert sim.server.position_of("Alice").heading == pytest.approx(heading, abs=0.01)


@simulated(world="empty")
async def test_a_run_crosses_landblocks_over_the_hills(sim):
    async with sim.connect() as alice:
        goal = spot(-120, 130)
        await alice.move_to(goal, within=0.1)
        assert alice.player.position.landblock == goal.landblock != spot().landblock
        assert alice.distance_to(goal) < 0.15
        assert await agrees_with_the_server(sim, alice)


@simulated(world="empty")
async def test_the_cliff_blocks_a_move_long_before_its_deadline(sim):
    async with sim.connect() as alice:
        await alice.move_to(spot(100, 0))
        started = alice.now
        with pytest.raises(ActionError, match="blocked"):
            await alice.move_to(spot(170, 0))
        assert alice.now - started < 15
        assert alice.distance_to(spot(116, 0)) < 3
        assert await agrees_with_the_server(sim, alice)


@simulated(world="empty")
async def test_a_jump_returns_on_landing_and_cannot_be_doubled(sim):
    async with sim.connect() as alice, trio.open_nursery() as nursery:
        nursery.start_soon(alice.jump)
        await alice.wait_until(lambda: alice.player.position.origin.z > spot().origin.z + 0.5)
        with pytest.raises(ActionRefused, match="in the air") as refusal:
            await alice.jump()
        assert refusal.value.code == 0x24
        await alice.sleep(2)
        assert not nursery.child_tasks
        assert len(sim.server.received("Alice", m.Jump)) == 1
        assert alice.distance_to(spot()) < 0.01


@simulated(world="empty")
async def test_keys_stay_held_until_a_stop(sim):
    async with sim.connect() as alice:
        await alice.hold_keys(forward=-1, run=False)
        await alice.sleep(3)
        await alice.stop()
        assert alice.distance_to(spot(0, -3 * 0.65 * 3.12)) < 0.15
        assert await agrees_with_the_server(sim, alice)


@simulated(world="empty")
async def test_a_move_that_is_cancelled_or_times_out_stops_the_body(sim):
    async with sim.connect() as alice:
        with trio.move_on_after(1):
            await alice.move_to(spot(0, 80))
        assert await agrees_with_the_server(sim, alice)
        with pytest.raises(ActionTimedOut):
            await alice.move_to(spot(0, 80), timeout=1)
        assert await agrees_with_the_server(sim, alice)
        assert 5 < alice.distance_to(spot()) < 25


@simulated(world="empty")
async def test_a_move_survives_a_forced_position_and_not_a_teleport(sim):
    async def after_a_second(script, to):
        await trio.sleep(1)
        script("Alice", to)

    async with sim.connect() as alice, trio.open_nursery() as nursery:
        nursery.start_soon(after_a_second, sim.server.force_position, spot(3, 0))
        await alice.move_to(spot(0, 30))
        nursery.start_soon(after_a_second, sim.server.teleport, spot(50, 0))
        with pytest.raises(ActionError, match="teleported"):
            await alice.move_to(spot(0, 80))
        assert await agrees_with_the_server(sim, alice)
        assert alice.distance_to(spot(50, 0)) < 0.1
        assert sim.server.received("Alice", m.MoveToState)[-1].raw_state.forward_command is None


@simulated(world="empty")
async def test_a_follower_keeps_up_until_its_leader_is_gone(sim):
    async def lead():
        sim.server.walk(cow, spot(25, 25))
        await trio.sleep(30)
        assert sim.server.position_of("Alice").distance_to(spot(25, 25)) < 2 + TOUCHING + 1.5
        sim.server.reincarnate(cow)

    async with sim.connect() as alice, trio.open_nursery() as nursery:
        cow = sim.server.spawn("Shopkeeper", at=spot(0, 5))
        await alice.wait_until(lambda: alice.nearest("Shopkeeper"))
        nursery.start_soon(lead)
        with pytest.raises(TargetGone):
            await alice.follow(cow)


@simulated(world="empty")
async def test_a_creature_chases_the_player_and_sticks_to_it(sim):
    async with sim.connect() as alice:
        drudge = sim.server.spawn("Drudge Prowler", at=spot(0, 9))
        await alice.wait_until(lambda: alice.nearest("Drudge Prowler"))
        trail = await trail_of(alice, drudge, 6)
        assert max(map(Position.distance_to, trail, trail[1:])) < 3
        assert trail[-1].distance_to(spot()) < TOUCHING + 0.7
        assert trail[-1].distance_to(sim.server.position_of(drudge)) < 0.5


@simulated(world="empty")
async def test_a_server_approach_is_answered_with_positions_alone(sim):
    async with sim.connect() as alice:
        chest = sim.server.spawn("Chest", at=spot(12, -12))
        await alice.wait_until(lambda: alice.nearest("Chest"))
        # The verbs walk up to things themselves, so this use goes round them.
        use = Transmit(alice.snapshot.session.authority, (m.UseItem(chest),))
        sim.runtime.dispatcher.tell(alice.crew.session, use)
        await alice.wait_for(ContainerOpened, timeout=15)
        assert alice.distance_to(chest) < 4
        assert len(sim.server.received("Alice", m.AutonomousPosition)) >= 2
        assert not sim.server.received("Alice", m.MoveToState)


@pytest.mark.parametrize("faults", [{}, {"delay": 0.08}, {"loss": 0.1}], ids=str)
@simulated(world="empty")
async def test_an_onlooker_sees_a_run_a_jump_and_a_stop(sim, faults):
    async def perform():
        await alice.move_to(spot(15, 10))
        await alice.hold_keys(forward=1)
        await alice.jump()
        await alice.sleep(0.7)
        await alice.stop()

    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await bob.wait_until(lambda: bob.nearest("Alice"))
        sim.server.set_faults(**faults)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(perform)
            trail = await trail_of(bob, alice.player.guid, 15)
        assert len({each.origin for each in trail}) > 10
        assert max(each.origin.z for each in trail) > spot().origin.z + 0.8
        assert max(map(Position.horizontal_distance_to, trail, trail[1:])) < 4
        assert trail[-1].distance_to(alice.player.position) < 0.1

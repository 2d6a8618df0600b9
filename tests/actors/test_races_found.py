"""Faults that the search has found, each as the shortest story that shows it."""

import pytest
import trio

from portalspace import NotInWorld
from portalspace.sandbox import spot
from portalspace.testing import simulated


@simulated(world="empty")
async def test_the_server_ends_up_where_a_player_reborn_during_a_walk_is(sim):
    async with sim.connect() as alice:
        sim.server.blackout(inbound=False, outbound=True)
        sim.server.reincarnate("Alice", newer=True)
        await alice.move_to(spot(0, 4))
        await alice.sleep(1.5)
        assert sim.server.position_of("Alice").distance_to(spot(0, 4)) < 1

        sim.server.blackout(inbound=False, outbound=False)
        await alice.sleep(10)

        assert alice.player.position.distance_to(spot()) < 0.1
        assert sim.server.position_of("Alice").distance_to(spot()) < 0.1


@simulated(world="empty")
async def test_onlookers_do_not_see_a_player_reborn_during_a_walk_run_on_for_ever(sim):
    async def rebirth():
        await trio.sleep(0.5)
        sim.server.reincarnate("Alice", newer=True)

    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(rebirth)
            sim.server.set_faults(delay=1.0)
            with pytest.raises(NotInWorld):
                await alice.move_to(spot(0, 30))
        await bob.sleep(20)

        assert bob.nearest("Alice").position.distance_to(alice.player.position) < 1


@simulated(world="empty")
async def test_a_player_reborn_at_a_run_does_not_take_its_old_keys_for_the_servers_order(sim):
    async def rebirth():
        await trio.sleep(1.5)
        sim.server.reincarnate("Alice", newer=True)

    async with sim.connect() as alice:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(rebirth)
            with pytest.raises(NotInWorld):
                await alice.move_to(spot(0, 30))
        reborn_at = sim.server.position_of("Alice")
        await alice.sleep(10)

        assert alice.player.position.distance_to(reborn_at) < 0.1


@simulated(world="empty", delay=1.0)
async def test_a_late_report_between_two_teleports_does_not_leave_the_server_behind(sim):
    """The first arrival ends the second trip on the server, which then takes the old report."""
    async with sim.connect() as alice:
        await alice.sleep(3)
        sim.server.teleport("Alice", spot(10, 0))
        sim.server.force_position("Alice", spot(12, 0))
        await alice.sleep(0.5)
        sim.server.blackout(inbound=True, outbound=False)
        await alice.sleep(0.7)
        sim.server.force_position("Alice", spot(14, 0))
        await alice.sleep(1.5)
        sim.server.teleport("Alice", spot(30, 0))
        sim.server.blackout(inbound=False, outbound=False)
        await alice.sleep(20)

        assert alice.player.position.distance_to(spot(30, 0)) < 0.1
        assert sim.server.position_of("Alice").distance_to(spot(30, 0)) < 0.1

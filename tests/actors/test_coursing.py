"""What bots and hosts see of a remote body that keeps a course between its reports."""

import pytest
import trio

from portalspace import Host, Removed
from portalspace.sandbox import spot
from portalspace.testing import simulated


async def start_running(alice, bob):
    guid = bob.player.guid
    await alice.wait_until(lambda: guid in alice.entities)
    await bob.turn_to(90)
    await bob.hold_keys(forward=1)
    await alice.wait_until(lambda: guid in alice.snapshot.world.remote_courses)
    await trio.sleep(0.5)
    return guid


@simulated(world="empty")
async def test_each_read_gives_the_present_and_an_entity_that_was_read_stays_as_it_was(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        guid = await start_running(alice, bob)
        snapshot = alice.snapshot
        first = snapshot.world.entities[guid]
        await trio.sleep(0.05)
        gone = first.position.distance_to(alice.entities[guid].position)
        assert gone == pytest.approx(0.05 * first.velocity.length, rel=0.05)
        assert gone > 0.2
        assert snapshot.world.entities[guid] == first


@simulated(world="empty")
async def test_a_wait_for_a_distance_ends_within_a_step(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        guid = await start_running(alice, bob)
        speed = alice.entities[guid].velocity.length
        for metres in (13, 20, 27):
            await alice.wait_until(lambda metres=metres: alice.distance_to(guid) > metres)
            assert alice.distance_to(guid) < metres + 0.25 * speed


@simulated(world="empty")
async def test_a_wait_that_reads_no_moving_body_is_not_woken_at_every_step(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await start_running(alice, bob)
        asked = []
        with trio.move_on_after(6):
            await alice.wait_until(lambda: asked.append(alice.character.health))
        assert len(asked) < 20


@simulated(world="empty")
async def test_a_search_works_out_only_the_bodies_that_it_might_find(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        guid = await start_running(alice, bob)
        reads = alice._outbox.course_reads
        before = reads.count
        assert alice.inventory
        assert (alice.find(kind="door"), alice.find("Rat"), reads.count) == ([], [], before)
        assert alice.find(kind="player") == [alice.entities[guid]]
        assert reads.count == before + 2


@simulated(world="empty")
async def test_a_host_that_draws_is_called_at_every_step(sim):
    class Renderer(Host):
        def __init__(self, guid):
            super().__init__()
            self.guid, self.places = guid, set()

        def on_snapshot(self, snapshot):
            self.places.add(snapshot.world.entities[self.guid].position)

    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        renderer = Renderer(await start_running(alice, bob))
        address = alice.attach(renderer)
        await trio.sleep(3)
        alice.detach(address)
        assert len(renderer.places) >= 14


@simulated(world="empty")
async def test_an_event_has_the_entity_where_its_course_has_taken_it(sim):
    async with sim.connect("alice") as alice:
        async with sim.connect("bob") as bob:
            guid = await start_running(alice, bob)
            await trio.sleep(2)
        removed = await alice.wait_for(Removed, lambda event: event.entity.guid == guid)
        assert removed.entity.position.distance_to(spot()) > 10
        assert not alice.snapshot.world.remote_courses

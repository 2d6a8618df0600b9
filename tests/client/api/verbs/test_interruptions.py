"""An action that something got in the way of says so, and leaves the character where it is seen.

Where a test has two timings, the first makes the race and the second is the control.
"""

import pytest
import trio

from portalspace import ActionError
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests.client.api.verbs.racing import (
    STRENGTH_SELF,
    failed,
    grant,
    held,
    is_enchanted,
    outcome,
    own,
    place,
    ready_to_cast,
    stall,
    together,
)

# A cancelled action's order to approach, which comes after the next walk has begun


async def cancel_a_use_and_walk(sim, alice, pause):
    chest = await place(sim, alice, "Chest", north=3.8)
    with trio.move_on_after(0.05):
        await alice.use(chest)
    await trio.sleep(pause)
    return await outcome(alice.move_to(spot(20, 0)))


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.1)
async def test_a_walk_survives_the_use_cancelled_before_it(sim, pause):
    async with sim.connect() as alice:
        walk = await cancel_a_use_and_walk(sim, alice, pause)
        await trio.sleep(3)
        assert not failed(walk), f"nothing replaced the walk, but it raised {walk!r}"
        assert sim.server.position_of("Alice").distance_to(spot(20, 0)) < 1.5


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.1)
async def test_an_onlooker_sees_where_a_character_ends_up_after_a_cancelled_use(sim, pause):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await alice.turn_to(90)
        await cancel_a_use_and_walk(sim, alice, pause)
        await trio.sleep(15)
        seen = bob.entities[alice.player.guid].position
        off = seen.distance_to(sim.server.position_of("Alice"))
        assert off < 2, f"Bob sees Alice {off:.0f} m from where she stands"


# A use that never happened, which the server ends like one that did


@pytest.mark.parametrize("after", [0.35, 5])
@simulated(world="empty", delay=0.1)
async def test_use_does_not_succeed_when_stop_ends_the_approach(sim, after):
    async with sim.connect() as alice:
        key = await grant(sim, alice, "Iron Key")
        box = await place(sim, alice, "Strongbox", north=3.8)
        used, _ = await together(alice.use_on(key, box), alice.stop(), gap=after)
        await trio.sleep(20)
        unlocked = held(sim, "Iron Key") == 0
        assert failed(used) != unlocked, f"use_on gave {used!r}, and unlocked is {unlocked}"


@pytest.mark.parametrize("after", [0.5, 3])
@simulated(world="empty", delay=0.1)
async def test_use_does_not_succeed_when_death_cuts_it_short(sim, after):
    async with sim.connect() as alice:

        async def die():
            sim.server.hurt("Alice", 1000)

        eaten, _ = await together(alice.use(own(alice, "Apple")), die(), gap=after)
        await trio.sleep(20)
        left = held(sim, "Apple")
        assert failed(eaten) == (left == 3), f"use gave {eaten!r}, and {left} of 3 apples are left"


# An action that begins during a walk, whose next report calls the action off


@pytest.mark.parametrize("gap", [0.4, 8])
@simulated(world="empty", delay=0.1)
async def test_pick_up_and_the_walk_that_it_interrupts_do_not_both_fail(sim, gap):
    """Either may give way to the other, but they may not both fail."""
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        garnet = await place(sim, alice, "Garnet", east=2, north=2)
        walk, taken = await together(alice.move_to(spot(-12, 9)), alice.pick_up(garnet), gap=gap)
        await trio.sleep(15)
        assert not (failed(walk) and failed(taken)), f"both failed: {walk!r} and {taken!r}"
        assert held(sim, "Garnet") == (0 if failed(taken) else 1)
        seen = bob.entities[alice.player.guid].position
        off = seen.distance_to(sim.server.position_of("Alice"))
        assert off < 2, f"Bob sees Alice {off:.0f} m from where she stands"


@pytest.mark.parametrize(("verb", "template"), [("use", "Life Stone"), ("browse", "Shopkeeper")])
@simulated(world="empty", delay=0.3)
async def test_the_stop_that_comes_before_a_use_does_not_interrupt_it(sim, verb, template):
    """The server's echo of that stop arrives after the request has left."""
    async with sim.connect() as alice:
        thing = await place(sim, alice, template, north=5.5)
        _, used = await together(alice.move_to(spot(20, 0)), getattr(alice, verb)(thing), gap=0.3)
        assert not failed(used), used


# A teleport or a stall


@pytest.mark.parametrize("after", [0.15, 0.35, 0.6, 5])
@simulated(world="empty", delay=0.1)
async def test_a_teleport_during_the_approach_is_no_use(sim, after):
    async def whisk_away():
        sim.server.teleport("Alice", spot(0, 60))

    async with sim.connect() as alice:
        key = await grant(sim, alice, "Iron Key")
        box = await place(sim, alice, "Strongbox", north=3.8)
        used, _ = await together(alice.use_on(key, box), whisk_away(), gap=after)
        await trio.sleep(20)
        assert failed(used) == (held(sim, "Iron Key") == 1)


@pytest.mark.parametrize("inbound", [True, False])
@simulated(world="empty", delay=0.1)
async def test_a_stall_during_the_approach_is_no_use(sim, inbound):
    async with sim.connect() as alice:
        key = await grant(sim, alice, "Iron Key")
        box = await place(sim, alice, "Strongbox", north=3.8)
        stalling = stall(sim, 17, inbound=inbound, outbound=not inbound)
        used, _ = await together(alice.use_on(key, box), stalling, gap=0.05 + 0.1 * inbound)
        await trio.sleep(20)
        assert (failed(used), held(sim, "Iron Key")) == (True, 1)


@pytest.mark.parametrize("mishap", ["teleport", "death"])
@simulated(world="empty", delay=0.1)
async def test_a_recall_does_not_take_another_teleport_for_its_own(sim, mishap):
    async def befall():
        if mishap == "death":
            sim.server.hurt("Alice", 1000)
        else:
            sim.server.teleport("Alice", spot(0, 60))

    async with sim.connect() as alice:
        recalled, _ = await together(alice.recall(), befall(), gap=1)
        # A death leads to the lifestone, so near the start that the recall still ends there too.
        assert isinstance(recalled, ActionError)
        assert recalled.fate == ("unknown" if mishap == "death" else "refused")


@pytest.mark.parametrize("mishap", ["teleport", "death"])
@simulated(world="empty", delay=0.1)
async def test_a_cast_that_is_cut_short_is_refused(sim, mishap):
    async with sim.connect("bob") as bob:
        await ready_to_cast(bob)

        async def befall():
            if mishap == "death":
                sim.server.hurt("Bob", 1000)
            else:
                sim.server.teleport("Bob", spot(0, 60), withhold_destination=True)

        cast, _ = await together(bob.cast(STRENGTH_SELF), befall(), gap=0.5)
        assert (failed(cast), is_enchanted(bob, STRENGTH_SELF)) == (True, False)

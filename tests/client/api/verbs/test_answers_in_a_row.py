"""An action is not given what is left over from the one before it.

Where a test has two timings, the first makes the race and the second is the control.
"""

import pytest
import trio

from portalspace.net import messages as m
from portalspace.net.names import ChatType
from portalspace.testing import simulated
from tests.client.api.verbs.racing import (
    FLAME_BOLT,
    STRENGTH_SELF,
    failed,
    grant,
    held,
    holder,
    is_enchanted,
    meet,
    outcome,
    own,
    place,
    ready_to_cast,
    stall,
    together,
)

# A late answer, given to the next action


@pytest.mark.parametrize("stalled", [23, 10])
@simulated(world="empty", delay=0.05)
async def test_a_refusal_after_a_long_stall_does_not_fail_the_next_move(sim, stalled):
    async with sim.connect() as alice:
        token, pack = await grant(sim, alice, "Town Token"), own(alice, "Pack")
        kit = own(alice, "Healing Kit")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stall, sim, stalled)
            await trio.sleep(0.01)
            assert failed(await outcome(alice.drop(token, timeout=1)))
            moved = await outcome(alice.move_item(kit, pack, timeout=90))
        await trio.sleep(10)
        assert holder(sim, kit) == pack
        assert not failed(moved), f"the kit was moved, but move_item raised {moved!r}"


@pytest.mark.parametrize("pause", [0, 2])
@simulated(world="empty", delay=0.05)
async def test_a_late_resist_does_not_fail_the_next_cast(sim, pause):
    """`cast` returns while a bolt is in flight, and ACE tells of a resist when the bolt lands."""
    async with sim.connect() as alice:
        cow = await place(sim, alice, "Cow", north=30)
        await ready_to_cast(alice)
        await alice.cast(FLAME_BOLT, cow)

        async def resist():
            await trio.sleep(0.5)
            sim.server.send("Alice", m.SystemChat("Cow resists your spell", ChatType.MAGIC))

        _, cast = await together(resist(), alice.cast(STRENGTH_SELF), gap=pause)
        await trio.sleep(3)
        assert is_enchanted(alice, STRENGTH_SELF)
        assert not failed(cast), f"the spell took hold, but cast raised {cast!r}"


# What follows one action, taken for the answer to the next


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.1)
async def test_buy_does_not_order_from_the_stock_of_the_vendor_before(sim, pause):
    async with sim.connect() as alice:
        first = await place(sim, alice, "Shopkeeper", north=2, name="Baker")
        second = await place(sim, alice, "Shopkeeper", north=2.5, name="Smith")
        await alice.use(first)
        await trio.sleep(pause)
        bought = await outcome(alice.buy(second, "Bread"))
        await trio.sleep(3)
        assert held(sim, "Bread") == 1, f"nothing was bought, and buy gave {bought!r}"
        assert [item.name for item in bought] == ["Bread"]


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.1)
async def test_recruit_does_not_raise_the_error_of_a_cancelled_recruit(sim, pause):
    async with sim.connect() as alice, sim.connect("bob") as bob, sim.connect("carol") as carol:
        await carol.set_option("ignore_fellowship_requests", False)
        await carol.set_option("automatically_accept_fellowship_requests")
        await alice.create_fellowship("Friends")
        unwilling, willing = await meet(alice, bob), await meet(alice, carol)
        with trio.move_on_after(0.1):
            await alice.recruit(unwilling)
        await trio.sleep(pause)
        recruited = await outcome(alice.recruit(willing))
        await trio.sleep(3)
        assert carol.character.fellowship is not None
        assert not failed(recruited), f"Carol joined, but recruit raised {recruited!r}"


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.1)
async def test_accept_trade_can_be_tried_again_after_its_deadline(sim, pause):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        garnet = await grant(sim, bob, "Garnet")
        await bob.open_trade(await meet(bob, alice))
        await bob.offer(garnet)
        await alice.wait_until(lambda: alice.character.trade and alice.character.trade.theirs)
        assert failed(await outcome(alice.accept_trade(timeout=2)))
        await trio.sleep(pause)
        gained, _ = await together(alice.accept_trade(), bob.accept_trade(timeout=10), gap=2)
        assert not failed(gained), f"Bob changed and declined nothing, but it raised {gained!r}"
        assert held(sim, "Garnet") == 1


# Another action that takes its turn between the opening and the emptying of a container


@pytest.mark.parametrize("gap", [0.01, 15])
@simulated(world="empty", delay=0.1)
async def test_two_loots_at_once_each_empty_their_chest(sim, gap):
    async with sim.connect() as alice:
        chests = [await place(sim, alice, "Chest", east=east) for east in (1.5, -100)]
        hauls = await together(*(alice.loot(chest) for chest in chests), gap=gap)
        assert [len(haul) for haul in hauls] == [4, 4], "each chest held four things throughout"

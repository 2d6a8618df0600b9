"""An action is not given the answer to another, or what another player brought about.

Where a test has two timings, the first makes the race and the second is the control.
"""

import pytest
import trio

import portalspace
from portalspace.testing import simulated
from tests.client.api.verbs.racing import (
    STRENGTH_SELF,
    failed,
    grant,
    held,
    is_enchanted,
    meet,
    on_server,
    outcome,
    own,
    place,
    ready_to_cast,
    together,
    visit_shop,
)

# The error of one action, given to another


@pytest.mark.parametrize("gap", [0.01, 3])
@simulated(world="empty", delay=0.1)
async def test_buy_does_not_raise_the_error_of_a_recruit(sim, gap):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        shop = await visit_shop(sim, alice)
        await alice.create_fellowship("Friends")
        recruited, bought = await together(
            alice.recruit(await meet(alice, bob)), alice.buy(shop, "Bread"), gap=gap
        )
        await trio.sleep(3)
        assert isinstance(recruited, portalspace.ActionRefused)  # Bob ignores such requests.
        assert held(sim, "Bread") == 1
        assert not failed(bought), f"the bread was bought, but buy raised {bought!r}"


@pytest.mark.parametrize("gap", [0.5, 5])
@simulated(world="empty", delay=0.1)
async def test_cast_does_not_raise_the_error_of_a_recruit(sim, gap):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await ready_to_cast(alice)
        await alice.create_fellowship("Friends")
        cast, recruited = await together(
            alice.cast(STRENGTH_SELF), alice.recruit(await meet(alice, bob)), gap=gap
        )
        await trio.sleep(3)
        assert isinstance(recruited, portalspace.ActionRefused)
        assert is_enchanted(alice, STRENGTH_SELF)
        assert not failed(cast), f"the spell took hold, but cast raised {cast!r}"


# The lines of one action, given to another


@pytest.mark.parametrize("gap", [0.01, 3])
@simulated(world="empty", delay=0.1)
async def test_command_does_not_return_the_answer_to_add_friend(sim, gap):
    async with sim.connect() as alice:
        alone = await alice.command("pop")
        await trio.sleep(1)
        _, lines = await together(alice.add_friend("Nobody"), alice.command("pop"), gap=gap)
        assert lines == alone


@pytest.mark.parametrize("gap", [0, 3])
@simulated(seeds=5, world="empty", delay=0.1)
async def test_add_friend_does_not_raise_the_answer_to_a_command(sim, gap):
    async with sim.connect() as alice:
        alone = await outcome(alice.add_friend("Nobody"))
        added, _ = await together(alice.add_friend("Nobody"), alice.command("pop"), gap=gap)
        assert isinstance(added, portalspace.ActionRefused)
        assert str(added) == str(alone)


# A gift that arrives during a purchase or a sale


async def after_a_gift(sim, bob, name, amount, pause, action):
    """Starts the action `pause` seconds after the server has handed Bob's gift to Alice."""
    before = held(sim, name)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(bob.give, own(bob, name), sim.server.guid_of("Alice"), amount)
        await on_server(lambda: held(sim, name) == before + amount)
        await trio.sleep(pause)
        return await outcome(action)


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.2)
async def test_buy_does_not_return_a_gift(sim, pause):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        shop = await visit_shop(sim, alice)
        bought = await after_a_gift(sim, bob, "Apple", 2, pause, alice.buy(shop, "Apple", 5))
        assert held(sim, "Apple") == 3 + 2 + 5
        assert [item.stack_size for item in bought] == [5]


@pytest.mark.parametrize("pause", [0, 3])
@simulated(world="empty", delay=0.2)
async def test_sell_does_not_count_a_gift(sim, pause):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        shop, garnet = await visit_shop(sim, alice), await grant(sim, alice, "Garnet")
        gained = await after_a_gift(sim, bob, "Pyreal", 200, pause, alice.sell(shop, garnet))
        assert held(sim, "Pyreal") == 500 + 200 + 60
        assert gained == 60


# What another player does, taken for the answer


@pytest.mark.parametrize("pause", [0.05, 3])
@simulated(world="empty", delay=0.1)
async def test_add_friend_does_not_return_a_friend_who_goes_offline(sim, pause):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await alice.add_friend("Bob")
        hide = bob.set_option("appear_offline")
        _, added = await together(hide, alice.add_friend("Nobody"), gap=pause)
        assert failed(added), f"there is no Nobody, but add_friend returned {added!r}"


async def take_up_the_bow(bot):
    await bot.equip(own(bot, "Training Bow"))
    await bot.equip(own(bot, "Arrow"))
    await bot.set_combat_mode("missile")


@pytest.mark.parametrize("gap", [0.4, 5])
@simulated(world="empty", delay=0.05)
async def test_attack_does_not_take_the_arrow_of_another_archer_for_its_own(sim, gap):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        ahead = await place(sim, bob, "Cow", north=20)
        behind = await place(sim, alice, "Cow", north=-20)
        await take_up_the_bow(alice)
        await take_up_the_bow(bob)
        _, shot = await together(bob.attack(ahead), alice.attack(behind), gap=gap)
        await trio.sleep(3)
        assert held(sim, "Arrow") < 100, f"Alice shot no arrow, and attack gave {shot!r}"


@pytest.mark.parametrize("gap", [0.5, 3])
@simulated(world="empty", delay=0.05)
async def test_use_does_not_raise_when_the_partner_declines_a_trade(sim, gap):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await alice.open_trade(await meet(alice, bob))
        await bob.wait_until(lambda: bob.character.trade)
        _, eaten = await together(
            bob.accept_trade(timeout=1), alice.use(own(alice, "Apple")), gap=gap
        )
        await trio.sleep(3)
        assert held(sim, "Apple") == 2
        assert not failed(eaten), f"the apple was eaten, but use raised {eaten!r}"

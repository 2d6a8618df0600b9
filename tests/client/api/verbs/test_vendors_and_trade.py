import pytest
import trio

from portalspace import ActionRefused, ActionTimedOut
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, count, meet, mine, spawn


@simulated(seeds=2, world="empty", loss=0.05)
async def test_buying_and_selling_at_the_prices_shown(sim):
    async with sim.connect() as bot:
        shop = await spawn(sim, bot, "Shopkeeper", east=20)
        (kit,) = (ware for ware in (await bot.browse(shop)).wares if ware.name == "Healing Kit")
        kits = await bot.buy(shop, kit, 2)
        assert (len(kits), bot.character.pyreals) == (2, 500 - 2 * kit.price)
        (bread,) = await bot.buy(shop, "bread", 5)
        assert bread.stack_size == 5

        purse = count(bot, "Pyreal")
        gain = await bot.sell(shop, *kits)
        assert 0 < gain == count(bot, "Pyreal") - purse
        with pytest.raises(ActionRefused, match=r"would not sell Battle Axe.* pyreals"):
            await bot.buy(shop, "Battle Axe", 3)
        with pytest.raises(ActionRefused, match="sells no 'Moon'"):
            await bot.buy(shop, "Moon")
        sim.server.give("Alice", "Town Token")
        with pytest.raises(ActionRefused, match="Town Token"):
            await bot.sell(
                shop, await bot.wait_until(lambda: next(iter(bot.carried("Town Token")), None))
            )
        assert_agrees(sim, bot)


async def open_trade(alice, bob):
    _, seen_bob = await meet(alice, bob)
    await alice.open_trade(seen_bob)
    await alice.offer(mine(alice, "Training Bow"))
    await bob.wait_until(lambda: bob.character.trade and bob.character.trade.theirs)


@simulated(seeds=2, world="empty", loss=0.05)
async def test_a_trade_swaps_the_offers(sim):
    async def accept(bot):
        gains[bot.player.name] = [item.name for item in await bot.accept_trade()]

    gains = {}
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await open_trade(alice, bob)
        await bob.offer(mine(bob, "Apple"))
        await alice.wait_until(lambda: alice.character.trade.theirs)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(accept, alice)
            nursery.start_soon(accept, bob)
        assert gains == {"Alice": ["Apple"], "Bob": ["Training Bow"]}
        await alice.close_trade()
        await bob.wait_until(lambda: bob.character.trade is None, timeout=9)
        assert_agrees(sim, alice)
        assert_agrees(sim, bob)


@simulated(world="empty")
async def test_an_acceptance_ends_with_its_deadline_or_a_new_offer(sim):
    async def change_the_offer():
        await bob.wait_until(lambda: bob.character.trade.partner_accepted)
        await bob.offer(mine(bob, "Apple"))

    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await open_trade(alice, bob)
        with pytest.raises(ActionTimedOut):
            await alice.accept_trade(timeout=3)
        await bob.sleep(1)
        assert not bob.character.trade.partner_accepted
        async with trio.open_nursery() as nursery:
            nursery.start_soon(change_the_offer)
            with pytest.raises(ActionRefused, match="changed"):
                await alice.accept_trade()
        assert count(alice, "Training Bow") == 1

import contextlib

import pytest
import trio

from portalspace import ActionError, ActionRefused, GiftReceived, TargetGone
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, count, meet, mine, spawn


@simulated(seeds=2, world="empty", loss=0.05)
async def test_stacks_move_between_packs_and_the_ground(sim):
    async with sim.connect() as bot:
        arrows, pack = mine(bot, "Arrow"), mine(bot, "Pack")
        some = await bot.split(arrows, 30)
        await bot.move_item(some, pack)
        assert [(each.guid, each.stack_size) for each in bot.contents(pack)] == [(some.guid, 30)]
        assert await bot.merge(some, arrows, 10) == 10
        assert_agrees(sim, bot)
        assert await bot.merge(some, arrows) == 20

        burden = bot.burden
        await bot.drop(arrows, 40)
        await bot.drop(arrows)
        await bot.wait_until(lambda: len(bot.find("Arrow")) == 2 and bot.burden < burden, timeout=9)
        assert count(bot, "Arrow") == 0
        for stack in bot.find("Arrow"):
            assert (await bot.pick_up(stack)).container_guid == bot.player.guid
        await bot.use(mine(bot, "Apple"))
        assert count(bot, "Arrow") == 100
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_new_weapon_replaces_the_one_in_hand(sim):
    async with sim.connect() as bot:
        await bot.equip(await spawn(sim, bot, "Leather Cap", east=12))
        await bot.equip(mine(bot, "Training Wand"))
        assert [item.name for item in bot.equipment] == ["Leather Cap", "Training Wand"]
        await bot.unequip(mine(bot, "Leather Cap"))
        assert [item.name for item in bot.equipment] == ["Training Wand"]
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_refusals_say_why(sim):
    async with sim.connect() as bot:
        sim.server.give("Alice", "Town Token")
        with pytest.raises(ActionRefused, match="more than you can carry"):
            await bot.pick_up(await spawn(sim, bot, "Anvil"))
        with pytest.raises(ActionRefused, match="attuned"):
            await bot.drop(mine(bot, "Town Token"))
        with pytest.raises(ActionRefused, match="locked"):
            await bot.open(await spawn(sim, bot, "Strongbox"))
        with pytest.raises(ActionRefused, match="cannot be worn"):
            await bot.equip(mine(bot, "Apple"))
        with pytest.raises(ActionRefused, match="only 3"):
            await bot.drop(mine(bot, "Apple"), 4)
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_gift_reaches_its_recipient(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        _, seen_bob = await meet(alice, bob)
        with bob.events(GiftReceived) as gifts:
            await alice.give(mine(alice, "Pyreal"), seen_bob, 25)
            await alice.give(mine(alice, "Training Sword"), seen_bob)
            both = await anext(gifts), await anext(gifts)
        assert [(each.item.name, each.item.stack_size, each.giver_guid) for each in both] == [
            ("Pyreal", 25, alice.player.guid),
            ("Training Sword", 1, alice.player.guid),
        ]
        await bob.set_option("let_other_players_give_you_items", False)
        with pytest.raises(ActionRefused, match="not accepting gifts"):
            await alice.give(mine(alice, "Apple"), seen_bob)
        assert_agrees(sim, alice)
        assert_agrees(sim, bob)


@simulated(seeds=2, world="empty", loss=0.05)
async def test_looting_takes_what_is_wanted_and_closes(sim):
    async with sim.connect() as bot:
        chest = await spawn(sim, bot, "Chest", east=20)
        (key,) = await bot.loot(chest, lambda item: item.name == "Iron Key")
        assert bot.character.open_container is None
        assert {item.name for item in await bot.open(chest)} == {"Pyreal", "Bread", "Leather Cap"}
        await bot.move_item(mine(bot, "Healing Kit"), chest)
        await bot.close_container()

        strongbox = await spawn(sim, bot, "Strongbox", east=20, north=6)
        await bot.use_on(key, strongbox)
        assert {item.name for item in await bot.loot(strongbox)} == {"Pyreal", "Garnet"}
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_container_deleted_at_any_moment_holds_nothing_up(sim):
    async def delete(guid, delay):
        await trio.sleep(delay)
        sim.server.delete(guid)

    endings = []
    async with sim.connect() as bot:
        for tenths in range(0, 60, 3):
            chest, began = await spawn(sim, bot, "Chest"), bot.now
            async with trio.open_nursery() as nursery:
                nursery.start_soon(delete, chest.guid, tenths / 10)
                try:
                    endings.append(type(await bot.loot(chest)))
                except ActionError as error:
                    endings.append(type(error))
                assert bot.now - began < tenths / 10 + 2
        assert len(await bot.loot(await spawn(sim, bot, "Chest"), timeout=10)) == 4
        assert_agrees(sim, bot)
    assert (endings[0], endings[-1]) == (TargetGone, list)


@pytest.mark.parametrize("full", [False, True])
@simulated(seeds=2, world="empty")
async def test_two_bots_grab_one_stack(sim, full):
    async def grab(bot):
        with contextlib.suppress(ActionRefused, TargetGone):
            winners.append(await bot.pick_up(stack))

    winners = []
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        if full:
            await alice.drop(mine(alice, "Pack"))
            for _ in range(102 - len(alice.inventory)):
                sim.server.give("Alice", "Garnet")
        guid = (await spawn(sim, alice, "Rat Tail", east=1, amount=7)).guid
        stack = (await bob.wait_until(lambda: bob.entities.get(guid))).guid
        async with trio.open_nursery() as nursery:
            nursery.start_soon(grab, alice)
            nursery.start_soon(grab, bob)
        shares = count(alice, "Rat Tail"), count(bob, "Rat Tail")
        assert (len(winners), sorted(shares)) == (1, [0, 7])
        assert not (full and shares[0])
        assert_agrees(sim, alice)
        assert_agrees(sim, bob)

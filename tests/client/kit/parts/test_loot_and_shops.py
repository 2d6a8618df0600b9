import re

import trio

from portalspace import kit
from portalspace.net import messages as m
from portalspace.sandbox import ACADEMY, spot
from portalspace.testing import simulated
from tests.client.kit.loot.support import SALVAGE, SELL, load, named, text_of
from tests.client.kit.support import count, playing, worn

BAGS = re.compile("Salvage")
SHOP = kit.Shop("Shopkeeper", at=spot(0, -30))


def profile(folder, action, pattern):
    return load(folder, text_of(("Rule", action, named(pattern))))


async def kill_all(sim, client, *names):
    for name in names:
        foe = sim.server.spawn(name, client.player.position)
        await client.wait_until(lambda foe=foe: foe in client.entities)
        await client.kill(foe, power=1)
    await trio.sleep(2)


@simulated(world="empty")
async def test_it_loots_its_own_kills_alone(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        await kill_all(sim, bob, "Rabbit")
        await kill_all(sim, alice, "Rat")
        async with playing(alice, kit.Looting()):
            await trio.sleep(15)
        assert (count(sim, "Rat Tail"), count(sim, "Hide")) == (1, 0)


@simulated(world="empty", corpse_time=300)
async def test_it_sells_nothing_that_it_had_before_or_keeps_or_has_worn(sim, tmp_path):
    looting = kit.Looting(profile(tmp_path, SELL, "Tail|Hide|Cap|Mace"), keep="iron mace")
    sim.server.spawn("Shopkeeper", SHOP.at)
    async with sim.connect() as client:
        own = sim.server.give("Alice", "Rat Tail", 5)
        await kill_all(sim, client, "Rat", "Rat", "Drudge Skulker")
        async with playing(client, looting, kit.Stacking(looting)):
            await trio.sleep(30)
            assert sorted(each.stack_size for each in client.carried("Rat Tail")) == [2, 5]
            await client.equip(cap := client.carried("Leather Cap")[0])
            await trio.sleep(2)
            await client.unequip(cap)
        async with playing(client, kit.Selling(SHOP, looting, slots=2)):
            await trio.sleep(30)
        assert [each.guid for each in client.carried("Rat Tail")] == [own]
        assert [count(sim, name) for name in ("Hide", "Leather Cap", "Iron Mace")] == [0, 1, 1]


@simulated(world="empty")
async def test_loot_that_its_owner_added_to_is_not_sold(sim, tmp_path):
    looting = kit.Looting(profile(tmp_path, SELL, "Tail"))
    sim.server.spawn("Shopkeeper", spot(0, 2))
    async with sim.connect() as client:
        await kill_all(sim, client, "Rat")
        async with playing(client, looting):
            await trio.sleep(10)
        [looted], own = client.carried("Rat Tail"), sim.server.give("Alice", "Rat Tail", 5)
        await trio.sleep(1)
        await client.merge(own, looted)
        async with playing(client, kit.Selling(kit.Shop("Shopkeeper"), looting, slots=1)):
            await trio.sleep(10)
        assert count(sim, "Rat Tail") == 6


@simulated(world="empty", corpse_time=300)
async def test_it_salvages_its_loot_and_combines_only_the_bags_that_it_made(sim, tmp_path):
    looting = kit.Looting(profile(tmp_path, SALVAGE, "Mace"))
    async with sim.connect() as client:
        _, first, mace = (sim.server.give("Alice", it) for it in ("Ust", "Iron Mace", "Iron Mace"))
        await trio.sleep(1)
        [bag] = await client.salvage(first)
        await kill_all(sim, client, "Drudge Skulker", "Drudge Skulker")
        async with playing(client, looting, kit.Salvaging(looting)):
            await trio.sleep(30)
        assert [each.guid for each in client.carried("Iron Mace")] == [mace]
        units = {each.guid: each.description.structure for each in client.carried(BAGS)}
        assert units.pop(bag.guid) == bag.description.structure
        assert list(units.values()) == [2 * bag.description.structure]


@simulated(world="empty")
async def test_it_restocks_when_one_thing_is_low_and_then_buys_them_all(sim):
    sim.server.spawn("Shopkeeper", SHOP.at)
    restocking = kit.Restocking(SHOP, {"arrow": 120, "Apple": 4})
    async with sim.connect() as client, playing(client, restocking):
        await trio.sleep(10)
        assert client.distance_to(spot()) < 1
        await client.drop(client.carried("Arrow")[0], 80)
        await trio.sleep(30)
        assert (count(sim, "Arrow"), count(sim, "Apple")) == (120, 4)


@simulated(world="empty")
async def test_a_wasted_trip_is_not_made_again_at_once(sim, caplog):
    sim.server.spawn("Shopkeeper", SHOP.at)
    async with sim.connect() as client, playing(client, kit.Restocking(SHOP, {"Garnet": 1})):
        await trio.sleep(120)
        assert len(sim.server.received("Alice", m.UseItem)) == 1
    assert "It does not sell Garnet" in caplog.text


@simulated(world="academy")
async def test_a_trip_that_ends_at_a_locked_door_is_wasted_too(sim, caplog):
    sim.server.spawn("Shopkeeper", ACADEMY["vault"])
    restocking = kit.Restocking(kit.Shop("Shopkeeper", at=ACADEMY["vault"]), {"Bread": 2})
    async with sim.connect() as client:
        await restocking.chore(client).run()
        assert restocking.chore(client) is None
    assert "Vault Door" in caplog.text


@simulated(world="empty")
async def test_a_lot_that_is_all_turned_down_does_not_hold_up_the_next_sale(sim, tmp_path):
    sim.server.define("Crab", like="Rat", holds={"Town Token": 1})
    sim.server.spawn("Shopkeeper", spot(0, 2))
    looting = kit.Looting(profile(tmp_path, SELL, "Token|Tail"))
    selling = kit.Selling(kit.Shop("Shopkeeper"), looting)
    async with sim.connect() as client:
        for name in "Crab", "Rat":
            await kill_all(sim, client, name)
            async with playing(client, looting, selling):
                await trio.sleep(15)
        assert len(sim.server.received("Alice", m.SellItems)) == 2
        assert (count(sim, "Town Token"), count(sim, "Rat Tail")) == (1, 0)


@simulated(world="empty")
async def test_loot_that_was_worn_while_an_earlier_part_was_at_work_is_not_sold(sim, tmp_path):
    looting = kit.Looting(profile(tmp_path, SELL, "Cap"))
    selling = kit.Selling(kit.Shop("Shopkeeper"), looting, slots=1)
    async with sim.connect() as alice, sim.connect("bob") as bob:
        await kill_all(sim, alice, "Drudge Skulker")
        async with playing(alice, kit.Pausing(10), looting, selling):
            [cap] = await alice.wait_until(lambda: alice.carried("Leather Cap"))
            await bob.tell("Alice", "Try it on")
            await trio.sleep(2)
            await alice.equip(cap)
            await alice.unequip(cap)
            sim.server.spawn("Shopkeeper", spot(0, 2))
            await trio.sleep(20)
        assert count(sim, "Leather Cap") == 1


@simulated(world="empty")
async def test_an_item_that_is_refused_does_not_cost_the_rest_of_the_corpse(sim):
    sim.server.define("Smith", like="Rat", holds={"Hide": 1, "Anvil": 1, "Garnet": 1})
    async with sim.connect() as client:
        await kill_all(sim, client, "Smith")
        async with playing(client, kit.Looting()):
            await trio.sleep(15)
        assert [count(sim, name) for name in ("Hide", "Anvil", "Garnet")] == [1, 0, 1]


@simulated(world="empty")
async def test_loot_leaves_room_to_change_a_wand_for_a_sword(sim, caplog):
    async with sim.connect() as client:
        await kill_all(sim, client, "Drudge Skulker")
        await client.equip(client.carried("Training Wand")[0])
        slots = 102 + 24 + 1  # The side pack itself takes none of them.
        for _ in range(slots - len(client.inventory) - 3):
            sim.server.give("Alice", "Iron Key")
        await trio.sleep(1)
        async with playing(client, kit.Looting()):
            await trio.sleep(15)
        await client.equip(client.carried("Training Sword")[0])
        assert (worn(sim), len(client.inventory)) == ({"Training Sword"}, slots - 2)
    assert "the packs are full" in caplog.text

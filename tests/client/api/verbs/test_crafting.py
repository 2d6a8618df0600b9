import pytest
import trio

from portalspace import ActionRefused, Fate, Notice, PartlyDone, Question, SkillCheckFailed
from portalspace.net import messages as m
from portalspace.testing import simulated
from tests.client.api.verbs.support import assert_agrees, given, meet, mine


def units(bags):
    return sorted((bag.description.material, bag.description.structure) for bag in bags)


@simulated(seeds=2, world="empty", loss=0.05)
async def test_items_become_bags_and_bags_combine(sim):
    async with sim.connect() as bot:
        loot = [await given(sim, bot, name) for name in ("Iron Mace", "Iron Mace", "Gold Ring")]
        with pytest.raises(ActionRefused, match="no Ust"):
            await bot.salvage(*loot)
        await given(sim, bot, "Ust")
        with pytest.raises(ActionRefused, match="Apple has no material") as refused:
            await bot.salvage(*loot, mine(bot, "Apple"))
        assert refused.value.fate is Fate.NOT_SENT

        first, second = await bot.salvage(loot[0]), await bot.salvage(*loot[1:])
        assert (units(first), units(second)) == ([(61, 1)], [(60, 1), (61, 1)])
        assert units(await bot.salvage(*first, *second)) == [(60, 1), (61, 2)]
        assert await bot.salvage() == []
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_bags_that_would_overflow_are_combined_only_on_request(sim):
    async with sim.connect() as bot:
        await given(sim, bot, "Ust")
        (small,) = await bot.salvage(await given(sim, bot, "Iron Mace"))
        full = await given(sim, bot, "Iron Salvage")
        with pytest.raises(ActionRefused, match="would be lost"):
            await bot.salvage(small, full)
        assert units(await bot.salvage(small, full, spill=True)) == [(61, 100)]


@simulated(world="empty")
async def test_what_is_on_offer_is_left_out_of_a_salvage(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        _, mace, ring = [await given(sim, alice, n) for n in ("Ust", "Iron Mace", "Gold Ring")]
        await alice.open_trade((await meet(alice, bob))[1])
        await alice.offer(ring)
        with pytest.raises(PartlyDone, match="Gold Ring") as partly:
            await alice.salvage(mace, ring)
        assert units(partly.value.partial) == [(61, 1)]


@simulated(seeds=2, world="empty", loss=0.05)
async def test_stacking_leaves_one_part_stack_of_each_sort(sim):
    async with sim.connect() as bot:
        for name, amount in (("Hide", 70), ("Hide", 60), ("Hide", 5), ("Apple", 1)):
            await given(sim, bot, name, amount)
        assert await bot.stack() == 2
        assert sorted(each.stack_size for each in bot.carried("Hide")) == [35, 100]
        assert [each.stack_size for each in bot.carried("Apple")] == [4]
        assert await bot.stack() == 0
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_worn_item_runs_low_and_is_recharged(sim):
    async with sim.connect() as bot:
        amulet = await given(sim, bot, "Warding Amulet")
        charge = await given(sim, bot, "Mana Charge")
        assert await bot.item_mana(mine(bot, "Apple")) is None
        assert await bot.recharge(charge) == await bot.recharge(charge, amulet) == 0

        sim.server.set_item_mana(amulet.guid, 25)
        await bot.equip(amulet)
        await bot.wait_for(Notice, lambda line: "low on Mana" in line.text, timeout=10)
        assert await bot.item_mana(amulet) == pytest.approx(0.24)
        assert await bot.recharge(charge) == 76
        assert sim.server.item_mana_of(amulet.guid) == 100
        assert not bot.carried("Mana Charge")


@simulated(world="empty")
async def test_only_drain_lets_an_empty_stone_destroy_an_item(sim):
    async with sim.connect() as bot:
        stone, ring = await given(sim, bot, "Mana Stone"), await given(sim, bot, "Gold Ring")
        with pytest.raises(ActionRefused, match="is empty"):
            await bot.recharge(stone, ring)
        assert not sim.server.received("Alice", m.UseWithTarget)
        assert await bot.drain(stone, ring) == 150
        assert not bot.carried("Gold Ring")
        with pytest.raises(ActionRefused, match="already charged"):
            await bot.drain(stone, await given(sim, bot, "Gold Ring"))


@simulated(seeds=2, world="empty", loss=0.05)
async def test_a_recipe_gives_its_product_and_leaves_the_option_as_it_was(sim):
    async with sim.connect() as bot:
        options, flour = bot.character.options, await given(sim, bot, "Flour", 3)
        await bot.set_combat_mode("melee")
        crafted = await bot.craft(flour, mine(bot, "Apple"))
        assert ([item.name for item in crafted.made], crafted.chance) == (["Apple Pie"], 1)
        sim.server.fail_next_check("Alice")
        crafted = await bot.craft(flour, mine(bot, "Apple"))
        assert (crafted.made, crafted.said) == ((), ("You spoil the Apple Pie.",))
        with pytest.raises(ActionRefused, match="cannot be used on"):
            await bot.craft(flour, await given(sim, bot, "Bread"))
        assert bot.character.options == options
        assert_agrees(sim, bot)


@simulated(world="empty")
async def test_a_yes_by_hand_ends_without_a_second_use_done(sim):
    async with sim.connect() as bot:
        await bot.set_option("use_crafting_chance_of_success_dialog")
        await bot.use_on(await given(sim, bot, "Flour"), mine(bot, "Apple"))
        await bot.confirm(await bot.wait_for(Question), timeout=1)
        assert bot.carried("Apple Pie")


@simulated(world="empty")
async def test_a_cancelled_craft_is_declined_and_the_next_works(sim):
    async with sim.connect() as bot:
        flour = await given(sim, bot, "Flour", 2)
        with trio.move_on_after(0.5):
            await bot.craft(flour, mine(bot, "Apple"))
        await bot.craft(flour, mine(bot, "Apple"))
        assert len(bot.carried("Apple Pie")) == 1


@simulated(world="empty")
async def test_tinkering_improves_an_item_or_destroys_it(sim):
    async with sim.connect() as bot:
        mace = await given(sim, bot, "Iron Mace")
        await bot.tinker(await given(sim, bot, "Iron Salvage"), mace)
        assert (await bot.appraise(mace)).weapon.damage == 15
        bag = await given(sim, bot, "Iron Salvage")
        with pytest.raises(ActionRefused, match="tinker with it"):
            await bot.craft(bag, mace)
        sim.server.fail_next_check("Alice")
        with pytest.raises(SkillCheckFailed):
            await bot.tinker(bag, mace)
        assert not bot.carried("Iron Mace")


@simulated(world="empty", harsh=True)
async def test_tinkering_takes_no_risk_unless_it_is_told_to(sim):
    async with sim.connect() as bot:
        bag, mace = await given(sim, bot, "Iron Salvage"), await given(sim, bot, "Iron Mace")
        with pytest.raises(ActionRefused, match="trained"):
            await bot.tinker(bag, mace)
        sim.server.award("Alice", skill_credits=4)
        await bot.sleep(1)
        await bot.train("weapon_tinkering", price=4)
        for _ in range(2):
            with pytest.raises(ActionRefused, match=r"percent chance.* below 100%"):
                await bot.tinker(bag, mace)
        assert bot.carried("Iron Mace")
        assert bot.carried("Iron Salvage")

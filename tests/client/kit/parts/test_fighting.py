import pytest
import trio

from portalspace import Killed, kit
from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests.client.kit.support import count, playing, worn

ARMOR_SELF, HEAL_SELF, FLAME_BOLT = 24, 6, 27


@pytest.mark.parametrize(
    ("tactics", "held"),
    [
        ({}, {"Training Sword"}),
        ({"weapon": "training bow"}, {"Training Bow", "Arrow"}),
        ({"spell": FLAME_BOLT}, {"Training Wand"}),
    ],
)
@simulated(world="empty")
async def test_it_hunts_its_prey_and_nothing_else(sim, tactics, held):
    cow, _ = sim.server.spawn("Cow", spot(0, 3)), sim.server.spawn("Rat", spot(0, 9))
    hunting = kit.Hunting(kit.Tactics(**tactics), prey="RAT")
    async with sim.connect() as client, playing(client, hunting):
        assert "Rat" in (await client.wait_for(Killed, timeout=90)).text
        await trio.sleep(10)
        assert (worn(sim), sim.server.health_of(cow)) == (held, 40)


@simulated(world="empty")
async def test_it_fights_back_with_the_sword_and_shield_that_a_buff_made_it_put_away(sim):
    async with sim.connect() as client:
        shield = sim.server.give("Alice", "Kite Shield")
        await trio.sleep(1)
        await client.equip(shield)
        rat = sim.server.spawn("Rat", spot(0, 2))
        async with playing(client, kit.Defending(), kit.Buffing(ARMOR_SELF)):
            await trio.sleep(15)
            assert worn(sim) == {"Training Wand"}
            sim.server.spawn("Drudge Skulker", spot(0, 4))
            await client.wait_for(Killed, timeout=90)
            assert worn(sim) == {"Training Sword", "Kite Shield"}
            assert sim.server.health_of(rat) == 12


@simulated(world="empty", enchantment_time=100)
async def test_a_buff_is_renewed_before_it_ends_and_an_unknown_spell_holds_up_nothing(sim):
    async with sim.connect() as client, playing(client, kit.Buffing([9, ARMOR_SELF], early=20)):
        await trio.sleep(20)
        for _ in range(20):
            assert [each.spell for each in client.character.enchantments][:1] == [ARMOR_SELF]
            await trio.sleep(10)
        assert len(sim.server.received("Alice", m.MagicCastTargetedSpell)) in (3, 4)


@simulated(world="empty")
async def test_healing_falls_back_on_a_spell(sim):
    async with sim.connect() as client:
        sim.server.hurt("Alice", client.character.health.current - 5)
        async with playing(client, kit.Healing(below=0.8, items="Elixir", spells=HEAL_SELF)):
            await client.wait_until(lambda: client.character.health.fraction < 0.5)
            await client.wait_until(lambda: client.character.health.fraction >= 0.8, timeout=20)
        assert sim.server.received("Alice", m.MagicCastTargetedSpell)


@simulated(world="empty")
async def test_it_rests_before_it_hunts(sim):
    async with sim.connect() as client:
        sim.server.hurt("Alice", client.character.health.current - 5)
        sim.server.spawn("Rat")
        await trio.sleep(1)
        async with playing(client, kit.Resting(until=0.5), kit.Hunting()) as begun:
            await client.wait_until(lambda: client.character.combat_mode == "melee")
            assert (begun[0], client.character.health.fraction >= 0.5) == ("resting", True)


@simulated(world="empty")
async def test_a_worn_item_is_recharged_and_an_empty_stone_destroys_nothing(sim):
    async with sim.connect() as client:
        amulet = sim.server.give("Alice", "Warding Amulet")
        sim.server.give("Alice", "Mana Stone")
        sim.server.give("Alice", "Mana Charge")
        await trio.sleep(1)
        await client.equip(amulet)
        async with playing(client, kit.Recharging(every=10)):
            await trio.sleep(15)
            assert count(sim, "Mana Charge") == 1
            sim.server.set_item_mana(amulet, 10)
            await trio.sleep(15)
        assert sim.server.item_mana_of(amulet) > 90
        assert (count(sim, "Mana Charge"), count(sim, "Mana Stone")) == (0, 1)

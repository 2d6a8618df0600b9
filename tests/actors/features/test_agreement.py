"""The state agrees with the server's after ACE's rarer messages and silent changes."""

import pytest

from portalspace import ActionRefused
from portalspace.net import messages as m
from portalspace.net.names import Attribute, CharacterOption
from portalspace.net.names import EnchantmentType as Does
from portalspace.testing import simulated
from tests.actors.character.support import enchantment


async def hear(sim, bot, *messages):
    for message in messages:
        sim.server.send("Alice", message)
        await bot.sleep(1)


@simulated(world="empty")
async def test_a_second_description_leaves_nothing_to_unpack(sim):
    async with sim.connect() as bot:
        await hear(sim, bot, sim.server.sheet_of("Alice"))
        assert not bot.character.unpacking


@simulated(world="empty")
async def test_a_pack_that_is_handed_back_is_no_open_container(sim):
    async with sim.connect() as bot:
        pack = sim.server.spawn("Pack")
        await bot.sleep(1)
        taken = m.PickupEvent(guid=pack, position_seq=9)
        given = m.ViewContents(pack), m.ItemServerSaysContainId(pack, bot.player.guid)
        await hear(sim, bot, taken, *given)
        assert pack in [each.guid for each in bot.inventory]
        assert bot.character.open_container is None


@simulated(world="empty")
async def test_vitae_is_dispelled_under_another_layer_than_it_came_in(sim):
    async with sim.connect() as bot:
        await hear(sim, bot, enchantment(666, Does.VITAE | Does.MULTIPLICATIVE, 0, 0.95, layer=0))
        assert bot.character.vitae == 0.95
        await hear(sim, bot, m.MagicDispelMultipleEnchantments((m.LayeredSpell(666, 1),)))
        assert bot.character.vitae == 1


@pytest.mark.parametrize("purge", [m.MagicPurgeEnchantments(), m.MagicPurgeBadEnchantments()])
@simulated(world="empty")
async def test_death_spares_a_spell_that_an_item_casts_too(sim, purge):
    def strength(**fields):
        return enchantment(2, Does.ATTRIBUTE, Attribute.STRENGTH, 10, **fields)

    async with sim.connect() as bot:
        worn, cast = strength(layer=1), strength(layer=2, duration=1800.0)
        await hear(sim, bot, worn, cast, purge, m.MagicDispelEnchantment(2, 1))
        assert [each.layer for each in bot.character.enchantments] == [2]


@simulated(world="empty")
async def test_options_that_are_set_all_at_once_are_followed(sim):
    first, second = CharacterOption.LISTEN_TO_ALLEGIANCE_CHAT, CharacterOption.LISTEN_TO_LFG_CHAT
    async with sim.connect() as bot:
        await bot.send(m.SetCharacterOptions(m.Options(options2=second.mask)))
        assert bot.character.options == {"listen_to_lfg_chat"}
        await bot.send(m.SetCharacterOptions(m.Options(options1=first.mask)))
        assert bot.character.options == {"listen_to_allegiance_chat", "listen_to_lfg_chat"}


@simulated(world="empty")
async def test_friends_that_are_removed_all_at_once_are_forgotten(sim):
    async with sim.connect() as bot, sim.connect("bob"):
        await bot.add_friend("Bob")
        await bot.send(m.RemoveAllFriends())
        assert not bot.character.friends


@simulated(world="empty")
async def test_a_refused_offer_withdraws_the_acceptances(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob:
        sim.server.define("Keepsake", "Apple", attuned=True)
        keepsake = sim.server.give("Alice", "Keepsake")
        await alice.open_trade(await alice.wait_until(lambda: alice.nearest("Bob")))
        await bob.send(m.AcceptTradeRequest())
        await alice.wait_until(lambda: alice.character.trade.partner_accepted)
        with pytest.raises(ActionRefused):
            await alice.offer(keepsake)
        assert not alice.character.trade.partner_accepted

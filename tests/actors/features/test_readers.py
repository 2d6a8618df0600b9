"""Each route's messages as events and state."""

from random import Random

import attrs
import pytest

from portalspace.actors.events.entities import Removed
from portalspace.actors.features.allegiance.events import AllegianceChanged
from portalspace.actors.features.appraisal.readers import APPRAISALS_KEPT
from portalspace.actors.features.chat.events import Chat, Notice, Tell
from portalspace.actors.features.combat.events import (
    AttackEvaded,
    AttackMissed,
    CombatModeChanged,
    DamageDealt,
    DamageTaken,
    Died,
    HealthReported,
    Killed,
    PlayerDied,
)
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.containers.events import ContainerClosed, ContainerOpened
from portalspace.actors.features.friends.events import FriendChanged
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.inventory.events import GiftReceived, ItemLost, ItemReceived
from portalspace.actors.features.properties.events import PropertyChanged
from portalspace.actors.features.trade.events import TradeChanged
from portalspace.actors.features.trade.state import Trade
from portalspace.actors.features.travel.events import EnvironmentChanged
from portalspace.actors.property_names import property_name
from portalspace.actors.session.routes import declared_routes
from portalspace.actors.snapshot import Phase
from portalspace.net import messages as m
from portalspace.net.names import Channel, ErrorCode, ItemType, PropertyInt
from tests.actors.character.support import (
    APPLE,
    BOB,
    CORPSE,
    DESCRIPTION,
    GEM,
    ME,
    PACK,
    RAT,
    SHOP,
    TABLES,
    Play,
    bob,
    corpse,
    item,
    own,
    rat,
)
from tests.net.messages.samples import sample

FIZZLE = ErrorCode.YOUR_SPELL_FIZZLED


@pytest.mark.parametrize(
    ("message", "event"),
    [
        (m.HearSpeech("hi", "Bob", BOB), Chat("hi", "Bob", BOB)),
        (m.HearSpeech("Zojak", "Me", ME, 17), Chat("Zojak", "Me", ME, "spell", own=True)),
        (m.HearRangedSpeech("hi", "Bob", BOB, 9.0), Chat("hi", "Bob", BOB)),
        (m.SoulEmote(BOB, "Bob", "waves"), Chat("waves", "Bob", BOB, "emote")),
        (m.Tell("psst", "Bob", BOB, ME), Tell("psst", "Bob", BOB)),
        (m.ChannelBroadcast(Channel.FELLOW, "Bob", "go"), Chat("go", "Bob", 0, "fellow")),
        (m.ChannelBroadcast(Channel.PATRON, "", "go"), Chat("go", "Me", 0, "patron", own=True)),
        (
            m.TurbineChat(room=3, sender="Bob", text="wts", sender_guid=BOB, chat_type=3),
            Chat("wts", "Bob", BOB, "trade"),
        ),
        (m.SystemChat("Welcome", 20), Notice("Welcome", "world_broadcast")),
        (m.CommunicationTransientString("No"), Notice("No", "transient")),
        (m.WeenieError(0x51D), Notice("Turbine chat is enabled.", "status", 0x51D)),
        (m.PopupString("Read me"), Notice("Read me", "popup")),
        (m.WeenieError(FIZZLE), Notice("The spell fizzled.", "error", FIZZLE)),
        (
            m.AttackerNotification("Rat", 3, 0.5, 6),
            DamageDealt("Rat", 6, "slash|pierce", False),
        ),
        (
            m.DefenderNotification("Rat", 16, 0.1, 2, 0, True),
            DamageTaken("Rat", 2, "fire", True),
        ),
        (m.EvasionAttackerNotification("Rat"), AttackMissed("Rat")),
        (m.EvasionDefenderNotification("Rat"), AttackEvaded("Rat")),
        (m.UpdateHealth(RAT, 0.5), HealthReported(RAT, 0.5)),
        (m.KillerNotification("Splat"), Killed("Splat")),
        (m.VictimNotification("Ouch"), Died("Ouch")),
        (m.PlayerKilled("Alas", BOB, RAT), PlayerDied("Alas", BOB, RAT)),
        (m.AdminEnvirons(1), EnvironmentChanged("red fog", 1)),
        (m.AdminEnvirons(0x66), EnvironmentChanged("sound", 0x66)),
        (own(PropertyInt.LEVEL, 8), PropertyChanged(ME, "level", 8)),
        (
            m.PublicUpdatePropertyBool(guid=APPLE, key=9001, value=True),
            PropertyChanged(APPLE, "bool_9001", True),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_message_is_one_event(message, event):
    assert Play().news(message) == [event]


def test_a_name_shared_by_two_tables_stays_with_the_one_in_use():
    assert property_name(("int64", 1)) == "total_experience"
    assert property_name(("int", PropertyInt.TOTAL_EXPERIENCE)) == "total_experience_int"


def test_combat_mode_is_announced_once():
    play = Play()
    play.hear(own(PropertyInt.COMBAT_MODE, 8), own(PropertyInt.COMBAT_MODE, 8))
    assert play.events(CombatModeChanged) == [CombatModeChanged(CombatMode.MAGIC)]


def test_the_dead_are_known_until_they_go_or_rise():
    def motion(guid, stamp, command):
        state = m.MotionState(forward_command=command)
        moving = m.InterpretedMotion(state=state)
        return m.UpdateMotion(
            guid=guid, movement_seq=stamp, server_control_seq=stamp, motion=moving
        )

    play = Play(rat(), bob(), corpse())
    play.hear(motion(RAT, 1, 0x11), motion(BOB, 1, 0x11), motion(CORPSE, 1, 0x11))
    assert play.state.fallen == {RAT, BOB}
    play.hear(motion(RAT, 2, 3), motion(BOB, 2, 3))
    assert play.state.fallen == {RAT}
    play.hear(m.DeleteObject(RAT))
    assert play.state.fallen == set()


def test_appraisals_are_named_bounded_and_dropped_with_their_object():
    play = Play()
    play.hear(m.IdentifyObjectResponse(guid=APPLE, ints={19: 5}, spells=(7, 0x8000_0009)))
    seen = play.state.appraisals[APPLE]
    assert (dict(seen.properties), seen.spells, seen.enchantments) == ({"value": 5}, (7,), (9,))
    play.hear(m.InventoryRemoveObject(APPLE))
    assert not play.state.appraisals
    play.hear(*(m.IdentifyObjectResponse(guid=guid) for guid in range(APPRAISALS_KEPT + 1)))
    assert (len(play.state.appraisals), min(play.state.appraisals)) == (APPRAISALS_KEPT, 1)


def test_a_question_is_open_until_it_is_withdrawn():
    play = Play()
    (question,) = play.news(m.ConfirmationRequest(4, 9, "Bob"))
    assert (question.kind, question.text, play.state.questions) == (
        "fellowship",
        "Bob",
        (question,),
    )
    play.hear(m.ConfirmationDone(4, 9))
    assert play.state.questions == ()


def moves(play):
    found = play.events(ItemReceived, ItemLost)
    return [(type(event).__name__, event.item.guid) for event in found]


def test_what_is_held_at_login_or_merely_put_on_is_not_received():
    play = Play()
    assert not [event for event in play.at_login if isinstance(event, ItemReceived)]
    play.hear(m.PublicUpdateInstanceID(guid=APPLE, key=2, value=0), m.WieldItem(APPLE, 1))
    assert moves(play) == []


def test_unpacking_lasts_until_the_side_packs_are_filled_too():
    play = Play()
    assert not play.state.unpacking
    play.hear(attrs.evolve(DESCRIPTION, inventory=(m.ContainedItem(PACK),)))
    play.hear(m.ViewContents(PACK, (m.ContainedItem(GEM),)), item(PACK, "Pack"))
    assert play.state.unpacking
    play.hear(item(GEM, "Gem", PACK))
    assert not play.state.unpacking


def test_a_pack_comes_and_goes_with_its_contents():
    play = Play()
    play.hear(item(PACK, "Pack", item_capacity=24), m.ViewContents(PACK, (m.ContainedItem(GEM),)))
    play.hear(item(GEM, "Gem", PACK), m.ItemServerSaysMoveItem(PACK), m.DeleteObject(GEM))
    assert moves(play) == [("ItemReceived", PACK), ("ItemLost", PACK)]
    assert play.state.open_container is None


def test_an_item_is_lost_before_it_is_removed():
    play = Play()
    play.hear(m.InventoryRemoveObject(APPLE))
    assert [type(event) for event in play.host.events] == [ItemLost, Removed]


@pytest.mark.parametrize("object_first", [True, False])
def test_a_gift_names_its_giver_and_is_not_taken_for_its_like(object_first):
    play = Play(
        bob(), m.ItemServerSaysContainId(PACK, ME), item(PACK, "Ruby", plural_name="Rubies")
    )
    words = [m.ItemServerSaysContainId(GEM, ME), m.SystemChat("Bob gives you 2 Rubies.")]
    words.insert(0 if object_first else 2, item(GEM, "Ruby", plural_name="Rubies"))
    for message in words:
        play.hear(message)
        play.wait(10)
    (gift,) = play.events(GiftReceived)
    assert (gift.item.guid, gift.giver, gift.giver_guid) == (GEM, "Bob", BOB)


@pytest.mark.parametrize(
    "line",
    [m.HearSpeech("Bob gives you Ruby.", "Bob", BOB), m.SystemChat("Bob gives you a long look.")],
)
def test_words_alone_make_no_gift(line):
    play = Play(bob(), m.ItemServerSaysContainId(GEM, ME), item(GEM, "Ruby"))
    assert GiftReceived not in map(type, play.news(line))


def test_a_container_is_closed_by_the_next_one_or_by_vanishing():
    play = Play(corpse(), corpse(GEM))
    assert play.news(m.ViewContents(CORPSE), m.ViewContents(GEM), m.DeleteObject(GEM)) == [
        ContainerOpened(CORPSE, ()),
        ContainerClosed(CORPSE),
        ContainerOpened(GEM, ()),
        ContainerClosed(GEM),
    ]


def test_prices_are_rounded_as_ace_rounds_them():
    def ware(value, item_type=0, **stock):
        weenie = m.WeenieDesc(name="Ware", value=value, item_type=item_type)
        return m.VendorItem(guid=1, weenie=weenie, **stock)

    wares = ware(10), ware(3, amount=2), ware(0), ware(100, ItemType.PROMISSORY_NOTE)
    (opened,) = Play().news(m.ApproachVendor(vendor_guid=SHOP, sell_rate=1.7, items=wares))
    assert [(each.price, each.stock) for each in opened.vendor.wares] == [
        (17, None),
        (6, 2),
        (1, None),
        (115, None),
    ]


@pytest.mark.parametrize("opening", [m.RegisterTrade(ME, BOB), m.RegisterTrade(BOB, BOB)])
def test_a_new_offer_withdraws_both_acceptances(opening):
    play = Play()
    play.hear(opening, m.AddToTrade(APPLE, 1), m.AcceptTrade(BOB), m.AcceptTrade(ME))
    assert play.state.trade == Trade(BOB, (APPLE,), (), True, True)
    assert play.news(m.AddToTrade(GEM, 2), m.ClearTradeAcceptance(), m.CloseTrade()) == [
        TradeChanged(Trade(BOB, (APPLE,), (GEM,))),
        TradeChanged(Trade(BOB)),
        TradeChanged(None),
    ]


def test_friends_come_go_and_log_in():
    play = Play()
    away, back = m.Friend(guid=BOB, name="Bob"), m.Friend(guid=BOB, name="Bob", online=True)
    assert play.news(m.FriendsListUpdate((away,)), m.FriendsListUpdate((back,), 4)) == [
        FriendChanged(Person(BOB, "Bob", True))
    ]
    assert play.state.friends[BOB].online
    assert play.news(m.FriendsListUpdate((back,), 2))[0].removed
    assert not play.state.friends


def test_the_fellowship_follows_its_members():
    play = Play()
    me = m.Fellow(guid=ME, name="Me")
    changes = play.news(
        m.FellowshipFullUpdate(name="Band", leader_guid=ME, fellows=(me,)),
        m.FellowshipUpdateFellow(m.Fellow(guid=BOB, name="Bob")),
        m.FellowshipDismiss(BOB),
        m.FellowshipQuit(ME),
    )
    members = [each.fellowship and set(each.fellowship.members) for each in changes]
    assert members == [{ME}, {ME, BOB}, {ME}, None]


def test_the_allegiance_is_seen_from_the_character():
    def node(patron, guid, name):
        return m.AllegianceNode(patron, m.AllegianceMember(guid=guid, name=name))

    nodes = node(0, 1, "Queen"), node(1, BOB, "Bob"), node(BOB, ME, "Me"), node(ME, 4, "Page")
    play = Play()
    play.hear(m.AllegianceUpdate(2, m.AllegianceProfile(nodes=nodes), player_guid=ME))
    play.hear(m.AllegianceLoginNotification(BOB, True))
    known = play.state.allegiance
    assert (known.monarch.name, known.patron) == ("Queen", Person(BOB, "Bob", True))
    assert (known.rank, known.vassals) == (2, (Person(4, "Page", False),))
    assert play.news(m.AllegianceUpdate()) == [AllegianceChanged(None)]


@pytest.mark.parametrize("seed", range(4))
def test_no_message_in_any_order_breaks_the_state(seed):
    random, play = Random(seed), Play(bob(), tables=TABLES)
    kinds = [
        kind for each in declared_routes() if each.name != "entities" for kind in each.kinds
    ] * 3
    random.shuffle(kinds)
    play.hear(*(sample(kind, random) for kind in kinds))
    assert play.host.snapshot.session.phase is Phase.IN_WORLD
    assert all(stat.current >= 1 for stat in play.state.attributes.values())
    assert all(skill.current is None or skill.current >= 0 for skill in play.state.skills.values())

"""Answers that ACE gives and the sandbox does not, in the order in which they leave ACE.

Within one tick its interface messages leave before those about objects.
"""

import pytest

from portalspace.actors.character.context import GRACE
from portalspace.actors.errors import ActionRefused, OutOfRange, SpellResisted, TargetGone
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.actors.features.chat.actions import Command, Emote, Say, SayOn, SendTell
from portalspace.actors.features.combat.actions import Attack, Kill, SetCombatMode
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.actors.features.containers.actions import Loot, Open
from portalspace.actors.features.crafting.actions import ConfirmCraft
from portalspace.actors.features.fellowship.actions import Recruit
from portalspace.actors.features.inventory.actions import Drop, Equip, Give, MoveItem
from portalspace.actors.features.magic.actions import Cast
from portalspace.actors.features.trade.actions import AcceptTrade, OpenTrade
from portalspace.actors.features.travel.actions import Recall
from portalspace.actors.features.using.actions import Confirm, Use
from portalspace.actors.features.using.state import Reaction
from portalspace.actors.features.vendors.actions import Buy
from portalspace.net import messages as m
from portalspace.net.names import (
    AttackHeight,
    EquipMask,
    ErrorCode,
    ItemType,
    ObjectFlag,
    PropertyInt,
    TextErrorCode,
)
from tests.actors.character.support import (
    APPLE,
    BOB,
    CORPSE,
    DOOR,
    FLAME_BOLT,
    GEM,
    ME,
    PACK,
    RAT,
    RING,
    SHOP,
    STRENGTH_SELF,
    TABLES,
    WAND,
    Play,
    at,
    bob,
    corpse,
    creature,
    door,
    item,
    own,
    rat,
    thing,
)
from tests.actors.directory.support import position

BUSY = ErrorCode.YOURE_TOO_BUSY
GAG = m.CommunicationTransientString("You are unable to talk because you have been gagged.")
LAST = m.AttackDone(ErrorCode.ACTION_CANCELLED)
HIT = m.AttackerNotification("Rat", 1, 0.5, 6)


def mode(code):
    return own(PropertyInt.COMBAT_MODE, code)


def worn(guid, name, location, **weenie):
    return thing(guid, name, wielder_guid=ME, wielded_location=location, **weenie)


@pytest.mark.parametrize(
    ("action", "answers", "words"),
    [
        (Say("café"), (), "ASCII"),
        (Say("@die"), (), "for a command"),
        (Say("  "), (), "nothing to say"),
        (Say("hi"), ([GAG],), "gagged"),
        (Emote("waves"), ([GAG],), "gagged"),
        (SayOn("hi", "society"), (), "no society channel"),
        (SayOn("hi", "admin"), (), "did not pass the line on"),
        (
            SendTell("hi", "Bob"),
            (
                [
                    [
                        m.SystemChat('You tell Bob, "hi"', 4),
                        m.WeenieErrorWithString(
                            TextErrorCode.MESSAGE_BLOCKED_X, "Bob has you squelched."
                        ),
                    ]
                ]
            ),
            "squelched",
        ),
        (Recall(), ([m.SystemChat("Your spirit has not been attuned.")],), "not been attuned"),
        (
            Recall(),
            (
                [m.SystemChat("Me is recalling.", 23)],
                m.WeenieError(ErrorCode.YOU_HAVE_MOVED_TOO_FAR),
            ),
            "moved too far",
        ),
        (Cast(99, None), (), "not in the character's spell book"),
    ],
)
def test_a_refusal_has_its_reason(action, answers, words):
    with pytest.raises(ActionRefused, match=words):
        Play().do(action, *answers)


def test_a_tell_to_someone_away_is_still_sent():
    away = m.WeenieErrorWithString(TextErrorCode.AFK, "Bob is away")
    assert Play().do(SendTell("hi", "Bob"), [m.SystemChat("You tell Bob", 4), away]) is None


@pytest.mark.parametrize("invitation", [Recruit(BOB), OpenTrade(BOB)], ids=str)
def test_an_invitation_that_is_refused_in_mere_words_has_failed(invitation):
    play = Play(bob())
    play.hear(m.FellowshipFullUpdate(name="Band", leader_guid=ME))
    with pytest.raises(ActionRefused, match="Olthoi"):
        play.do(invitation, [m.SystemChat("An Olthoi wants no trade or fellowship.")])


def test_other_words_do_not_refuse_an_invitation():
    play = Play(bob())
    request = play.start(OpenTrade(BOB))
    play.answer([m.SystemChat("You slay the Olthoi Worker.")])
    play.hear(m.RegisterTrade(initiator_guid=ME, partner_guid=BOB))
    assert play.result(request) is None


def test_a_command_never_shows_its_text():
    assert "secret" not in f"{Command('passwd secret')!r} {Command('passwd secret')}"


def test_the_dead_do_nothing():
    play = Play(m.PrivateUpdateAttribute2ndLevel(key=2, value=0))
    with pytest.raises(ActionRefused, match="dead"):
        play.do(Use(play.target(APPLE)))


def test_a_walk_that_the_server_gives_up_is_no_use():
    play = Play(door(east=3))
    request = play.start(Use(play.target(DOOR)))
    chase = m.MoveToObject(target_guid=DOOR, cell=at(3).cell, origin=at(3).origin)
    play.hear(m.UpdateMotion(guid=ME, movement_seq=1, server_control_seq=1, motion=chase))
    play.answer(position(DOOR, at(40), 1, teleport=1), m.UseDone())
    with pytest.raises(ActionRefused, match="did not reach Door"):
        play.result(request)


def test_an_object_that_the_server_lacks_cannot_be_appraised():
    play = Play()
    with pytest.raises(ActionRefused, match="cannot find Apple"):
        play.do(Appraise(play.target(APPLE)), m.IdentifyObjectResponse(guid=APPLE, success=False))


def test_a_yes_to_crafting_waits_for_the_craft():
    play = Play(m.ConfirmationRequest(5, 1, "You have a 50% chance."))
    (question,) = play.state.questions
    request = play.start(ConfirmCraft(question))
    assert play.state.questions  # ACE is busy for a moment after it has asked.
    play.wait(0.2)
    play.answer()
    assert (play.outcome(request), play.state.questions) == (None, ())
    play.hear(m.SystemChat("You make a pie.", 24))  # ACE sends no second UseDone.
    assert play.result(request) is None
    with pytest.raises(ActionRefused, match="no longer open"):
        play.do(Confirm(question, True))


def test_being_busy_just_after_a_pick_up_is_waited_out():
    play = Play(thing(GEM, "Gem", at(1)), door())
    play.do(MoveItem(play.target(GEM), None), m.ItemServerSaysContainId(GEM, ME))
    request = play.start(Use(play.target(DOOR)))
    play.hear(m.UseDone(BUSY))
    play.wait(GRACE)
    play.hear(m.UseDone())
    assert (play.result(request), len(play.sent_of(m.UseItem))) == (Reaction(), 2)
    with pytest.raises(ActionRefused, match="busy"):
        play.do(Use(play.target(DOOR)), m.UseDone(BUSY))


@pytest.mark.parametrize(
    ("amount", "answer", "landing"),
    [
        (None, m.ItemServerSaysMoveItem(APPLE), position(APPLE, at(1), 1)),
        (2, m.SetStackSize(guid=APPLE, stack_size=1), thing(GEM, "Apple", at(1), wcid=258)),
    ],
)
def test_a_drop_is_over_when_the_item_lies_on_the_ground(amount, answer, landing):
    play = Play()
    request = play.start(Drop(play.target(APPLE), amount))
    play.hear(answer)
    assert play.outcome(request) is None
    play.hear(landing)
    assert play.result(request) is None


def test_a_full_main_pack_spills_into_a_side_pack():
    pack = item(PACK, "Pack", item_type=0x200, item_capacity=24)
    play = Play(pack, thing(GEM, "Gem", at(1)), capacity=1)
    play.start(MoveItem(play.target(GEM), None))
    assert play.sent == [m.PutItemInContainer(GEM, PACK)]


def test_a_gift_that_comes_back_was_not_given():
    play = Play(bob())
    with pytest.raises(ActionRefused, match="Bob cannot carry"):
        play.do(
            Give(play.target(APPLE), play.target(BOB), None),
            m.InventoryRemoveObject(APPLE),
            m.WeenieErrorWithString(TextErrorCode.X_CANNOT_CARRY_ANYMORE, "Bob"),
            m.InventoryServerSaveFailed(APPLE),
        )


def test_weapons_are_changed_in_peace_mode():
    sword = worn(GEM, "Sword", EquipMask.MELEE_WEAPON)
    play = Play(sword, item(WAND, "Wand", valid_locations=EquipMask.HELD), mode(2))
    answers = mode(1), m.ItemServerSaysContainId(GEM, ME), m.WieldItem(WAND, EquipMask.HELD)
    play.do(Equip(play.target(WAND), None), *answers)
    assert play.sent == [
        m.ChangeCombatMode(1),
        m.PutItemInContainer(GEM, ME),
        m.GetAndWieldItem(WAND, EquipMask.HELD),
    ]


def test_a_second_ring_goes_on_the_free_hand():
    left, right = EquipMask.FINGER_WEAR_LEFT, EquipMask.FINGER_WEAR_RIGHT
    play = Play(worn(WAND, "Ring", left), item(GEM, "Ring", valid_locations=left | right))
    play.start(Equip(play.target(GEM), None))
    assert play.sent == [m.GetAndWieldItem(GEM, right)]


@pytest.mark.parametrize(
    ("layers", "first"), [(0x8, m.PutItemInContainer), (0x2, m.GetAndWieldItem)]
)
def test_clothes_make_way_only_within_a_layer(layers, first):
    new = item(GEM, "Clothes", valid_locations=0x6, clothing_priority=layers)
    play = Play(worn(WAND, "Shirt", 0x6, clothing_priority=0x8), new)
    play.start(Equip(play.target(GEM), None))
    assert [type(message) for message in play.sent] == [first]


LOOTING = (
    m.ViewContents(CORPSE, (m.ContainedItem(GEM),)),
    m.UseDone(),
    item(GEM, "Gem", CORPSE),
    m.ItemServerSaysContainId(GEM, ME),
    m.CloseGroundContainer(CORPSE),
)


def test_opening_waits_for_the_contents_and_does_not_toggle():
    play = Play(corpse())
    for answers in (LOOTING[:3], ()):
        found = play.do(Open(play.target(CORPSE)), *answers)
        assert [each.guid for each in found] == [GEM]
    assert len(play.sent_of(m.UseItem)) == 1


def test_contents_held_up_by_a_lost_packet_are_waited_for():
    play = Play(corpse())
    request = play.start(Open(play.target(CORPSE)))
    play.hear(*LOOTING[:2])
    play.wait(5 * GRACE)
    play.answer(LOOTING[2])
    assert [each.guid for each in play.result(request)] == [GEM]


def test_silence_is_a_refusal_once_a_later_ping_is_answered():
    play = Play(corpse())
    request = play.start(Open(play.target(CORPSE)))
    play.hear(m.UseDone())
    play.wait(GRACE)
    play.answer()
    with pytest.raises(ActionRefused, match="Corpse did not open"):
        play.result(request)


@pytest.mark.parametrize("step", range(len(LOOTING)))
def test_a_corpse_that_vanishes_at_any_step_ends_the_wait_and_the_next_opens(step):
    play = Play(corpse(), corpse(PACK))
    request = play.start(Loot(play.target(CORPSE), (GEM,)))
    play.hear(*LOOTING[:step], m.DeleteObject(CORPSE))
    outcome = play.outcome(request)
    if step == 4:
        assert [each.guid for each in outcome.result] == [GEM]
    else:
        assert isinstance(outcome.error, TargetGone)
    owed = {0: [m.UseDone()], 1: [m.UseDone()], 3: [m.InventoryServerSaveFailed(GEM)]}
    play.hear(*owed.get(step, ()))
    assert play.do(Open(play.target(PACK)), m.ViewContents(PACK), m.UseDone()) == []


def test_a_purchase_waits_for_the_stock_and_then_for_the_goods():
    play = Play(creature(SHOP, "Shop", ObjectFlag.VENDOR))
    stock = m.VendorItem(guid=7, weenie=m.WeenieDesc(name="Gem", wcid=9, value=5))
    shop = m.ApproachVendor(vendor_guid=SHOP, items=(stock,))
    bought = play.do(
        Buy(play.target(SHOP), " gem", 2),
        *(m.UseDone(), shop),
        [m.ItemServerSaysContainId(GEM, ME), m.ItemServerSaysContainId(WAND, ME), m.UseDone()],
        *(item(GEM, "Gem", wcid=9), item(WAND, "Gem", wcid=9)),
    )
    assert [each.guid for each in bought] == [GEM, WAND]


def test_an_offer_that_the_bot_has_not_seen_is_never_accepted():
    play = Play(m.RegisterTrade(ME, BOB), m.AddToTrade(GEM, 2))
    with pytest.raises(ActionRefused, match="changed the offer"):
        play.do(AcceptTrade((WAND,)))
    assert play.sent == []


def attack(play, to_the_death=False):
    return (Kill if to_the_death else Attack)(RAT, 0.5, AttackHeight.LOW)


def test_one_attack_is_called_off_during_its_blow():
    play = Play(rat(), mode(2))
    request = play.start(attack(play))
    play.hear(HIT)
    assert (play.sent[-1], play.outcome(request)) == (m.CancelAttack(), None)
    play.hear(LAST)
    assert play.result(request) == AttackResult(hits=1, damage=6)


def test_a_kill_lets_the_server_repeat_and_asks_again_when_it_stops():
    play = Play(rat(), mode(2))
    result = play.do(
        attack(play, to_the_death=True),
        *(HIT, m.AttackDone(), m.EvasionAttackerNotification("Rat"), LAST),
        *(m.KillerNotification("Splat"), m.UpdateHealth(RAT, 0), m.DeleteObject(RAT), LAST),
    )
    assert result == AttackResult(hits=2, misses=1, damage=6, killed=True)
    bout = [m.TargetedMeleeAttack(RAT, AttackHeight.LOW, 0.5), m.CancelAttack()]
    assert play.sent_of(m.TargetedMeleeAttack, m.CancelAttack) == 2 * bout


def test_a_foe_that_another_kills_is_gone():
    play = Play(rat(), mode(2))
    with pytest.raises(TargetGone):
        play.do(attack(play, True), m.UpdateHealth(RAT, 0), m.DeleteObject(RAT), LAST)


def test_an_attack_without_a_blow_was_refused():
    play = Play(rat(), mode(2))
    with pytest.raises(ActionRefused, match="cannot attack"):
        play.do(attack(play, True), m.CommunicationTransientString("You cannot attack Rat"), LAST)


def test_a_cancelled_fight_is_called_off():
    play = Play(rat(), mode(2))
    play.cancel(play.start(attack(play, True)))
    play.hear(LAST)
    assert (play.sent[-1], len(play.character.actions)) == (m.CancelAttack(), 0)


@pytest.mark.parametrize(
    ("landing", "result"), [((HIT,), AttackResult(hits=1, damage=6)), ((), AttackResult(misses=1))]
)
def test_a_shot_is_over_when_the_arrow_lands(landing, result):
    play = Play(rat(), worn(WAND, "Darts", EquipMask.MISSILE_WEAPON), mode(4))
    request = play.start(attack(play))
    dart = m.CreateObject(
        guid=GEM,
        physics=m.PhysicsDesc(state=0x40, position=at(1)),
        weenie=m.WeenieDesc(name="Dart"),
    )
    play.hear(m.SetStackSize(guid=WAND, stack_size=9), dart, LAST, *landing)
    play.wait(5)
    play.answer()
    assert play.result(request) == result


def test_a_bow_without_arrows_is_not_raised():
    play = Play(rat(), worn(WAND, "Bow", EquipMask.MISSILE_WEAPON, ammo_type=1))
    with pytest.raises(ActionRefused, match="No ammunition is equipped for Bow"):
        play.do(attack(play))
    assert play.sent == []


def test_a_mode_that_the_server_set_by_itself_is_not_a_refusal():
    assert Play().do(SetCombatMode(CombatMode.MAGIC), mode(1), mode(8)) is None


def test_the_tables_choose_how_a_spell_is_aimed():
    play = Play(mode(8), tables=TABLES)
    play.do(Cast(STRENGTH_SELF, None), m.UseDone())
    play.do(Cast(RING, None), m.UseDone())
    assert play.sent == [
        m.MagicCastTargetedSpell(ME, STRENGTH_SELF),
        m.MagicCastUntargetedSpell(RING),
    ]
    with pytest.raises(ActionRefused, match="Flame Bolt I needs a target"):
        play.do(Cast(FLAME_BOLT, None))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (m.WeenieError(ErrorCode.YOUR_SPELL_FIZZLED), "fizzled"),
        (m.SystemChat("Rat resists your spell", 7), "resists"),
    ],
)
def test_a_spell_without_effect_failed(line, words):
    play = Play(rat(), mode(8))
    with pytest.raises(ActionRefused, match=words):
        play.do(Cast(FLAME_BOLT, play.target(RAT)), line, m.UseDone())


def mana(level):
    return m.PrivateUpdateAttribute2ndLevel(key=6, value=level)


RESISTED = m.SystemChat("Rat resists your spell", 7)


@pytest.mark.parametrize(
    ("answers", "refused"),
    [
        ((mana(10), RESISTED, mana(11)), True),
        ((RESISTED, mana(10)), False),
        ((mana(10), m.SystemChat("You cast Weakness on Rat", 7), RESISTED), False),
    ],
)
def test_only_the_line_that_follows_the_release_is_this_spells(answers, refused):
    play = Play(rat(), mode(8))
    request = play.start(Cast(FLAME_BOLT, RAT))
    play.hear(*answers, m.UseDone())
    assert isinstance(play.outcome(request).error, SpellResisted) == refused


def test_the_second_end_of_a_cast_out_of_range_is_not_the_next_casts():
    play = Play(rat(), mode(8))
    first, second = (play.start(Cast(FLAME_BOLT, RAT)) for _ in "12")
    play.hear(m.UseDone(ErrorCode.MISSILE_OUT_OF_RANGE), m.UseDone())
    assert (type(play.outcome(first).error), play.outcome(second)) == (OutOfRange, None)


def test_being_busy_just_after_reading_a_scroll_is_waited_out():
    play = Play(item(GEM, "Scroll", item_type=ItemType.WRITABLE))
    play.do(Use(GEM), m.UseDone())
    request = play.start(Use(APPLE))
    play.hear(m.UseDone(BUSY))
    play.wait(1)
    play.hear(m.UseDone())
    assert play.result(request) == Reaction()

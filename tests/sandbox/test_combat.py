import pytest

from portalspace.net import messages as m
from portalspace.net.names import (
    CharacterOption,
    CombatMode,
    EquipMask,
    ErrorCode,
    PhysicsState,
    PropertyInt,
    Vital,
)
from portalspace.sandbox import spot
from tests.sandbox.support import Stage

STRENGTH_OTHER, STRENGTH_SELF, HEAL_SELF, FLAME_BOLT = 1, 2, 6, 27


def mode_after(heard):
    return heard.last(m.PrivateUpdatePropertyInt, key=PropertyInt.COMBAT_MODE).value


def ready_to_cast(visitor):
    visitor.wield("Training Wand")
    visitor.do(m.ChangeCombatMode(CombatMode.MAGIC))
    return visitor


def test_the_mode_must_suit_the_weapon(sandbox, alice):
    assert mode_after(alice.do(m.ChangeCombatMode(CombatMode.MAGIC))) == CombatMode.NON_COMBAT
    assert alice.do(m.TargetedMeleeAttack(sandbox.spawn("Rat"))).of(m.AttackDone)
    assert mode_after(alice.do(m.ChangeCombatMode(CombatMode.MELEE))) == CombatMode.MELEE
    assert mode_after(alice.wield("Training Wand")) == CombatMode.MAGIC


def test_the_towns_rat_is_killed_looted_and_replaced():
    stage = Stage("town")
    alice, rat = stage.enter(), stage.sandbox.guid_of("Rat")
    alice.do(m.ChangeCombatMode(CombatMode.MELEE), m.QueryHealth(rat), m.TargetedMeleeAttack(rat))
    heard = alice.step_to(spot(5, 3), wait=8)
    assert heard.one(m.KillerNotification).text == "You killed Rat!"
    assert heard.last(m.UpdateHealth).fraction == 0
    *between, last = [done.error for done in heard.of(m.AttackDone)]
    assert (set(between), last) == ({0}, ErrorCode.ACTION_CANCELLED)
    assert heard.of(m.DeleteObject, guid=rat)

    (corpse,) = heard.created("Corpse of Rat")
    for item in alice.do(m.UseItem(corpse.guid), wait=3).one(m.ViewContents).items:
        alice.do(m.PutItemInContainer(item.guid, alice.guid), wait=1)
    assert (alice.amount_of("Rat Tail"), alice.amount_of("Pyreal")) == (1, 512)
    heard = alice.do(m.NoLongerViewingContents(corpse.guid), wait=60)
    assert heard.of(m.DeleteObject, guid=corpse.guid)
    assert [each.guid != rat for each in heard.created("Rat")] == [True]


@pytest.mark.parametrize(
    "stop",
    [m.CancelAttack(), m.SetSingleCharacterOption(CharacterOption.AUTO_REPEAT_ATTACKS, False)],
)
def test_a_stopped_attack_lands_its_blow_and_ends_once(sandbox, alice, stop):
    cow = sandbox.spawn("Cow")
    heard = alice.do(m.ChangeCombatMode(CombatMode.MELEE), m.TargetedMeleeAttack(cow), stop, wait=9)
    assert len(heard.of((m.AttackerNotification, m.EvasionAttackerNotification))) == 1
    assert heard.one(m.AttackDone).error == ErrorCode.ACTION_CANCELLED


def test_only_monsters_can_be_attacked(alice, bob):
    heard = alice.do(m.ChangeCombatMode(CombatMode.MELEE), m.TargetedMeleeAttack(bob.guid))
    assert heard.lines == ["Bob is not to be attacked."]


def test_arrows_fly_to_their_target_and_run_out(sandbox, alice):
    golem = sandbox.spawn("Granite Golem", spot(0, 50))
    alice.wield("Training Bow")
    alice.do(m.StackableSplitToWield(alice.item("Arrow").guid, EquipMask.MISSILE_AMMO, 2))
    heard = alice.do(m.ChangeCombatMode(CombatMode.MISSILE), m.TargetedMissileAttack(golem), wait=5)
    first, second = heard.created("Arrow")
    assert first.physics.state & PhysicsState.MISSILE
    _, north, up = first.physics.velocity
    assert north * (2 * up / 9.8) == pytest.approx(50, abs=0.01)
    assert heard.of(m.DeleteObject, guid=second.guid)
    assert heard.lines == ["You are out of ammunition!"]
    assert (mode_after(heard), alice.amount_of("Arrow")) == (CombatMode.NON_COMBAT, 98)
    assert len(heard.of(m.AttackDone, error=ErrorCode.ACTION_CANCELLED)) == 1
    assert sandbox.health_of(golem) < 900


def test_a_monster_chases_sticks_and_gives_up(sandbox, alice):
    drudge = sandbox.spawn("Drudge Prowler", spot(0, 20))
    heard = alice.step_to(spot(0, 9), wait=10)
    chase, *blows = [each.motion for each in heard.of(m.UpdateMotion, guid=drudge)][1:]
    assert (type(chase), chase.target_guid, chase.sticky) == (m.MoveToObject, alice.guid, True)
    assert {blow.sticky_guid for blow in blows} == {alice.guid}
    lost = sum(each.damage for each in heard.of(m.DefenderNotification))
    assert 0 < 98 - sandbox.health_of("Alice") <= lost

    alice.step_to(spot(0, -70), wait=90)
    assert sandbox.position_of(drudge).distance_to(spot(0, 20)) < 9
    assert sandbox.health_of("Alice") == 98
    assert not alice.do(wait=60).of(m.PrivateUpdateAttribute2ndLevel)


def test_death_leads_to_the_life_stone(sandbox, alice):
    ready_to_cast(alice).do(m.MagicCastUntargetedSpell(STRENGTH_SELF), wait=2)
    alice.step_to(spot(0, 40))
    sandbox.hurt("Alice", 500)
    heard = alice.do(wait=5.1)
    story = [m.VictimNotification, m.PlayerKilled, m.MagicPurgeEnchantments, m.PlayerTeleport]
    assert heard.order(*story) == story
    assert heard.created("Corpse of Alice")
    assert [
        each.value for each in heard.of(m.PrivateUpdateAttribute2ndLevel, key=Vital.HEALTH)
    ] == [0, 74]
    assert sandbox.position_of("Alice").distance_to(spot()) < 0.01


def test_an_enchantment_is_refreshed_pauses_offline_and_expires():
    alice = ready_to_cast(Stage(enchantment_time=100).enter())
    cast = m.MagicCastTargetedSpell(alice.guid, STRENGTH_SELF)
    heard = alice.do(cast, wait=50)
    assert heard.order(m.MagicUpdateEnchantment, m.UseDone) == [m.MagicUpdateEnchantment, m.UseDone]
    assert "is renewed" in alice.do(cast, wait=55).lines[0]
    assert not alice.do(m.CharacterLogOffRequest(), wait=500).of(m.MagicRemoveEnchantment)
    (held,) = alice.enter().one(m.PlayerDescription).enchantments.additive
    assert held.start_time == pytest.approx(-60)
    assert not alice.do(wait=39).of(m.MagicRemoveEnchantment)
    assert alice.do(wait=2).one(m.MagicRemoveEnchantment).layer == held.layer


def test_two_casters_make_two_layers(alice, bob):
    ready_to_cast(bob).do(m.MagicCastUntargetedSpell(STRENGTH_SELF), wait=2)
    ready_to_cast(alice).do(m.MagicCastTargetedSpell(bob.guid, STRENGTH_OTHER), wait=4)
    layers = [each.enchantment for each in bob.news().of(m.MagicUpdateEnchantment)]
    assert [(each.layer, each.caster_guid) for each in layers] == [(1, bob.guid), (2, alice.guid)]


def test_spells_heal_burn_and_are_refused(sandbox, alice):
    rat = sandbox.spawn("Rat", spot(0, 10))
    ready_to_cast(alice)
    assert alice.do(m.MagicCastTargetedSpell(rat, FLAME_BOLT), wait=2).of(m.KillerNotification)
    sandbox.hurt("Alice", 50)
    heal = m.MagicCastUntargetedSpell(HEAL_SELF)
    heard = alice.do(heal, heal, wait=1.6)
    assert [done.error for done in heard.of(m.UseDone)] == [ErrorCode.YOURE_TOO_BUSY, 0]
    assert sandbox.health_of("Alice") == 68
    unknown = alice.do(m.MagicCastTargetedSpell(alice.guid, 999))
    assert unknown.one(m.UseDone).error == ErrorCode.MAGIC_INVALID_SPELL_TYPE


def test_a_healing_kit(sandbox, alice):
    use = m.UseWithTarget(alice.item("Healing Kit").guid, alice.guid)
    assert alice.do(use).order(m.WeenieErrorWithString, m.UseDone) == [
        m.WeenieErrorWithString,
        m.UseDone,
    ]
    sandbox.hurt("Alice", 50)
    assert alice.do(use, wait=2).one(m.PublicUpdatePropertyInt).value == 19
    assert sandbox.health_of("Alice") == 78


def test_attuning_a_portal_and_a_recall(sandbox, alice):
    stone, portal = (
        sandbox.spawn("Life Stone", spot(0, 22)),
        sandbox.spawn("Portal to the Cellar", spot(0, 21)),
    )
    alice.step_to(spot(0, 20))
    alice.do(m.UseItem(stone), wait=1)
    assert alice.do(m.UseItem(portal), wait=1).of((m.PlayerTeleport, m.UseDone))
    assert sandbox.position_of("Alice").indoors
    assert alice.do(m.TeleToLifestone()).one(m.WeenieError).error == ErrorCode.YOURE_TOO_BUSY
    alice.do(m.LoginComplete(), m.TeleToLifestone(), wait=6)
    assert sandbox.position_of("Alice").distance_to(spot(0, 20)) < 0.01

    alice.do(m.LoginComplete(), m.TeleToLifestone())
    assert alice.step_to(spot(), wait=6).of(m.WeenieError, error=ErrorCode.YOU_HAVE_MOVED_TOO_FAR)


@pytest.mark.parametrize(("attacks_again", "ends"), [(False, 2), (True, 1)])
def test_a_cancel_between_blows_ends_the_attack_twice(sandbox, alice, attacks_again, ends):
    attack = m.TargetedMeleeAttack(sandbox.spawn("Cow"), power=1.0)
    alice.do(m.ChangeCombatMode(CombatMode.MELEE), attack, wait=1.2)
    heard = alice.do(m.CancelAttack(), *[attack] * attacks_again, wait=0.9)
    assert len(heard.of(m.AttackDone, error=ErrorCode.ACTION_CANCELLED)) == ends
    assert sandbox.is_attacking("Alice") == attacks_again


def test_a_great_sword_also_strikes_a_bystander(sandbox, alice):
    cow = sandbox.spawn("Cow")
    sandbox.spawn("Cow", spot(1, 2), name="Calf")
    sandbox.give("Alice", "Great Sword")
    alice.wield("Great Sword")
    heard = alice.do(m.ChangeCombatMode(CombatMode.MELEE), m.TargetedMeleeAttack(cow), wait=0.9)
    blows = heard.of((m.AttackerNotification, m.EvasionAttackerNotification))
    assert [blow.name for blow in blows] == ["Cow", "Calf"]


def test_a_shot_from_below_the_ground_spends_the_arrow_and_hits_nothing(sandbox, alice):
    cow = sandbox.spawn("Cow", spot(0, 10))
    alice.wield("Training Bow")
    alice.wield("Arrow")
    alice.step_to(spot().at_height(3.0))
    heard = alice.do(m.ChangeCombatMode(CombatMode.MISSILE), m.TargetedMissileAttack(cow), wait=0.9)
    assert heard.lines == ["Your missile attack hit the environment."]
    assert (heard.created("Arrow"), alice.amount_of("Arrow")) == ([], 99)


def test_a_resist_comes_when_the_bolt_does_after_a_clean_ending(sandbox, alice):
    cow = sandbox.spawn("Cow", spot(0, 50))
    sandbox.fail_next_check("Alice")
    heard = ready_to_cast(alice).do(m.MagicCastTargetedSpell(cow, FLAME_BOLT), wait=4)
    assert heard.order(m.UseDone, m.SystemChat) == [m.UseDone, m.SystemChat]
    assert (heard.lines, sandbox.health_of(cow)) == (["Cow resists your spell"], 40)

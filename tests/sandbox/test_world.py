import pytest

from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.sandbox import GEOMETRY, spot
from portalspace.sandbox.model.catalogue import PLACES
from portalspace.sandbox.model.ground import is_walkable
from portalspace.world.motion import commands
from portalspace.world.vectors import Vec3
from tests.sandbox.support import Stage

FAR = spot(0, 900)
RUNNING = m.RawMotionState(hold_key=2, forward_command=commands.WALK_FORWARD)


def test_players_see_and_hear_each_other(stage, alice, bob):
    heard = alice.news()
    sword = heard.one(m.CreateObject, guid=bob.item("Training Sword").guid)
    assert heard.created("Bob")
    assert sword.physics.parent.guid == bob.guid
    assert bob.news().created("Alice")

    speech = m.HearSpeech("well met", "Alice", alice.guid)
    assert alice.do(m.Talk("well met")) == bob.news() == [speech]
    bob.do(m.CharacterLogOffRequest(), wait=7)
    assert [each.guid for each in alice.news().of(m.DeleteObject)] == [bob.guid, sword.guid]


def test_first_sight_is_at_112_metres_but_nothing_is_forgotten_at_that_range(sandbox, alice):
    well = sandbox.spawn("Well", spot(0, 113))
    assert not alice.news().created("Well")
    assert alice.step_to(spot(0, 1)).created("Well")
    alice.step_to(spot(0, -90), wait=60)
    assert sandbox.known_to("Alice") == {well}


@pytest.mark.parametrize(("away", "created_again"), [(24.9, False), (25.1, True)])
def test_forgetting_is_silent_and_takes_25_seconds(sandbox, alice, away, created_again):
    well = sandbox.spawn("Well")
    alice.news()
    sandbox.teleport(well, FAR)
    assert [type(each) for each in alice.news(wait=away)] == [m.UpdatePosition]
    sandbox.teleport(well, spot(0, 3))
    assert bool(alice.news().created("Well")) == created_again


def test_a_player_who_teleports_away_is_not_deleted(sandbox, alice, bob):
    alice.news()
    sandbox.teleport("Bob", FAR)
    heard = alice.news(wait=26)
    assert heard.last(m.UpdatePosition).position.cell == FAR.cell
    assert not heard.of(m.DeleteObject)
    assert sandbox.known_to("Alice") == sandbox.known_to("Bob") == set()


@pytest.mark.parametrize(("convention", "announced"), [("ace", 1), ("original", 0)])
def test_a_teleport(sandbox, alice, convention, announced):
    sandbox.spawn("Well", spot(0, 903))
    alice.news()
    sandbox.teleport("Alice", FAR, stamp=convention)
    teleport, first, state, second = alice.news(wait=0.9)
    assert teleport == m.PlayerTeleport(announced)
    assert (first.teleport_seq, second.teleport_seq) == (1, 1)
    assert second.position_seq == first.position_seq + 1
    assert state.state & PhysicsState.HIDDEN
    assert alice.step_to(spot(1, 900)) == []
    assert alice.news(wait=0.2).created("Well")
    alice.do(m.LoginComplete())
    assert alice.step_to(spot(1, 900)).of(m.UpdatePosition)


def test_a_withheld_destination_still_allows_log_off(sandbox, alice):
    alice.news()
    sandbox.teleport("Alice", FAR, withhold_destination=True)
    assert [type(each) for each in alice.news(wait=30)] == [m.PlayerTeleport, m.SetState]
    assert alice.do(m.CharacterLogOffRequest(), wait=7).of(m.CharacterLogOff)


def test_a_run_a_jump_and_a_stop_are_relayed(sandbox, alice, bob):
    bob.news()
    echo = alice.do(m.MoveToState(raw_state=RUNNING, position=spot(heading=90)))
    run = bob.news().one(m.UpdateMotion)
    assert run == echo.one(m.UpdateMotion)
    assert run.autonomous
    assert run.motion.state.forward_command == commands.RUN_FORWARD & 0xFFFF
    assert run.motion.state.forward_speed == pytest.approx(1 + 2.75 * 100 / 300)

    alice.do(m.Jump(extent=1.0, velocity=Vec3(0, 7, 5), position=spot()))
    assert bob.news().one(m.VectorUpdate).velocity == pytest.approx((7, 0, 5), abs=1e-5)

    # Within a second of the last, only the mover hears of a stop's position.
    assert alice.do(m.MoveToState(position=spot(5))).of(m.UpdatePosition)
    assert bob.news().order(m.UpdateMotion, m.UpdatePosition) == [m.UpdateMotion]
    alice.step_to(spot(5))
    assert bob.news().one(m.UpdatePosition).position.distance_to(spot(5)) < 0.001


def test_a_leap_is_dropped_and_flying_is_corrected(sandbox, alice):
    assert alice.step_to(FAR) == []
    alice.step_to(spot(2))
    flying = m.AutonomousPosition(position=spot(2).at_height(31), contact=False)
    forced = alice.do(flying).one(m.UpdatePosition)
    assert forced.force_position_seq == 1
    assert forced.position.distance_to(spot(2)) < 0.001


@pytest.mark.parametrize(
    ("newer", "kinds"), [(False, [m.DeleteObject, m.CreateObject]), (True, [m.CreateObject])]
)
def test_reincarnation(sandbox, alice, newer, kinds):
    rat = sandbox.spawn("Rat")
    alice.news()
    sandbox.reincarnate(rat, newer=newer)
    heard = alice.news()
    assert [type(each) for each in heard] == kinds
    assert heard[-1].physics.instance_seq == int(newer)


def test_a_tour_can_teleport_and_be_reborn_over_the_wire(sandbox, alice):
    assert alice.do(m.Talk(f"@teleloc {FAR.loc}")).of(m.PlayerTeleport)
    assert sandbox.position_of("Alice").distance_to(FAR) < 0.01
    reborn = alice.do(m.Talk("@reincarnate")).one(m.CreateObject, guid=alice.guid)
    assert reborn.physics.instance_seq == 2
    assert alice.do(m.Talk("@nonsense")).lines == ["Unknown command: nonsense"]
    assert "cannot go there" in alice.do(m.Talk("@teleloc nowhere")).lines[0]


def test_a_walk_is_ordered_and_then_reported_at_walking_pace(sandbox, alice):
    guard = sandbox.spawn("Town Guard", spot(5, 0))
    alice.news()
    sandbox.walk(guard, spot(5, 20))
    heard = alice.news(wait=3.01)
    assert isinstance(heard.one(m.UpdateMotion).motion, m.MoveToPosition)
    assert len(heard.of(m.UpdatePosition)) == 3
    assert sandbox.position_of(guard).distance_to(spot(5, 3 * 3.12)) < 0.01
    alice.news(wait=60)
    assert sandbox.position_of(guard).distance_to(spot(5, 20)) < 0.6


def test_the_town_is_lively():
    stage = Stage("town")
    wisp, crier = map(stage.sandbox.guid_of, ("Wisp", "Town Crier"))
    heard = stage.enter().news(wait=240)
    assert heard.of(m.HearSpeech, sender_guid=crier)
    assert heard.of(m.UpdateMotion, guid=crier)
    assert len(heard.of(m.CreateObject, guid=wisp)) > len(heard.of(m.DeleteObject, guid=wisp)) > 2
    assert not heard.of(m.DefenderNotification)
    assert all(
        is_walkable(GEOMETRY, thing.position) for thing in stage.sandbox._realm.things.values()
    )
    assert all(is_walkable(GEOMETRY, place) for place in PLACES.values())


def test_nothing_ticks_once_everyone_has_gone():
    stage = Stage("town")
    alice = stage.enter()
    stage.run(60)
    alice.connection.close(stage.now)
    stage.run(400)
    assert stage.sandbox.next_deadline() is None


def test_spread_gives_each_player_ten_others_and_fifty_objects():
    stage = Stage("spread", max_sessions=64)
    visitors = [stage.enter(f"bot{number}") for number in range(22)]
    players = {visitor.guid for visitor in visitors}
    for visitor in visitors:
        known = stage.sandbox.known_to(visitor.guid)
        assert (len(known & players), len(known - players)) == (10, 50)
        assert is_walkable(GEOMETRY, stage.sandbox.position_of(visitor.guid))


def test_eight_creatures_stroll_in_each_camp_of_spread():
    visitor = Stage("spread").enter()
    assert len({each.guid for each in visitor.do(wait=55).of(m.UpdatePosition)}) == 8


def test_a_slow_database_keeps_a_player_in_portal_space():
    stage = Stage(landblock_load_time=3)
    alice = stage.enter()
    assert alice.do(m.DropItem(alice.item("Apple").guid), wait=2.9).of(m.InventoryServerSaveFailed)
    assert stage.sandbox.in_portal_space("Alice")
    assert not alice.do(wait=0.2).one(m.SetState).state & PhysicsState.HIDDEN
    assert not stage.sandbox.in_portal_space("Alice")


@pytest.mark.parametrize(("height", "damage"), [(0, 0), (10, 0), (15, 14)])
def test_a_jump_from_far_above_the_ground_hurts(sandbox, alice, height, damage):
    alice.step_to(spot().at_height(spot().origin.z + height))
    before = sandbox.health_of("Alice")
    alice.do(m.Jump(extent=0.5, position=spot(), velocity=Vec3(z=4.0)), wait=3)
    assert before - sandbox.health_of("Alice") == damage

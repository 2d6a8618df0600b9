import attrs
import pytest

from portalspace.actors.errors import ActionError, ActionRefused, NotInWorld, TargetGone
from portalspace.actors.events.entities import ApproachEnded
from portalspace.actors.protocol.bodies import Revoke, Suspend
from portalspace.actors.protocol.lifetime import Reset
from portalspace.actors.protocol.steering import SetAbilities, StopSteering
from portalspace.actors.snapshot import Course
from portalspace.net import messages as m
from portalspace.runtime import Rejected
from portalspace.sandbox import GEOMETRY, spot
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.orders import (
    Follow,
    HoldKeys,
    Jump,
    MoveTo,
    Stop,
    Target,
    TurnTo,
)
from portalspace.world.physics_state import HAS_GRAVITY, HIDDEN, MISSILE
from portalspace.world.vectors import ZERO, Vec3
from tests.actors.movement.support import CURRENT, Bench, versions
from tests.world.motion.support import OTHER, PLAYER, Hills, at

ITEM = 3


@pytest.fixture
def bench():
    bench = Bench()
    bench.grant(OTHER, at(0, 20))
    return bench


def approach(guid, target):
    fallback = at(-30, 0)
    motion = m.MoveToObject(target_guid=target, cell=fallback.cell, origin=fallback.origin)
    return m.UpdateMotion(guid=guid, motion=motion)


def test_bodies_at_rest_make_no_news_and_set_no_timer(bench):
    assert bench.movement.bodies == {PLAYER: 101, OTHER: 102}
    assert bench.movement.space.player.position == at()
    assert bench.movement.space.player.movement.interpreter.pending == []
    assert bench.heard == []
    assert bench.is_at_rest


def test_a_turn_sends_one_message_whatever_moved(bench):
    bench.steer(HoldKeys(forward=1))
    bench.inform(approach(OTHER, PLAYER))
    bench.heard.clear()
    bench.run(1.01)
    assert [len(turn.poses) for turn in bench.heard] == [2] * 5


def test_the_course_is_shown_while_it_lasts(bench):
    request = bench.steer(MoveTo(Target(OTHER, 1)))
    assert bench.heard[-1].course == Course(at(0, 20), OTHER)
    bench.run(5)
    assert bench.error_of(request) is None
    assert bench.heard[-1].course == Course()
    assert bench.is_at_rest


@pytest.mark.parametrize(
    ("interference", "kind", "words"),
    [
        (lambda bench: bench.tell(Revoke(CURRENT, OTHER)), TargetGone, "target left"),
        (lambda bench: bench.tell(Revoke(CURRENT, OTHER, PLAYER)), TargetGone, "picked up"),
        (lambda bench: bench.relocate(OTHER, at(9), teleport=True), TargetGone, "teleported"),
        (lambda bench: bench.relocate(PLAYER, at(9), teleport=True), ActionError, "teleported"),
        (lambda bench: bench.tell(Revoke(CURRENT, PLAYER)), NotInWorld, "not in the world"),
        (lambda bench: bench.tell(StopSteering(CURRENT, 1)), ActionError, "stopped"),
        (lambda bench: bench.steer(Stop()), ActionError, "stopped"),
    ],
)
@pytest.mark.parametrize("order", [MoveTo, Follow])
def test_an_interrupted_order_ends_once_with_its_reason(bench, order, interference, kind, words):
    request = bench.steer(order(Target(OTHER, 1)))
    bench.run(0.5)
    interference(bench)
    bench.run(15)
    assert type(bench.error_of(request)) is kind
    assert words in str(bench.error_of(request))
    assert bench.is_at_rest


def test_another_incarnation_is_not_the_target(bench):
    assert isinstance(bench.error_of(bench.steer(TurnTo(Target(OTHER, 2)))), TargetGone)


def test_a_refused_jump_carries_the_games_code(bench):
    bench.tell(SetAbilities(CURRENT, Abilities(burden=2)))
    error = bench.error_of(bench.steer(Jump()))
    assert (type(error), error.code) == (ActionRefused, 0x49)
    assert bench.sent == []


@pytest.mark.parametrize("east", [0, 15])
def test_a_move_up_a_cliff_fails_in_words(east):
    bench = Bench(geometry=Hills(lambda x, y: 60 * (y > 120)))
    request = bench.steer(MoveTo(at(east, 40)))
    bench.run(15)
    assert "blocked" in str(bench.error_of(request))
    assert bench.is_at_rest


@pytest.mark.parametrize("north", range(-40, 41, 16))
def test_a_goal_on_a_crooked_cliff_is_given_up_from_any_side(north):
    bench = Bench(geometry=GEOMETRY)
    bench.relocate(PLAYER, spot(100, north), teleport=True)
    request = bench.steer(MoveTo(spot(121, 1)))
    bench.run(20)
    assert "blocked" in str(bench.error_of(request))


def test_a_move_that_the_server_stops_confirming_says_so(bench):
    bench.inform(m.UpdatePosition(guid=PLAYER, position=at()))
    request = bench.steer(MoveTo(at(0, -80)))
    bench.run(30)
    assert bench.error_of(request).code == 0x47


def test_a_suspended_body_waits_and_goes_on_under_its_new_versions(bench):
    request = bench.steer(MoveTo(at(0, 15)))
    bench.run(0.5)
    bench.tell(Suspend(CURRENT, PLAYER))
    bench.inform(m.SetState(guid=PLAYER, state=HAS_GRAVITY))
    assert {each.authority for each in bench.news("poses") + bench.news("reports")} == {versions(1)}
    assert bench.is_at_rest
    bench.heard.clear()
    bench.run(20)
    bench.relocate(PLAYER, at(0, 1, heading=90))
    assert bench.sent == [m.AutonomousPosition(position=at(0, 1))]
    bench.run(5)
    assert bench.error_of(request) is None
    assert {each.authority for each in bench.news("poses") + bench.news("reports")} == {versions(2)}


def test_a_forced_position_that_changes_nothing_still_gives_the_true_heading(bench):
    bench.relocate(PLAYER, at(heading=90))
    assert bench.pose_of(PLAYER).position == at()


def test_a_stop_that_crossed_a_placement_is_reported_again(bench):
    bench.steer(HoldKeys(forward=1))
    bench.steer(HoldKeys())
    stop = bench.news("reports")[-1]
    bench.heard.clear()
    bench.tell(Rejected(stop, "the player is in portal space"))
    assert bench.heard == []
    bench.relocate(PLAYER, at(40), teleport=True)
    assert bench.sent == [attrs.evolve(stop.report, position=at(40))]


def test_a_teleport_is_not_reported_back(bench):
    bench.relocate(PLAYER, at(40, 0, heading=90), teleport=True)
    bench.run(3)
    assert bench.pose_of(PLAYER).position == at(40, 0, heading=90)
    assert bench.sent == []


def test_a_move_waits_in_portal_space(bench):
    bench.inform(m.SetState(guid=PLAYER, state=HAS_GRAVITY | HIDDEN))
    request = bench.steer(MoveTo(at(0, 15)))
    bench.run(20)
    assert bench.news("outcomes") == []
    bench.inform(m.SetState(guid=PLAYER, state=HAS_GRAVITY))
    bench.run(4)
    assert bench.error_of(request) is None


def test_a_projectile_takes_the_velocity_of_each_correction(bench):
    bench.grant(ITEM, at(z=1), state=MISSILE, velocity=Vec3(10, 0, 0))
    bench.run(1)
    bench.relocate(ITEM, at(9, 0, 1), velocity=Vec3(0, 20, 0))
    bench.run(1.01)
    assert bench.pose_of(ITEM).position.distance_to(at(9, 20, 1)) < 0.01
    bench.inform(m.VectorUpdate(guid=ITEM))
    assert bench.pose_of(ITEM).velocity == ZERO
    assert bench.is_at_rest


def test_a_server_approach_to_a_held_thing_goes_to_its_holder_with_positions_alone(bench):
    bench.tell(Revoke(CURRENT, ITEM, holder=OTHER))
    bench.inform(approach(PLAYER, ITEM))
    bench.run(5)
    assert bench.news("outcomes") == [ApproachEnded(arrived=True)]
    assert {type(each) for each in bench.sent} == {m.AutonomousPosition}
    assert bench.sent[-1].position.distance_to(at(0, 20)) == pytest.approx(0.96 + 0.6, abs=0.05)


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_halt_tells_the_server_to_give_up_its_approach(bench, has_begun):
    if has_begun:
        bench.inform(approach(PLAYER, OTHER))
    bench.steer(Stop())
    assert [type(each) for each in bench.sent] == [m.MoveToState]
    assert (ApproachEnded(arrived=False) in bench.news("outcomes")) == has_begun
    assert bench.is_at_rest


def test_a_passive_player_follows_the_server_and_reports_nothing():
    bench = Bench(passive=True)
    running = m.InterpretedMotion(state=m.MotionState(forward_command=7, forward_speed=2))
    bench.inform(m.UpdateMotion(guid=PLAYER, autonomous=True, motion=running))
    bench.run(1.01)
    assert bench.pose_of(PLAYER).position.distance_to(at(0, 8)) < 0.01
    bench.inform(m.UpdateMotion(guid=PLAYER, autonomous=True, motion=m.InterpretedMotion()))
    bench.inform(m.UpdatePosition(guid=PLAYER, position=at(1, 7)))
    bench.run(1)
    assert bench.pose_of(PLAYER).position == at(1, 7)
    assert bench.sent == []
    assert bench.is_at_rest


def test_a_reset_leaves_nothing_and_refuses_the_old_generation(bench):
    bench.steer(Follow(Target(OTHER, 1)))
    bench.tell(Reset(1))
    assert (len(bench.movement.space), bench.movement.bodies) == (0, {})
    assert bench.is_at_rest
    bench.grant(ITEM, at())
    assert bench.heard[-1].reason.version == "generation"
    assert len(bench.movement.space) == 0

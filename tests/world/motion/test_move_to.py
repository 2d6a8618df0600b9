import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.motion.commands import RUN_FORWARD, TURN_RIGHT, WALK_FORWARD, HoldKey
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.move_to import Goal
from portalspace.world.motion.orders import Follow, MoveTo, Stop, Target, TurnTo
from portalspace.world.motion.parameters import DEFAULT_FLAGS, MoveFlag, MovementParameters
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import Approach, Face, ServerMovement
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3
from tests.world.motion.support import OTHER, PLAYER, STEPS, Hills, Scene, at, state
from tests.world.motion.vectors import angle, near

metres = st.floats(-25, 25)
degrees = st.floats(0, 360)


@pytest.mark.parametrize("step", STEPS)
@given(east=metres, north=metres, heading=degrees, within=st.sampled_from([0, 0.1, 0.6]))
def test_the_fastest_runner_stops_at_any_point(step, east, north, heading, within):
    scene = Scene(step, start=at(heading=heading))
    scene.space.set_abilities(Abilities(run_skill=800), scene.now)
    scene.ask(MoveTo(at(east, north), within))
    scene.run(5)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(at(east, north)) <= max(within, 0.02)
    assert scene.is_at_rest


@pytest.mark.parametrize("step", STEPS)
@given(start=degrees, goal=st.floats(-720, 720))
def test_a_turn_ends_on_its_heading(step, start, goal):
    scene = Scene(step, start=at(heading=start))
    scene.ask(TurnTo(goal))
    scene.run(2)
    assert scene.results() == [Result.DONE]
    assert angle(scene.player.position.heading, goal) < 0.001


@pytest.mark.parametrize("step", STEPS)
def test_a_server_approach_at_a_sprint_does_not_overshoot(step):
    scene = Scene(step)
    runner = scene.add(at(5))
    params = MovementParameters(DEFAULT_FLAGS ^ MoveFlag.USE_SPHERES, distance_to_object=0.1)
    scene.tell(OTHER, ServerMovement(Approach(at(5, 31), params, run_rate=4.5)))
    scene.run(2.2)
    assert runner.position.distance_to(at(5, 31)) <= 0.1
    assert scene.is_at_rest


@pytest.mark.parametrize("goal", [at(-7, 0), Target(OTHER)])
def test_turning_to_a_place_or_a_body_faces_it_without_walking(goal):
    scene = Scene()
    scene.add(at(-7, 0))
    scene.ask(TurnTo(goal))
    scene.run(2)
    assert scene.results() == [Result.DONE]
    assert (scene.player.position.origin, scene.player.heading) == (at().origin, near(270))


def test_default_parameters():
    defaults = attrs.astuple(MovementParameters())[:8]
    assert defaults == (0x1EE0F, 0.6, 0, pytest.approx(3.4028235e38), 1, 15, 0, HoldKey.INHERIT)


def test_a_charge_runs_however_near_the_goal_is():
    assert MovementParameters().gait(2).hold_key == HoldKey.NONE
    assert MovementParameters(DEFAULT_FLAGS | MoveFlag.CAN_CHARGE).gait(2).hold_key == HoldKey.RUN


def test_a_final_heading_for_a_position_is_absolute_and_belongs_to_its_own_request():
    scene = Scene()
    body = scene.add(at())
    final = MovementParameters(DEFAULT_FLAGS | MoveFlag.USE_FINAL_HEADING, desired_heading=200)
    scene.tell(OTHER, ServerMovement(Approach(at(5, 0), final)))
    scene.run(6)
    assert body.heading == near(200)
    scene.tell(OTHER, ServerMovement(Approach(at(15, 0), MovementParameters(desired_heading=10))))
    scene.run(8)
    assert body.heading == near(90)


def test_a_turn_to_a_heading_starts_before_the_next_step():
    scene = Scene()
    body = scene.add(at(3))
    scene.tell(OTHER, ServerMovement(Face(90)))
    assert body.movement.interpreter.state.turn == TURN_RIGHT


def test_both_radii_count():
    scene = Scene()
    giant = scene.add(at(0, 20), shape=HUMAN.shape(5))
    scene.ask(MoveTo(Target(OTHER), within=1))
    scene.run(5)
    assert scene.player.position.distance_to(giant.position) == near(0.48 + 2.4 + 1, 0.01)


@pytest.mark.parametrize(("height", "results"), [(1.835, []), (4.0, [Result.DONE])])
def test_the_movers_height_counts_towards_something_overhead(height, results):
    scene = Scene(geometry=Hills(lambda x, y: 0))
    scene.player.shape = attrs.evolve(scene.player.shape, height=height)
    scene.add(at(0, 10, z=4), physics_state=0)
    scene.ask(MoveTo(Target(OTHER), within=3.5))
    scene.run(10)
    assert scene.results() == results


def test_on_unknown_ground_a_higher_target_is_reached_and_gives_its_height():
    scene = Scene()
    target = scene.add(at(0, 10, z=6))
    scene.ask(MoveTo(Target(OTHER)))
    scene.run(3)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.origin.z == target.position.origin.z


def test_a_new_request_cancels_the_old_one_once():
    scene = Scene()
    scene.ask(MoveTo(at(0, 40)), "old")
    scene.run(1)
    scene.ask(MoveTo(at(0, 20)), "new")
    scene.space.cancel("old", scene.now)
    scene.run(5)
    assert (scene.results("old"), scene.results("new")) == ([Result.CANCELLED], [Result.DONE])


def test_an_outcome_may_begin_and_cancel_other_moves():
    scene = Scene()
    move_to, results = scene.add(at(3)).movement.move_to, []

    def set_off_again(result):
        results.append(("first", result))
        move_to.cancel()
        move_to.begin(Goal(at(9), MovementParameters()), lambda r: results.append(("second", r)))

    move_to.begin(Goal(at(30), MovementParameters()), set_off_again)
    move_to.begin(Goal(at(3), MovementParameters()), lambda r: results.append(("third", r)))
    cancelled = Result.CANCELLED
    assert results == [("first", cancelled), ("second", cancelled), ("third", Result.DONE)]
    assert move_to.trip is None


@pytest.mark.parametrize("step", STEPS)
def test_following_keeps_up_through_turns_and_rests_when_the_target_does(step):
    scene = Scene(step)
    leader = scene.add(at(0, 5))
    scene.ask(Follow(Target(OTHER)))
    for turn in (0, 0.5, -0.8, 0):
        running = state(forward=RUN_FORWARD, forward_speed=1.5, turn=TURN_RIGHT, turn_speed=turn)
        scene.tell(OTHER, running)
        for _ in range(8):
            scene.run(0.5)
            assert scene.player.position.distance_to(leader.position) < 12
    scene.tell(OTHER, state())
    scene.run(5)
    assert scene.player.position.distance_to(leader.position) < 0.96 + 2 + 0.5
    assert scene.is_at_rest
    assert scene.results() == []

    scene.tell(OTHER, state(forward=WALK_FORWARD))
    scene.run(10)
    assert scene.player.position.distance_to(leader.position) < 8
    scene.ask(Stop(), "stop")
    assert scene.results() == [Result.CANCELLED]


@pytest.mark.parametrize("step", STEPS)
def test_a_target_inside_the_turning_circle_is_not_circled(step):
    scene = Scene(step)
    scene.add(at(0, 30))
    scene.ask(MoveTo(Target(OTHER)))
    scene.run(0.6)
    scene.space.force(OTHER, at(4, 9), scene.now)
    scene.run(5)
    assert scene.results() == [Result.DONE]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("walker", [PLAYER, OTHER])
@given(east=st.floats(1.5, 3), north=st.floats(-1, 2))
def test_a_walk_that_the_server_ordered_does_not_circle_for_ever(step, walker, east, north):
    scene = Scene(step, start=at(0, -10))
    bodies = {PLAYER: scene.player, OTHER: scene.add(at(2, -10))}
    scene.add(at(), guid=OTHER + 1)
    scene.tell(walker, ServerMovement(Approach(at(), MovementParameters(), 1.0, OTHER + 1)))
    scene.run(1)
    scene.space.force(OTHER + 1, bodies[walker].position.moved(Vec3(east, north)), scene.now)
    scene.run(12)
    assert scene.is_at_rest


def test_the_goal_can_be_shown():
    scene = Scene()
    scene.add(at(10, 0))
    assert scene.space.goal_of(PLAYER) is None
    scene.ask(MoveTo(Target(OTHER)))
    goal = scene.space.goal_of(PLAYER)
    assert (goal.destination, goal.target) == (at(10, 0), OTHER)

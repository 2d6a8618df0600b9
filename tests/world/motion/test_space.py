import tracemalloc
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portalspace.world.motion import commands
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.orders import (
    ChargeJump,
    Follow,
    Gesture,
    HoldKeys,
    Jump,
    MoveTo,
    Stop,
    Target,
    TurnTo,
)
from portalspace.world.motion.outputs import (
    ApproachEnded,
    Finished,
    JumpReport,
    Moved,
    PositionReport,
    StateReport,
)
from portalspace.world.motion.parameters import DEFAULT_FLAGS, MoveFlag, MovementParameters
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.states import MotionState
from portalspace.world.physics_state import HAS_GRAVITY, HIDDEN
from portalspace.world.vectors import ZERO, Vec3
from tests.world.motion.support import ATHLETE, OTHER, PLAYER, STEPS, Hills, Scene, at, state


def test_only_moving_bodies_are_stepped_and_reported():
    scene = Scene()
    resting = scene.add(at(9), guid=3)
    scene.tell(3, state(style=commands.DUAL_WIELD))
    assert scene.is_at_rest
    scene.add(at(5))
    scene.tell(OTHER, state(forward=commands.WALK_FORWARD))
    scene.run(1)
    scene.tell(OTHER, state())
    assert resting.clock.now == 0
    assert {pose.guid for pose in scene.all(Moved)} == {OTHER}
    assert scene.all(Moved)[-1].velocity == ZERO
    assert scene.is_at_rest


def test_scenery_is_small():
    scene, position = Scene(), at(5)
    tracemalloc.start()
    for guid in range(1000, 1500):
        scene.add(position, guid, is_creature=False)
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size / 500 < 500


def relay(report, onlooker):
    """Passes a report on as a server does."""
    space, now = onlooker.space, onlooker.now
    space.receive_position(OTHER, report.position, now, grounded=getattr(report, "grounded", True))
    if isinstance(report, StateReport):
        shown = report.state.interpreted(report.hold_key, ATHLETE.run_rate(1))
        onlooker.tell(OTHER, ServerMovement(AdoptState(shown), autonomous=True))
    elif isinstance(report, JumpReport):
        space.receive_velocity(OTHER, report.position.rotation.rotate(report.velocity), now)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("onlookers_step", STEPS)
def test_an_onlooker_sees_a_run_a_jump_and_a_stop_and_ends_in_the_same_place(step, onlookers_step):
    runner, onlooker = Scene(step, Hills(lambda x, y: 0)), Scene(onlookers_step)
    seen = onlooker.add(at())
    script = [MoveTo(at(20, 10)), HoldKeys(forward=1), Jump(1), Stop()]
    for request, seconds in zip(script, (4, 1, 3, 2), strict=True):
        runner.ask(request)
        for _ in range(seconds * 20):
            for report in runner.all(StateReport | PositionReport | JumpReport):
                relay(report, onlooker)
            runner.news.clear()
            runner.run(0.05)
            onlooker.run(0.05)
    assert max(pose.position.origin.z for pose in onlooker.all(Moved)) > 4
    assert seen.position.distance_to(runner.player.position) < 0.1
    assert onlooker.is_at_rest


STICKY = MovementParameters(DEFAULT_FLAGS | MoveFlag.STICKY)
guids = st.sampled_from([PLAYER, OTHER, 3])
places = st.builds(at, st.integers(-30, 30), st.integers(-30, 30), st.sampled_from([0, 5]))
targets = st.builds(Target, guids)
directions = st.integers(-1, 1)
requests = st.one_of(
    st.builds(HoldKeys, directions, directions, directions, st.booleans()),
    st.builds(MoveTo, places | targets),
    st.builds(TurnTo, places | targets | st.floats(0, 360)),
    st.builds(Follow, targets),
    st.sampled_from([ChargeJump(), Jump(), Stop(), Gesture("wave"), Gesture("sit")]),
)
orders = st.one_of(
    st.builds(AdoptState, st.just(MotionState()), st.just(()), guids, st.booleans()),
    st.builds(Approach, places, st.just(STICKY), st.just(2), guids),
    st.builds(Face, st.just(45), st.just(STICKY), guids),
)
calls = st.one_of(
    st.tuples(st.just("request"), requests),
    st.tuples(st.just("request"), requests),
    st.tuples(st.just("cancel"), st.integers(0, 30)),
    st.tuples(st.just("receive_movement"), guids, st.builds(ServerMovement, orders)),
    st.tuples(st.sampled_from(["teleport", "force", "receive_position", "spawn"]), guids, places),
    st.tuples(st.just("receive_velocity"), guids, st.just(Vec3(3, 0, 5))),
    st.tuples(st.just("receive_physics_state"), guids, st.sampled_from([HAS_GRAVITY, HIDDEN])),
    st.tuples(st.just("set_abilities"), st.builds(Abilities, st.integers(0, 900))),
    st.tuples(st.just("set_holder"), guids, guids),
    st.tuples(st.sampled_from(["remove", "suspend"]), guids),
)
BUMPS = Hills(lambda x, y: 40 * ((x, y) == (120, 120)))


@settings(max_examples=100)
@given(st.lists(st.tuples(calls, st.sampled_from([0, 0.1, 1.5])), min_size=10, max_size=30))
def test_every_request_gets_one_outcome_whatever_happens(script):
    scene, tokens, approaches = Scene(geometry=BUMPS), [], 0
    scene.add(at(4, 4))
    for token, ((verb, *arguments), seconds) in enumerate(script):
        if verb == "receive_movement" and arguments[0] == PLAYER and scene.space.player:
            approaches += not isinstance(arguments[1].order, AdoptState)
        if verb == "request":
            tokens.append(token)
            scene.ask(*arguments, token)
        elif verb != "spawn":
            getattr(scene.space, verb)(*arguments, scene.now)
        elif arguments[0] == PLAYER:
            scene.space.add_player(Controller(Body(PLAYER, token, arguments[1])), scene.now)
        else:
            scene.add(arguments[1], arguments[0], token)
        scene.run(seconds)
    for body in list(scene.space):
        scene.space.remove(body.guid, scene.now)
    assert Counter(outcome.token for outcome in scene.all(Finished)) == Counter(tokens)
    assert len(scene.all(ApproachEnded)) == approaches
    assert all(pose.position.is_valid for pose in scene.all(Moved))
    assert scene.is_at_rest
    assert len(scene.space) == 0


def test_timers_that_are_late_cost_no_extra_steps_and_lose_no_ground():
    scene = Scene()
    walker = scene.add(at())
    scene.tell(OTHER, state(forward=commands.WALK_FORWARD))
    for step, lateness in enumerate([0.02, 0.001, 0.03, 0.02] * 5, 1):
        scene.space.advance(scene.space.next_step_at() + lateness)
        assert walker.clock.now == pytest.approx(0.2 * step)
    assert scene.space.next_step_at() == pytest.approx(scene.now + 0.2 * 21)


def test_a_moving_bodys_pose_waits_for_the_next_step():
    scene = Scene()
    scene.add(at())
    scene.tell(OTHER, state(forward=commands.WALK_FORWARD))
    scene.space.receive_position(OTHER, at(1, 1), scene.now + 0.1)
    assert scene.space.drain() == []
    scene.run(0.2)
    assert len(scene.all(Moved)) == 1

import math

import pytest

from portalspace.world.motion.commands import DUAL_WIELD, RUN_FORWARD, WALK_FORWARD
from portalspace.world.motion.parameters import DEFAULT_FLAGS, MoveFlag, MovementParameters
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.states import MotionState, OneShot
from tests.world.motion.support import OTHER, PLAYER, STEPS, WAVE, Scene, at, state
from tests.world.motion.vectors import RecordingSink, near

ORDERS = [
    AdoptState(MotionState(style=0)),
    Approach(at(0, 30), target=PLAYER),
    Approach(at(0, 30)),
    Face(10, target=PLAYER),
    Face(10),
]
STICK = ServerMovement(AdoptState(MotionState(), stick_to=PLAYER))


@pytest.fixture
def scene():
    return Scene()


@pytest.fixture
def body(scene):
    return scene.add(at(5, 0))


@pytest.mark.parametrize("order", ORDERS)
def test_every_type_cancels_the_move_and_changes_the_style(scene, body, order):
    results = []
    body.movement.receive(ServerMovement(Approach(at(50, 0))), results.append)
    scene.tell(OTHER, ServerMovement(order, style=DUAL_WIELD))
    assert results == [0x36]
    assert body.movement.interpreter.state.style == DUAL_WIELD
    scene.tell(OTHER, ServerMovement(order))
    assert body.movement.interpreter.state.style == DUAL_WIELD


@pytest.mark.parametrize("order", ORDERS)
def test_every_type_unsticks(scene, body, order):
    scene.tell(OTHER, STICK)
    assert body.stuck_to is scene.player
    scene.tell(OTHER, ServerMovement(order))
    assert body.stuck_to is None


def test_an_unchanged_style_is_not_played_again(scene, body):
    scene.tell(OTHER, state(style=DUAL_WIELD))
    body.movement.interpreter.sink = sink = RecordingSink()
    scene.tell(OTHER, ServerMovement(Face(0), style=DUAL_WIELD))
    assert ["do", DUAL_WIELD, 1] not in sink.calls


@pytest.mark.parametrize("step", STEPS)
def test_the_sticky_guid_holds_a_body_to_its_victim_for_a_second(step):
    scene = Scene(step)
    body = scene.add(at(5, 0))
    scene.tell(OTHER, ServerMovement(AdoptState(MotionState(), (OneShot(WAVE, 1, 1),), PLAYER)))
    scene.run(0.6)
    scene.space.force(PLAYER, at(0, 3), scene.now)
    scene.run(0.25)
    assert body.position.distance_to(at(0, 3)) == near(0.96 + 0.3)
    assert body.heading == near(body.position.bearing_to(at(0, 3)))
    assert scene.space.goal_of(OTHER).target == PLAYER
    scene.run(0.5)
    assert body.stuck_to is None
    assert scene.is_at_rest


def test_the_end_of_an_action_unsticks(scene, body):
    body.movement.interpreter.sink = RecordingSink({WAVE: 0.3})
    scene.tell(OTHER, ServerMovement(AdoptState(MotionState(), (OneShot(WAVE, 1, 1),), PLAYER)))
    scene.run(0.2)
    assert body.stuck_to is scene.player
    scene.run(0.2)
    assert body.stuck_to is None


def test_a_victims_teleport_unsticks(scene, body):
    scene.tell(OTHER, STICK)
    scene.space.teleport(PLAYER, at(60, 0), scene.now)
    scene.run(1)
    assert body.position == at(5, 0)


def test_a_sticky_approach_sticks_on_arrival(scene, body):
    sticky = MovementParameters(DEFAULT_FLAGS | MoveFlag.STICKY)
    scene.tell(OTHER, ServerMovement(Approach(at(), sticky, target=PLAYER)))
    scene.run(5)
    assert body.position.distance_to(at()) == near(0.96 + 0.3)


def test_the_standing_long_jump_flag_holds_a_body_still(scene, body):
    walking = MotionState(forward=WALK_FORWARD)
    scene.tell(OTHER, ServerMovement(AdoptState(walking, standing_long_jump=True)))
    scene.run(1)
    assert body.position == at(5, 0)
    scene.tell(OTHER, ServerMovement(AdoptState(walking)))
    scene.run(1)
    assert body.position.distance_to(at(5, 3.12)) < 0.001


def test_an_unknown_object_falls_back_on_the_position_and_the_heading(scene, body):
    scene.tell(OTHER, ServerMovement(Approach(at(5, 6), target=99)))
    scene.run(3)
    assert body.position.distance_to(at(5, 6)) < 1.1
    scene.tell(OTHER, ServerMovement(Face(123, target=99)))
    scene.run(3)
    assert body.heading == near(123)


def test_the_run_rate_is_the_last_that_the_server_gave(scene, body):
    scene.tell(OTHER, ServerMovement(Approach(at(5, 80), run_rate=2.5)))
    scene.run(0.2)
    assert body.pace.length == near(10)
    scene.tell(OTHER, state(forward=RUN_FORWARD, forward_speed=1.5))
    assert body.movement.interpreter.run_rate == 1.5


@pytest.mark.parametrize(
    "order",
    [
        AdoptState(MotionState(forward=WALK_FORWARD, forward_speed=math.nan)),
        Approach(at(0, 30), MovementParameters(speed=math.inf)),
        Approach(at(0, 30), run_rate=math.nan),
        Face(math.nan),
    ],
)
def test_a_movement_that_is_not_finite_is_ignored(scene, body, order):
    scene.tell(OTHER, ServerMovement(order))
    assert scene.is_at_rest

import pytest

from portalspace.world.motion import commands
from portalspace.world.motion.commands import READY, WALK_FORWARD, blocks_jump, widen
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.results import Result
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.vectors import ZERO
from tests.world.motion.support import WAVE
from tests.world.motion.vectors import RecordingSink, body_from

POWER_UP = 0x1000006F
CASTING = 0x4000002B


@pytest.fixture
def body():
    body = body_from()
    body.movement.interpreter.sink = RecordingSink({WAVE: 1.0, POWER_UP: 1.0})
    return body


@pytest.fixture
def interpreter(body):
    return body.movement.interpreter


def test_motions_retire_in_order_as_their_animations_end(body, interpreter):
    for command in (WAVE, WALK_FORWARD, WAVE):
        interpreter.press(command)
    body.step(0.9)
    assert [motion.command for motion in interpreter.pending] == [WAVE, WALK_FORWARD, WAVE]
    body.step(0.2)
    assert (len(interpreter.pending), len(interpreter.actions)) == (1, 1)
    body.step(1)
    assert interpreter.pending == interpreter.actions == []


def test_leaving_the_ground_removes_link_animations(body, interpreter):
    interpreter.press(WAVE)
    body.take_off(ZERO)
    interpreter.retire()
    assert interpreter.pending == interpreter.actions == []


def test_a_seventh_action_is_refused(interpreter):
    assert [interpreter.press(WAVE) for _ in range(7)] == [0] * 6 + [0x45]


def test_an_action_in_the_air_is_refused(body, interpreter):
    body.take_off(ZERO)
    assert interpreter.press(WAVE) == 0x24


@pytest.mark.parametrize(
    ("command", "code"),
    [(commands.CROUCH, 0x3F), (commands.SITTING, 0x40), (commands.SLEEPING, 0x41), (WAVE, 0x42)],
)
def test_refusals_in_combat(interpreter, command, code):
    assert interpreter.press(command) == Result.DONE
    interpreter.press(commands.DUAL_WIELD)
    assert interpreter.press(command) == code


@pytest.mark.parametrize("is_local", [False, True])
def test_only_the_local_player_skips_autonomous_actions(body, interpreter, is_local):
    body.is_local = is_local
    own, imposed = OneShot(WAVE, 1, 1, autonomous=True), OneShot(WAVE, 1, 2)
    interpreter.adopt(MotionState(), [own, imposed])
    assert interpreter.actions == ([imposed] if is_local else [own, imposed])


def test_a_double_burden_refuses_both_charge_and_jump(interpreter):
    interpreter.set_abilities(Abilities(burden=2))
    assert interpreter.charge_jump() == interpreter.jump(1) == 0x49


@pytest.mark.parametrize("posture", commands.OFF_ITS_FEET)
def test_nobody_charges_or_jumps_off_their_feet(interpreter, posture):
    interpreter.adopt(MotionState(forward=posture))
    assert interpreter.charge_jump() == interpreter.jump(1) == 0x48


def test_a_caster_may_charge_but_not_jump(interpreter):
    interpreter.press(CASTING)
    assert (interpreter.charge_jump(), interpreter.jump(1)) == (0, 0x48)


def test_the_oldest_pending_motion_refuses_a_jump_and_ends_the_long_jump(interpreter):
    interpreter.press(POWER_UP)
    interpreter.charge_jump()
    assert interpreter.standing_long_jump
    assert interpreter.jump(1) == 0x48
    assert not interpreter.standing_long_jump


def test_being_airborne_is_the_first_refusal(body, interpreter):
    interpreter.set_abilities(Abilities(burden=2))
    body.take_off(ZERO)
    assert interpreter.jump(1) == 0x24


def test_fallen_blocks_a_jump_and_falling_does_not():
    assert blocks_jump(commands.FALLEN)
    assert not blocks_jump(commands.FALLING)


@pytest.mark.parametrize(
    "command",
    [0, READY, WAVE, CASTING, POWER_UP, commands.RUN_FORWARD, commands.SIDESTEP_LEFT, 0x8000003D],
)
def test_sixteen_bits_name_a_command(command):
    assert widen(command & 0xFFFF) == command

from portalspace.actors.movement.outbound import action_of
from portalspace.net import messages as m
from portalspace.world.motion import commands
from portalspace.world.motion.commands import HoldKey
from portalspace.world.motion.outputs import JumpReport, PositionReport, StateReport
from portalspace.world.motion.states import STILL, MotionState, OneShot
from portalspace.world.vectors import Vec3
from tests.world.motion.support import WAVE, at


def test_idle_axes_are_left_out():
    report = StateReport(STILL, HoldKey.NONE, (), at(), grounded=True, standing_long_jump=False)
    assert action_of(report) == m.MoveToState(
        raw_state=m.RawMotionState(hold_key=1, style=0x8000003D), position=at()
    )


def test_held_keys_go_as_whole_commands_and_actions_as_sixteen_bits():
    keys = MotionState(
        forward=commands.WALK_FORWARD, sidestep=commands.SIDESTEP_LEFT, turn=commands.TURN_LEFT
    )
    wave = OneShot(WAVE, stamp=4, autonomous=True)
    report = StateReport(keys, HoldKey.RUN, (wave,), at(), grounded=False, standing_long_jump=True)
    raw_state = m.RawMotionState(
        hold_key=2,
        style=0x8000003D,
        forward_command=0x45000005,
        sidestep_command=0x65000010,
        turn_command=0x6500000E,
        commands=(m.MotionItem(0x87, 4, True),),
    )
    assert action_of(report) == m.MoveToState(
        raw_state=raw_state, position=at(), contact=False, standing_long_jump=True
    )


def test_positions_and_jumps():
    assert action_of(PositionReport(at(), False)) == m.AutonomousPosition(
        position=at(), contact=False
    )
    assert action_of(JumpReport(0.5, Vec3(0, 4, 5), at())) == m.Jump(
        extent=0.5, velocity=Vec3(0, 4, 5), position=at()
    )

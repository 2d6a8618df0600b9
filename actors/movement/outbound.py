"""The player's reports as game actions. The Directory adds their stamps."""

from portalspace.actors.protocol.bodies import Report
from portalspace.net import messages as m
from portalspace.world.motion import outputs
from portalspace.world.motion.commands import READY


def action_of(report: outputs.Report) -> Report:
    match report:
        case outputs.PositionReport():
            return m.AutonomousPosition(position=report.position, contact=report.grounded)
        case outputs.JumpReport():
            return m.Jump(extent=report.power, velocity=report.velocity, position=report.position)
        case outputs.StateReport():
            return m.MoveToState(
                raw_state=_keys(report),
                position=report.position,
                contact=report.grounded,
                standing_long_jump=report.standing_long_jump,
            )


def _keys(report: outputs.StateReport) -> m.RawMotionState:
    """An idle axis is left out, and so are the speeds, since a key's is always 1."""
    state = report.state
    return m.RawMotionState(
        hold_key=int(report.hold_key),
        style=state.style,
        forward_command=None if state.forward == READY else state.forward,
        sidestep_command=state.sidestep or None,
        turn_command=state.turn or None,
        commands=tuple(
            m.MotionItem(action.command & 0xFFFF, action.stamp, action.autonomous, action.speed)
            for action in report.actions
        ),
    )

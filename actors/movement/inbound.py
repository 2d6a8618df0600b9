"""The server's motion messages, in the terms of the rules."""

import functools
from operator import attrgetter
from typing import Any

from portalspace.net import messages as m
from portalspace.world.motion.commands import NO_COMMAND, READY, widen
from portalspace.world.motion.parameters import MovementParameters
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.position import Position

# ACE stops waiting for a player's walk after this long, and tells nobody that it has.
_GIVE_UP_AFTER = 15.0

_Axes = tuple[Any, ...]
_AXES = attrgetter(
    "style",
    *(
        f"{axis}_{part}"
        for axis in ("forward", "sidestep", "turn")
        for part in ("command", "speed")
    ),
)


def movement_of(message: m.UpdateMotion) -> ServerMovement:
    motion = message.motion
    if type(motion) is m.InterpretedMotion and not (motion.sticky_guid or motion.state.commands):
        return _keys(
            _AXES(motion.state), motion.stance, message.autonomous, motion.standing_long_jump
        )
    return ServerMovement(_order(motion), widen(motion.stance), message.autonomous)


@functools.lru_cache(256)
def _keys(axes: _Axes, stance: int, autonomous: bool, standing_long_jump: bool) -> ServerMovement:
    """Most messages are one of a few, such as a run or a stop."""
    order = AdoptState(_state(axes), standing_long_jump=standing_long_jump)
    return ServerMovement(order, widen(stance), autonomous)


def _order(motion: m.Motion) -> AdoptState | Approach | Face:
    match motion:
        case m.InterpretedMotion(state=state):
            actions = tuple(
                OneShot(widen(item.command), item.speed, item.sequence, item.autonomous)
                for item in state.commands
            )
            return AdoptState(
                _state(_AXES(state)), actions, motion.sticky_guid, motion.standing_long_jump
            )
        case m.MoveToObject():
            return _approach(motion, motion.target_guid)
        case m.MoveToPosition():
            return _approach(motion, None)
        case m.TurnToObject():
            return _face(motion.target_heading, motion.params, motion.target_guid)
        case m.TurnToHeading():
            return _face(motion.params.desired_heading, motion.params, None)


def _state(axes: _Axes) -> MotionState:
    style, forward, forward_speed, sidestep, sidestep_speed, turn, turn_speed = axes
    return MotionState(
        widen(style or NO_COMMAND),
        *_axis(forward or READY, forward_speed),
        *_axis(sidestep, sidestep_speed),
        *_axis(turn, turn_speed),
    )


def _axis(command: int | None, speed: float | None) -> tuple[int, float]:
    return widen(command) if command else NO_COMMAND, 1.0 if speed is None else speed


def _approach(motion: m.MoveToObject | m.MoveToPosition, target: int | None) -> Approach:
    sent = motion.params
    params = MovementParameters(
        sent.flags,
        sent.distance_to_object,
        sent.min_distance,
        sent.fail_distance,
        sent.speed,
        sent.walk_run_threshold,
        sent.desired_heading,
        give_up_after=_GIVE_UP_AFTER,
    )
    return Approach(Position(motion.cell, motion.origin), params, motion.run_rate, target)


def _face(heading: float, sent: m.TurnToParameters, target: int | None) -> Face:
    return Face(heading, MovementParameters(sent.flags, speed=sent.speed), target)

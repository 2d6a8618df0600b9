"""What a body is doing: a style and three axes, either as asked for or as performed."""

import math
from typing import NamedTuple

from portalspace.world.motion.commands import (
    NO_COMMAND,
    NON_COMBAT,
    READY,
    RUN_FORWARD,
    SIDESTEP_LEFT,
    SIDESTEP_RIGHT,
    SIDESTEPS,
    STYLE,
    SUBSTATE,
    TURN_LEFT,
    TURN_RIGHT,
    TURNS,
    WALK_BACKWARDS,
    WALK_FORWARD,
    HoldKey,
)
from portalspace.world.motion.formulas import RUN_SPEED, SIDESTEP_SPEED, TURN_SPEED, WALK_SPEED

_OPPOSITES = {
    WALK_BACKWARDS: (WALK_FORWARD, -0.65),
    TURN_LEFT: (TURN_RIGHT, -1.0),
    SIDESTEP_LEFT: (SIDESTEP_RIGHT, -1.0),
}
_FORWARD_SPEEDS = {WALK_FORWARD: WALK_SPEED, RUN_FORWARD: RUN_SPEED}
_SIDESTEP_FACTOR = WALK_SPEED / 2 / SIDESTEP_SPEED
_FASTEST_SIDESTEP = 3.0
_RUNNING_TURN_FACTOR = 1.5

STAMP_RANGE = 0x8000


class OneShot(NamedTuple):
    """A motion that plays once, such as a swing or a wave."""

    command: int
    speed: float = 1.0
    stamp: int = 0
    autonomous: bool = False

    def is_newer_than(self, stamp: int) -> bool:
        lead = self.stamp % STAMP_RANGE - stamp % STAMP_RANGE
        return lead > 0 if abs(lead) < STAMP_RANGE // 2 else lead < 0


class MotionState(NamedTuple):
    """A raw state holds keys as pressed, and runs by its hold key.

    An interpreted state knows only forward, right and clockwise, at signed speeds.
    """

    style: int = NON_COMBAT
    forward: int = READY
    forward_speed: float = 1.0
    sidestep: int = NO_COMMAND
    sidestep_speed: float = 1.0
    turn: int = NO_COMMAND
    turn_speed: float = 1.0

    @property
    def is_still(self) -> bool:
        return self.forward == READY and not self.sidestep and not self.turn

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.forward_speed + self.sidestep_speed + self.turn_speed)

    @property
    def rates(self) -> tuple[float, float, float]:
        """An interpreted state's m/s to the right, m/s ahead and degrees/s clockwise."""
        return (
            SIDESTEP_SPEED * self.sidestep_speed if self.sidestep == SIDESTEP_RIGHT else 0.0,
            _FORWARD_SPEEDS.get(self.forward, 0.0) * self.forward_speed,
            TURN_SPEED * self.turn_speed if self.turn == TURN_RIGHT else 0.0,
        )

    def starting(self, command: int, speed: float = 1.0) -> "MotionState":
        if command in TURNS:
            return self._replace(turn=command, turn_speed=speed)
        if command in SIDESTEPS:
            return self._replace(sidestep=command, sidestep_speed=speed)
        if command & SUBSTATE:
            return self._replace(forward=command, forward_speed=speed)
        if command & STYLE:
            return self._replace(style=command, forward=READY, forward_speed=1.0)
        return self

    def stopping(self, command: int) -> "MotionState":
        if command in TURNS:
            return self._replace(turn=NO_COMMAND, turn_speed=1.0)
        if command in SIDESTEPS:
            return self._replace(sidestep=NO_COMMAND, sidestep_speed=1.0)
        if command == self.forward:
            return self._replace(forward=READY, forward_speed=1.0)
        return self

    def interpreted(self, hold_key: HoldKey, run_rate: float) -> "MotionState":
        """What a creature does for this raw state."""
        return MotionState(
            self.style,
            *interpret(self.forward, self.forward_speed, hold_key, run_rate),
            *interpret(self.sidestep, self.sidestep_speed, hold_key, run_rate),
            *interpret(self.turn, self.turn_speed, hold_key, run_rate),
        )


STILL = MotionState()


def interpret(command: int, speed: float, hold_key: HoldKey, run_rate: float) -> tuple[int, float]:
    """The command and speed that a creature performs for a raw one."""
    command, factor = _OPPOSITES.get(command, (command, 1.0))
    speed *= factor * (_SIDESTEP_FACTOR if command == SIDESTEP_RIGHT else 1.0)
    if hold_key != HoldKey.RUN:
        return command, speed
    if command == WALK_FORWARD:
        return RUN_FORWARD if speed > 0 else WALK_FORWARD, speed * run_rate
    if command == SIDESTEP_RIGHT:
        return command, min(max(speed * run_rate, -_FASTEST_SIDESTEP), _FASTEST_SIDESTEP)
    return command, speed * _RUNNING_TURN_FACTOR if command == TURN_RIGHT else speed

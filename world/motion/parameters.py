"""The terms of a move-to: how near to go, how fast, and when to give up."""

import enum
import math
from typing import NamedTuple

import attrs

from portalspace.classes import frozen
from portalspace.world.cells import EPSILON
from portalspace.world.motion.commands import (
    NO_COMMAND,
    RUN_FORWARD,
    WALK_BACKWARDS,
    WALK_FORWARD,
    HoldKey,
)


class MoveFlag(enum.IntFlag):
    CAN_WALK = 0x1
    CAN_RUN = 0x2
    CAN_SIDESTEP = 0x4
    CAN_WALK_BACKWARDS = 0x8
    CAN_CHARGE = 0x10
    FAIL_WALK = 0x20
    USE_FINAL_HEADING = 0x40
    STICKY = 0x80
    MOVE_AWAY = 0x100
    MOVE_TOWARDS = 0x200
    USE_SPHERES = 0x400
    SET_HOLD_KEY = 0x800
    AUTONOMOUS = 0x1000
    MODIFY_RAW_STATE = 0x2000
    MODIFY_INTERPRETED_STATE = 0x4000
    CANCEL_MOVE_TO = 0x8000
    STOP_COMPLETELY = 0x10000
    DISABLE_JUMP_DURING_LINK = 0x20000


DEFAULT_FLAGS = 0x1EE0F


class Gait(NamedTuple):
    """How to cover a distance. With NO_COMMAND there is none to cover."""

    command: int
    hold_key: HoldKey
    moving_away: bool

    @property
    def facing(self) -> float:
        """Degrees between the bearing of the goal and the heading to keep."""
        if self.command in (WALK_FORWARD, RUN_FORWARD):
            return 180.0 if self.moving_away else 0.0
        return 180.0 if self.command == WALK_BACKWARDS and not self.moving_away else 0.0


@frozen
class MovementParameters:
    """A server sends the first seven; the rest are the client's own.

    Past `replan_angle` off course a body stops and turns on the spot, where it would otherwise
    circle a goal that lies inside its turning radius. With `checks_level`, it fails when it gets
    to a goal indoors and finds that on another floor. It ends the move when it has got no nearer
    for `give_up_after` seconds, which the original client never does.
    """

    flags: int = attrs.field(default=DEFAULT_FLAGS, converter=int)
    distance_to_object: float = 0.6
    min_distance: float = 0.0
    fail_distance: float = 3.4028235e38
    speed: float = 1.0
    walk_run_threshold: float = 15.0
    desired_heading: float = 0.0
    hold_key: HoldKey = HoldKey.INHERIT
    ignore_height: bool = False
    checks_level: bool = False
    replan_angle: float = 180.0
    give_up_after: float = math.inf

    def has(self, flag: MoveFlag) -> bool:
        # An IntFlag's own `&` builds a member, which is too slow for every step.
        return self.flags & int(flag) != 0

    @property
    def is_finite(self) -> bool:
        """Whether the numbers that reach a body's pose are usable."""
        return math.isfinite(self.speed + self.desired_heading)

    def gait(self, distance: float) -> Gait:
        away, towards = self.has(MoveFlag.MOVE_AWAY), self.has(MoveFlag.MOVE_TOWARDS)
        hold_key = HoldKey.RUN if self.runs(distance) else HoldKey.NONE
        if away and not towards:
            if distance < self.min_distance:
                return Gait(WALK_FORWARD, hold_key, moving_away=True)
        elif distance > self.distance_to_object:
            return Gait(WALK_FORWARD, hold_key, moving_away=False)
        elif away and distance < self.min_distance + EPSILON:
            return Gait(WALK_BACKWARDS, hold_key, moving_away=True)
        return Gait(NO_COMMAND, hold_key, moving_away=False)

    def runs(self, distance: float) -> bool:
        is_far = distance - self.distance_to_object > self.walk_run_threshold
        return self.has(MoveFlag.CAN_CHARGE) or (
            self.has(MoveFlag.CAN_RUN) and (is_far or not self.has(MoveFlag.CAN_WALK))
        )

"""Angles between headings, and distances between bodies."""

import math

from portalspace.world.cells import EPSILON
from portalspace.world.motion.commands import TURN_RIGHT
from portalspace.world.vectors import Vec3


def turn_needed(start: float, goal: float, turn: int = TURN_RIGHT) -> float:
    """Degrees from `start` to `goal` in the direction of `turn`."""
    clockwise = (goal - start) % 360
    if min(clockwise, 360 - clockwise) < EPSILON:
        return 0.0
    return clockwise if turn == TURN_RIGHT else 360 - clockwise


def has_passed(heading: float, goal: float, turn: int) -> bool:
    """Whether `heading` lies beyond `goal` in the direction of `turn`, the short way round."""
    lead = heading - goal
    is_clockwise_of_goal = 0 < lead <= 180 or lead < -180
    return is_clockwise_of_goal == (turn == TURN_RIGHT)


def cylinder_distance(offset: Vec3, radii: float, height: float, other_height: float) -> float:
    """The game's distance to a body at `offset`, negative on overlap. `radii` sums both."""
    gap = offset.length - radii
    clearance = offset.z - height if offset.z >= 0 else -offset.z - other_height
    if (gap > 0) != (clearance > 0):
        return max(gap, clearance)
    return math.hypot(gap, clearance) * (1 if gap > 0 else -1)

"""Draws a remote body through the positions that the server has reported."""

import math
from typing import NamedTuple

from portalspace.world.cells import EPSILON
from portalspace.world.motion.manager import MovementManager
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.stride import Stride
from portalspace.world.position import Position

MAX_POINTS = 20

_REACHED = 0.05
_NEARLY_REACHED = 0.2
_SNAP_OUTDOORS = 100.0
_SNAP_INDOORS = 20.0
_FALLBACK_SPEED = 7.5
_STEPS_PER_CHECK = 5
_LEAST_PROGRESS = 0.3
_MOST_FAILURES = 3


class _Point(NamedTuple):
    position: Position
    keep_heading: bool


class Interpolation:
    """Holds MAX_POINTS at most, and drops the oldest."""

    __slots__ = (
        "_body",
        "_failures",
        "_last",
        "_movement",
        "_seconds",
        "_started_at",
        "_steps",
        "points",
    )

    def __init__(self, body: PhysicsBody, movement: MovementManager) -> None:
        self._body, self._movement = body, movement
        self.points: list[_Point] = []
        self._last: _Point | None = None
        self._failures = self._steps = 0
        self._seconds = self._started_at = 0.0

    def add(self, position: Position, *, keep_heading: bool = False) -> None:
        body, points = self._body, self.points
        previous = points[-1].position if points else body.position
        limit = _SNAP_INDOORS if body.position.indoors else _SNAP_OUTDOORS
        if previous.distance_to(position) > limit:
            self._failures = _MOST_FAILURES + 1
        elif body.position.distance_to(position) <= _REACHED:
            self.clear()
            if not keep_heading:
                body.face(position.heading)
            return
        while points and points[-1].position.distance_to(position) < _REACHED:
            points.pop()
        self._last = _Point(position, keep_heading)
        points.append(self._last)
        del points[:-MAX_POINTS]

    def clear(self) -> None:
        self.points.clear()
        self._failures = self._steps = 0

    def time_to_arrive(self) -> float:
        """How long the first point will take, so that the rest of a step is not lost on it."""
        if not self.points or not self._body.in_contact:
            return math.inf
        metres = self._body.position.distance_to(self.points[0].position)
        return max(metres, _REACHED) / self._speed()

    def steer(self, stride: Stride, seconds: float) -> Stride:
        body = self._body
        if not self.points or not body.in_contact:
            return stride
        position, keep_heading = self.points[0]
        offset = body.position.offset_to(position)
        distance, speed = offset.length, self._speed()
        if self._has_stalled(distance, speed, seconds) and not self._movement.sticky.target:
            self._failures += distance >= _NEARLY_REACHED
            self._drop_point()
            return stride
        if distance > speed * seconds:
            offset = offset.scaled(speed * seconds / distance)
        keep_heading = keep_heading or self._movement.move_to.trip is not None
        return Stride(offset, body.heading if keep_heading else position.heading, guided=True)

    def recover(self) -> None:
        """After a step: passes a point that was reached, and snaps if walking has failed."""
        body, points = self._body, self.points
        if self._last and self._failures > (_MOST_FAILURES if points else 0):
            position, keep_heading = self._last
            self.clear()
            body.put(position.facing(body.heading) if keep_heading else position)
        elif points and body.in_contact:
            position = points[0].position
            if body.position.distance_to(position) < _REACHED:
                self._drop_point()
                if not points:
                    self.clear()
                # Only the server knows which room a point is in, and what it stands on.
                body.put(Position(position.cell, position.origin, body.position.rotation))

    def _drop_point(self) -> None:
        del self.points[0]
        self._steps = 0

    def _speed(self) -> float:
        speed = 2 * self._movement.interpreter.running_speed if self._body.is_creature else 0
        return speed if speed > EPSILON else _FALLBACK_SPEED

    def _has_stalled(self, distance: float, speed: float, seconds: float) -> bool:
        if self._steps == 0:
            self._started_at, self._seconds = distance, 0.0
        self._steps = (self._steps + 1) % _STEPS_PER_CHECK
        possible = speed * self._seconds
        self._seconds += seconds
        return self._steps == 0 and self._started_at - distance < _LEAST_PROGRESS * possible

"""The way of a remote body that nothing needs to step, as a value that any thread can read."""

import math
from collections.abc import Iterator

import attrs

from portalspace.world.collision.sweep import sweep
from portalspace.world.frozen import frozen
from portalspace.world.geometry import Geometry
from portalspace.world.motion.footing import glided
from portalspace.world.motion.stride import Rates, Stride
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import ZERO, Vec3

_NO_TIME = 1e-9
SMALL_CORRECTION = 0.5
# A course that has less time left is not worth keeping, and might carry the body past its goal.
_NEARLY_OVER = 0.2
_SAME_HEADING = 1.0


@frozen
class RemoteCourse:
    """From `began`, the body glides to `start` for `glide` seconds, and then moves at `rates`.

    `before` is where the glide begins. From `ends` on, it stays where it has got to. An arc is
    made of straight strides of `step` seconds. A body that `steers` for a goal keeps its own
    heading, whatever the server reports.
    """

    began: float
    ends: float
    before: Position
    glide: float
    start: Position
    rates: Rates
    scale: float
    step: float
    steers: bool
    _shape: Shape = attrs.field(repr=False)
    _geometry: Geometry = attrs.field(repr=False, eq=False)

    @property
    def is_arc(self) -> bool:
        right, ahead, clockwise = self.rates
        return bool(clockwise and (right or ahead))

    def pose_at(self, now: float) -> tuple[Position, Vec3]:
        """The position and the velocity."""
        seconds = max(min(now, self.ends) - self.began, 0.0)
        if seconds < self.glide:
            way = self.before.offset_to(self.start)
            there = glided(
                self._geometry, self._shape, self.before, way.scaled(seconds / self.glide)
            )
            return there.facing(self.start.heading), way.scaled(1 / self.glide)
        position, heading, velocity = self.start, self.start.heading, ZERO
        for part in self.parts(seconds - self.glide):
            offset, turned, _ = Stride.at(self.rates, heading, self.scale, part)
            if offset != ZERO:
                there = sweep(self._geometry, self._shape, position, offset).position
                position, velocity = there, position.offset_to(there).scaled(1 / part)
            if turned != heading:
                position, heading = position.facing(turned), turned
        if seconds == self.glide:
            velocity = Stride.at(self.rates, heading, self.scale, 1.0).offset
        return position, velocity

    def confirmed_by(self, report: Position, now: float) -> "RemoteCourse | None":
        """The rest of a straight course, from a report that agrees with it. None for any other."""
        seconds, heading = now - self.began - self.glide, self.start.heading
        if self.rates[2] or seconds < 0 or self.ends - now <= _NEARLY_OVER:
            return None
        if not self.steers and abs((report.heading - heading + 180) % 360 - 180) > _SAME_HEADING:
            return None
        east, north, _ = Stride.at(self.rates, heading, self.scale, seconds).offset
        way = self.start.offset_to(report)
        error = math.hypot(way.x - east, way.y - north)
        if error > SMALL_CORRECTION or abs(way.z) > math.hypot(east, north) + SMALL_CORRECTION:
            return None
        start = Position(report.cell, report.origin, self.start.rotation)
        return RemoteCourse(
            now,
            self.ends,
            start,
            0.0,
            start,
            self.rates,
            self.scale,
            self.step,
            self.steers,
            self._shape,
            self._geometry,
        )

    def parts(self, seconds: float) -> Iterator[float]:
        """The strides that make up the first `seconds` after the glide."""
        while self.is_arc and seconds > self.step:
            yield self.step
            seconds -= self.step
        if seconds > _NO_TIME:
            yield seconds

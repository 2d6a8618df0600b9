"""The way of a remote body that nothing needs to step, as a value that any thread can read."""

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


@frozen
class RemoteCourse:
    """From `began`, the body glides to `start` for `glide` seconds, and then moves at `rates`.

    `before` is where the glide begins. From `ends` on, it stays where it has got to. An arc is
    made of straight strides of `step` seconds.
    """

    began: float
    ends: float
    before: Position
    glide: float
    start: Position
    rates: Rates
    scale: float
    step: float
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

    def parts(self, seconds: float) -> Iterator[float]:
        """The strides that make up the first `seconds` after the glide."""
        while self.is_arc and seconds > self.step:
            yield self.step
            seconds -= self.step
        if seconds > _NO_TIME:
            yield seconds

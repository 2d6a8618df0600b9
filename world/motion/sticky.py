"""Keeps an attacker at arm's length from its victim, and facing it, for one second."""

import math
from collections.abc import Callable

from portalspace.world.cells import EPSILON
from portalspace.world.motion.interpreter import MotionInterpreter
from portalspace.world.motion.orders import Target
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.stride import Stride
from portalspace.world.motion.targets import WATCH_RADIUS, TargetManager
from portalspace.world.vectors import ZERO, Vec3

_GAP = 0.3
_SECONDS = 1.0
_QUANTUM = 0.5
_TIMES_RUNNING_SPEED = 5.0


class Sticky:
    __slots__ = ("_body", "_ends_at", "_interpreter", "_on_unstuck", "_targets", "target")

    def __init__(
        self,
        body: PhysicsBody,
        interpreter: MotionInterpreter,
        targets: TargetManager,
        on_unstuck: Callable[[], None],
    ) -> None:
        self._body, self._interpreter, self._targets = body, interpreter, targets
        self._on_unstuck = on_unstuck
        self._ends_at = 0.0
        self.target: PhysicsBody | None = None

    def stick_to(self, target: PhysicsBody) -> None:
        self.unstick()
        if target is not self._body:
            self.target = target
            self._ends_at = self._body.clock.now + _SECONDS
            self._targets.watch(Target(target.guid), WATCH_RADIUS, _QUANTUM)

    def unstick(self) -> None:
        if self.target:
            self.target = None
            self._targets.unwatch()
            self._on_unstuck()

    def steer(self, stride: Stride, seconds: float) -> Stride:
        body, target = self._body, self.target
        if target is None:
            return stride
        offset = body.position.offset_to(target.position)
        excess = offset.length - body.shape.radius - target.shape.radius - _GAP
        reach = _TIMES_RUNNING_SPEED * self._interpreter.max_speed * seconds
        level = math.hypot(offset.x, offset.y)
        direction = Vec3(offset.x / level, offset.y / level) if level > EPSILON else ZERO
        return Stride(
            direction.scaled(min(max(excess, -reach), reach)),
            body.position.bearing_to(target.position),
        )

    def expire(self) -> None:
        if self._body.clock.now > self._ends_at:
            self.unstick()

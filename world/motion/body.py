"""One thing in the world that can move, and the one step that every such thing takes."""

import math
from typing import Protocol

from portalspace.world.animation import MotionTable
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.motion.interpolation import Interpolation
from portalspace.world.motion.manager import MovementManager
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.playback import Playback
from portalspace.world.motion.results import Result
from portalspace.world.motion.stride import Stride
from portalspace.world.motion.targets import Sighting, TargetManager, TargetStatus
from portalspace.world.physics_state import HAS_GRAVITY
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Shape
from portalspace.world.vectors import ZERO, Vec3

_CUTS_PER_STEP = 4
_SHORTEST_CUT = 1e-6
_HUMAN_SHAPE = HUMAN.shape()


class Surroundings(Protocol):
    """What a body needs of the space that holds it."""

    def find(self, guid: int) -> "Body | None":
        """The body of `guid`, or of whoever holds it."""

    def wake(self, body: "Body") -> None: ...

    def obstacles_near(self, body: "Body", metres: float) -> list[Obstacle]: ...

    def note_contact(self, body: "Body", other: int | None) -> None: ...


class _Nowhere:
    def find(self, guid: int) -> "Body | None":
        return None

    def wake(self, body: "Body") -> None:
        pass

    def obstacles_near(self, body: "Body", metres: float) -> list[Obstacle]:
        return []

    def note_contact(self, body: "Body", other: int | None) -> None:
        pass


NOWHERE: Surroundings = _Nowhere()


class Body(PhysicsBody):
    """A physics body with its managers. They are made on first use, so that scenery stays small."""

    __slots__ = (
        "_interpolation",
        "_motion_table",
        "_movement",
        "_targets",
        "heard_at",
        "is_active",
        "surroundings",
    )

    def __init__(
        self,
        guid: int,
        incarnation: int,
        position: Position,
        shape: Shape = _HUMAN_SHAPE,
        *,
        is_creature: bool = True,
        physics_state: int = HAS_GRAVITY,
        scale: float = 1.0,
        grounded: bool = True,
        velocity: Vec3 = ZERO,
        motion_table: MotionTable | None = None,
    ) -> None:
        super().__init__(
            guid,
            incarnation,
            position,
            shape,
            is_creature=is_creature,
            physics_state=physics_state,
            scale=scale,
        )
        self.is_active = False
        self.heard_at = 0.0
        self.surroundings = NOWHERE
        self._motion_table = motion_table
        self._movement: MovementManager | None = None
        self._interpolation: Interpolation | None = None
        self._targets: TargetManager | None = None
        if not grounded and self.falls:
            self.take_off(ZERO)
        self.push(velocity)

    @property
    def movement(self) -> MovementManager:
        if self._movement is None:
            self._movement = MovementManager(self, self.targets)
            if self._motion_table:
                self._movement.interpreter.sink = Playback(self._motion_table)
        return self._movement

    @property
    def interpolation(self) -> Interpolation:
        if self._interpolation is None:
            self._interpolation = Interpolation(self, self.movement)
        return self._interpolation

    @property
    def targets(self) -> TargetManager:
        if self._targets is None:
            self._targets = TargetManager(self, self)
        return self._targets

    @property
    def is_moving_to(self) -> bool:
        return self._movement is not None and self._movement.move_to.trip is not None

    @property
    def is_interpolating(self) -> bool:
        return self._interpolation is not None and bool(self._interpolation.points)

    @property
    def stuck_to(self) -> PhysicsBody | None:
        return self._movement.sticky.target if self._movement else None

    @property
    def is_watched(self) -> bool:
        return self._targets is not None and self._targets.is_watched

    @property
    def is_busy(self) -> bool:
        """Whether another step could change anything."""
        return not self.is_suspended and (
            not self.on_walkable
            or (self._movement is not None and self._movement.is_busy)
            or self.is_interpolating
            or (self._targets is not None and self._targets.is_busy)
        )

    @property
    def is_under_way(self) -> bool:
        """Whether it will move by itself, unlike one that only plays an animation."""
        movement = self._movement
        return not self.is_suspended and (
            not self.on_walkable
            or (movement is not None and (any(movement.interpreter.rates) or self.is_moving_to))
        )

    def advance(self, seconds: float) -> None:
        """Lets `seconds` pass, in steps that are cut so as not to pass what the body heads for."""
        for _ in range(_CUTS_PER_STEP):
            if self._interpolation and self._interpolation.points:
                cut = self._interpolation.time_to_arrive()
            else:
                cut = self._movement.move_to.time_to_arrive() if self._movement else math.inf
            if cut >= seconds - _SHORTEST_CUT:
                break
            self.step(cut)
            seconds -= cut
        self.step(seconds)

    def step(self, seconds: float) -> None:
        self.clock.now += seconds
        start, movement = self.position, self._movement
        stride = self.overrule(self._own_stride(seconds), seconds)
        self.travel(stride, seconds)
        has_moved = self.position is not start
        self.pace = start.offset_to(self.position).scaled(1 / seconds) if has_moved else ZERO
        if stride.heading != self.heading:
            self.heading = stride.heading
            self.position = self.position.facing(stride.heading)
        if self._targets:
            self._targets.step()
        if movement:
            movement.move_to.step(seconds)
            movement.interpreter.retire()
        if self.constraint.limit < math.inf:
            # Only ground covered counts: a blocked body reports nothing, so no echo would free it.
            self.constraint.used += min(stride.offset.length, self.pace.length * seconds)
        if self._interpolation:
            self._interpolation.recover()
        if movement and movement.sticky.target:
            movement.sticky.expire()

    def overrule(self, stride: Stride, seconds: float) -> Stride:
        """Interpolation and then sticking may replace a stride, and the constraint shortens it."""
        if self._interpolation:
            stride = self._interpolation.steer(stride, seconds)
        if self._movement and self._movement.sticky.target:
            stride = self._movement.sticky.steer(stride, seconds)
        if not self.is_local:
            return stride
        offset = self.constraint.restrain(stride.offset, in_contact=self.in_contact)
        return stride if offset is stride.offset else stride._replace(offset=offset)

    def break_off(self, status: TargetStatus, result: Result) -> None:
        """Ends all that tied it to where it was, for a teleport or for leaving the world."""
        if self._targets:
            self._targets.announce(status)
        if self._movement:
            self._movement.move_to.cancel(result)
            self._movement.interpreter.remove_link_animations()
            self._movement.sticky.unstick()
        self.stop_interpolating()
        if self.is_local:
            self.constraint.release()

    def let_go(self) -> None:
        """Ends all that it is doing, for a course or after a long silence."""
        if self._movement:
            self._movement.stop_completely()
            self._movement.sticky.unstick()
        self.drop_managers()
        self.land()

    def drop_managers(self) -> None:
        """Frees them at once. They refer to each other, and would wait for the cycle collector."""
        if self._movement:
            self._movement.dismantle()
        self._movement = self._interpolation = None
        if not self.is_watched:
            self._targets = None

    def stop_interpolating(self) -> None:
        if self._interpolation:
            self._interpolation.clear()

    def obstacles_within(self, metres: float) -> list[Obstacle]:
        """The server keeps remote creatures out of each other, so they do not look."""
        is_swept = self.is_local or self.is_missile
        return self.surroundings.obstacles_near(self, metres) if is_swept else []

    def on_contact(self, other: int | None) -> None:
        self.surroundings.note_contact(self, other)

    def on_leave_ground(self) -> None:
        if self._movement:
            self._movement.interpreter.leave_ground()

    def on_hit_ground(self) -> None:
        if self._movement:
            self._movement.hit_ground()

    def targets_of(self, guid: int) -> TargetManager | None:
        other = self.surroundings.find(guid)
        return other.targets if other else None

    def on_target(self, sighting: Sighting | None) -> None:
        self.surroundings.wake(self)
        if self._movement:
            self._movement.on_target(sighting)

    def _own_stride(self, seconds: float) -> Stride:
        if self._movement is None:
            return Stride(ZERO, self.heading)
        return Stride.at(self._movement.interpreter.rates, self.heading, self.scale, seconds)

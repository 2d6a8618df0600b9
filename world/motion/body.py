"""One thing in the world that can move, and the one step that every such thing takes."""

import math
from typing import Protocol

from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion import physics
from portalspace.world.motion.clock import ObjectClock
from portalspace.world.motion.footing import Footing
from portalspace.world.motion.manager import MovementManager
from portalspace.world.motion.positioning import PositionManager
from portalspace.world.motion.results import Result
from portalspace.world.motion.stride import Stride
from portalspace.world.motion.targets import Sighting, TargetManager, TargetStatus
from portalspace.world.physics_state import FROZEN, HAS_GRAVITY, HIDDEN, MISSILE, STATIC
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Shape
from portalspace.world.sharing import shared
from portalspace.world.vectors import ZERO, Vec3

_SLOWEST = 0.25
# Where the ground is unknown, a missile may fall this far below its launch.
_MISSILE_DROP = 100.0
_CUTS_PER_STEP = 4
_HUMAN_SHAPE = HUMAN.shape()


class Surroundings(Protocol):
    """What a body needs of the space that holds it."""

    @property
    def geometry(self) -> Geometry: ...

    def find(self, guid: int) -> "Body | None":
        """The body of `guid`, or of whoever holds it."""

    def wake(self, body: "Body") -> None: ...


class _Nowhere:
    geometry = NO_GEOMETRY

    def find(self, guid: int) -> "Body | None":
        return None

    def wake(self, body: "Body") -> None:
        pass


NOWHERE: Surroundings = _Nowhere()


class Body:
    """Its managers are made on first use, so that scenery stays small.

    `velocity` is what carries it through the air. `pace` is how fast its last step moved it, by
    any means. `shape` is already scaled; `scale` also lengthens its stride.
    """

    __slots__ = (
        "_movement",
        "_positioning",
        "_targets",
        "clock",
        "footing",
        "guid",
        "heading",
        "in_contact",
        "incarnation",
        "is_active",
        "is_creature",
        "is_local",
        "on_walkable",
        "pace",
        "physics_state",
        "position",
        "scale",
        "shape",
        "surroundings",
        "velocity",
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
    ) -> None:
        self.guid, self.incarnation = guid, incarnation
        self.position, self.heading = position, position.heading
        self.shape, self.scale = shape, scale if 0 < scale < math.inf else 1.0
        self.is_creature, self.physics_state = is_creature, physics_state
        self.is_local = self.is_active = False
        self.in_contact = self.on_walkable = True
        self.velocity = self.pace = ZERO
        self.footing = Footing(position.origin.z)
        self.clock = ObjectClock()
        self.surroundings = NOWHERE
        self._movement: MovementManager | None = None
        self._positioning: PositionManager | None = None
        self._targets: TargetManager | None = None
        if not grounded and self.falls:
            self.take_off(ZERO)
        self.push(velocity)

    @property
    def movement(self) -> MovementManager:
        if self._movement is None:
            self._movement = MovementManager(self)
        return self._movement

    @property
    def positioning(self) -> PositionManager:
        if self._positioning is None:
            self._positioning = PositionManager(self)
        return self._positioning

    @property
    def targets(self) -> TargetManager:
        if self._targets is None:
            self._targets = TargetManager(self)
        return self._targets

    @property
    def falls(self) -> bool:
        return self.physics_state & HAS_GRAVITY != 0

    @property
    def minds_the_ground(self) -> bool:
        """Whether it plays different motions in the air."""
        return self.is_creature and self.falls

    @property
    def is_missile(self) -> bool:
        return self.physics_state & MISSILE != 0

    @property
    def is_suspended(self) -> bool:
        """Time does not move it. A player is hidden while in portal space."""
        return self.physics_state & (STATIC | HIDDEN | FROZEN) != 0

    @property
    def is_moving_to(self) -> bool:
        return self._movement is not None and self._movement.move_to.trip is not None

    @property
    def is_interpolating(self) -> bool:
        return self._positioning is not None and bool(self._positioning.interpolation.points)

    @property
    def is_fully_constrained(self) -> bool:
        return self._positioning is not None and self._positioning.constraint.is_full

    @property
    def stuck_to(self) -> "Body | None":
        return self._positioning.sticky.target if self._positioning else None

    @property
    def is_busy(self) -> bool:
        """Whether another step could change anything."""
        return not self.is_suspended and (
            not self.on_walkable
            or (self._movement is not None and self._movement.is_busy)
            or (self._positioning is not None and self._positioning.is_busy)
            or (self._targets is not None and self._targets.is_busy)
        )

    def advance(self, seconds: float) -> None:
        """One quantum, cut where the body would otherwise pass what it is heading for."""
        for _ in range(_CUTS_PER_STEP):
            cut = self._movement.move_to.time_to_arrive() if self._movement else math.inf
            if self._positioning:
                cut = min(cut, self._positioning.interpolation.time_to_arrive())
            if cut >= seconds:
                break
            self.step(cut)
            seconds -= cut
        self.step(seconds)

    def step(self, seconds: float) -> None:
        self.clock.now += seconds
        start, movement, positioning = self.position, self._movement, self._positioning
        if positioning and not positioning.has_a_say:
            positioning = None
        stride = self._own_stride(seconds)
        if positioning:
            stride = positioning.adjust(stride, seconds)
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
        if positioning:
            positioning.after_step(stride, seconds)

    def travel(self, stride: Stride, seconds: float) -> None:
        physics.travel(self, stride, seconds)

    def face(self, heading: float) -> None:
        self.heading = heading
        self.position = self.position.facing(heading)

    def put(self, position: Position, *, grounded: bool = True) -> None:
        """Sets it down where the server says that it is."""
        self.position, self.heading = position, position.heading
        if not grounded and self.falls:
            self.take_off(self.velocity)
            self.footing = self._footing_in_the_air()
        elif self.falls or self.velocity == ZERO:
            self.feel_ground(position)
            self.land()

    def feel_ground(self, position: Position) -> None:
        """The server says that there is something to stand on at `position`."""
        self.footing = shared(Footing.at(self.surroundings.geometry, self.shape, position))

    def stand_level_with(self, other: "Body") -> None:
        """Without terrain, only what stands on a hill tells the player how high that is.

        A server measures reach in three dimensions, so from the old height all would be refused.
        """
        is_blind = self.is_local and self.on_walkable and not self.surroundings.geometry.has_terrain
        if is_blind and not (self.position.indoors or other.position.indoors or other.is_missile):
            self.position = self.position.at_height(other.footing.level)
            self.footing = Footing(other.footing.level)

    def push(self, velocity: Vec3) -> None:
        """Sets its velocity, in the world's axes. The ground absorbs all but a lift."""
        if not _SLOWEST <= velocity.length < math.inf:
            velocity = ZERO
        is_held_down = self.on_walkable and self.falls and not self.is_missile and velocity.z <= 0
        if velocity == ZERO and (self.on_walkable or self.is_missile or not self.falls):
            self.land()
        elif not is_held_down:
            self.take_off(velocity)

    def take_off(self, velocity: Vec3) -> None:
        was_standing = self.on_walkable
        self.velocity = physics.limited(velocity)
        self.in_contact = self.on_walkable = False
        if self.is_missile or not self.falls:
            self.footing = self._footing_in_the_air()
        if was_standing and self._movement and self.minds_the_ground:
            self._movement.interpreter.leave_ground()

    def land(self) -> None:
        was_standing = self.on_walkable
        self.velocity = ZERO
        self.in_contact = self.on_walkable = True
        if not was_standing and self._movement and self.minds_the_ground:
            self._movement.hit_ground()

    def set_physics_state(self, physics_state: int) -> None:
        """A missile that the server no longer calls one has hit something, and stops."""
        was_missile, self.physics_state = self.is_missile, physics_state
        if was_missile and not self.is_missile:
            self.land()
        elif not self.on_walkable:
            self.push(self.velocity)

    def unstick(self) -> None:
        if self._positioning:
            self._positioning.sticky.unstick()

    def on_target(self, sighting: Sighting | None) -> None:
        """Word from the watched body; None if it is lost."""
        if self._movement:
            self._movement.move_to.on_target(sighting)
        if sighting is None:
            self.unstick()

    def break_off(self, status: TargetStatus, result: Result) -> None:
        """Ends all that tied it to where it was, for a teleport or for leaving the world."""
        if self._targets:
            self._targets.announce(status)
        if self._movement:
            self._movement.move_to.cancel(result)
            self._movement.interpreter.remove_link_animations()
        if self._positioning:
            self._positioning.clear()

    def _own_stride(self, seconds: float) -> Stride:
        if self._movement is None:
            return Stride(ZERO, self.heading)
        right, ahead, clockwise = self._movement.interpreter.rates
        offset = ZERO
        if right or ahead:
            angle, length = math.radians(self.heading), seconds * self.scale
            sin, cos = math.sin(angle) * length, math.cos(angle) * length
            offset = Vec3(ahead * sin + right * cos, ahead * cos - right * sin)
        return Stride(offset, (self.heading + clockwise * seconds) % 360)

    def _footing_in_the_air(self) -> Footing:
        flies_on = self.is_missile or not self.falls
        return Footing(self.position.origin.z - (_MISSILE_DROP if flies_on else 0.0))

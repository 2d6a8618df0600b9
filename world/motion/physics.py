"""A body as physics sees it: a shape that stands, walks, falls and flies."""

import math

from portalspace.world.collision.bodies import DEFAULT_ELASTICITY, Obstacle, respond
from portalspace.world.collision.sweep import Gait, Swept, sweep
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.motion.clock import SHORTEST_STEP, ObjectClock
from portalspace.world.motion.constraint import Constraint
from portalspace.world.motion.footing import Footing, glided, knows_ground
from portalspace.world.motion.formulas import GRAVITY, MAX_SPEED
from portalspace.world.motion.passage import cells_between
from portalspace.world.motion.stride import Stride
from portalspace.world.physics_state import EDGE_SLIDE, FROZEN, HAS_GRAVITY, HIDDEN, MISSILE, STATIC
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.sharing import shared
from portalspace.world.terrain import LANDING_NORMAL_Z
from portalspace.world.vectors import UP, ZERO, Vec3

PLAYER_GUIDS = range(0x50000000, 0x60000000)

_SLOWEST = 0.25
# Where the ground is unknown, a missile may fall this far below its launch.
_MISSILE_DROP = 100.0
# Only the local player's is ever anchored, and its controller gives it one of its own.
_UNBOUND = Constraint()


class PhysicsBody:
    """It has no will of its own: `body.Body` adds the managers that decide on its strides.

    `velocity` is what carries it through the air. `pace` is how fast its last step moved it, by
    any means. `shape` is already scaled; `scale` also lengthens its stride. `shown_ground` is
    the last place near it where the server has shown that something can stand.

    Its last move met the bodies in `touching`, was stopped or turned aside by `blocker`, and was
    held up by `awaited_landblock`, which is not loaded yet.
    """

    __slots__ = (
        "awaited_landblock",
        "blocker",
        "cells_passed",
        "clock",
        "constraint",
        "footing",
        "geometry",
        "guid",
        "heading",
        "in_contact",
        "incarnation",
        "is_creature",
        "is_local",
        "on_walkable",
        "pace",
        "physics_state",
        "position",
        "scale",
        "shape",
        "shown_ground",
        "touching",
        "velocity",
    )

    def __init__(
        self,
        guid: int,
        incarnation: int,
        position: Position,
        shape: Shape,
        *,
        is_creature: bool,
        physics_state: int,
        scale: float,
    ) -> None:
        self.guid, self.incarnation = guid, incarnation
        self.position, self.heading = position, position.heading
        self.shape, self.scale = shape, scale if 0 < scale < math.inf else 1.0
        self.is_creature, self.physics_state = is_creature, physics_state
        self.is_local = False
        self.in_contact = self.on_walkable = True
        self.velocity = self.pace = ZERO
        self.footing = Footing(position.origin.z)
        self.shown_ground = position
        self.touching: tuple[int, ...] = ()
        self.blocker: int | None = None
        self.awaited_landblock: int | None = None
        self.cells_passed: tuple[Position, ...] = ()
        self.constraint = _UNBOUND
        self.clock = ObjectClock()
        self.geometry = NO_GEOMETRY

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
        """Whether it is static, frozen or hidden, as a player is in portal space."""
        return self.physics_state & (STATIC | HIDDEN | FROZEN) != 0

    @property
    def knows_ground(self) -> bool:
        """False where the height of the ground under it is a guess."""
        return knows_ground(self.geometry, self.position)

    def travel(self, stride: Stride, seconds: float) -> None:
        if not self.on_walkable:
            self._fly(stride.offset, seconds)
        elif stride.guided:
            self.position = glided(self.geometry, self.shape, self.position, stride.offset)
            self.footing = self.footing._replace(level=self.position.origin.z)
        elif stride.offset != ZERO:
            self._walk(stride.offset, seconds)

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
        self.shown_ground = position
        self.footing = shared(Footing.at(self.geometry, self.shape, position))

    def stand_level_with(self, other: "PhysicsBody") -> None:
        """A player who is guessing its height takes that of the body that it has reached.

        A server measures reach in three dimensions, so from the old height all would be refused.
        """
        is_guessing = self.is_local and self.on_walkable and not self.knows_ground
        if is_guessing and not (self.position.indoors or other.is_missile):
            self.stand_at_height(other.footing.level)
            self.shown_ground = other.position.at_height(other.footing.level)

    def stand_at_height(self, z: float) -> None:
        self.position, self.footing = self.position.at_height(z), Footing(z)

    def push(self, velocity: Vec3) -> None:
        """Sets its velocity, in the world's axes. One that stands reacts only to an upward push."""
        if not _SLOWEST <= velocity.length < math.inf:
            velocity = ZERO
        is_held_down = self.on_walkable and self.falls and not self.is_missile and velocity.z <= 0
        if velocity == ZERO and (self.on_walkable or self.is_missile or not self.falls):
            self.land()
        elif not is_held_down:
            self.take_off(velocity)

    def take_off(self, velocity: Vec3) -> None:
        was_standing = self.on_walkable
        self.velocity = limited(velocity)
        self.in_contact = self.on_walkable = False
        if self.is_missile or not self.falls:
            self.footing = self._footing_in_the_air()
        if was_standing and self.minds_the_ground:
            self.on_leave_ground()

    def land(self) -> None:
        was_standing = self.on_walkable
        self.velocity = ZERO
        self.in_contact = self.on_walkable = True
        if not was_standing and self.minds_the_ground:
            self.on_hit_ground()

    def set_physics_state(self, physics_state: int) -> None:
        """A missile that the server no longer calls one has hit something, and stops."""
        was_missile, self.physics_state = self.is_missile, physics_state
        if was_missile and not self.is_missile:
            self.land()
        elif not self.on_walkable:
            self.push(self.velocity)

    def obstacles_within(self, metres: float) -> list[Obstacle]:
        """The other bodies that it can run into."""
        return []

    def on_contact(self, other: int | None) -> None:
        """Called when it runs into a body, and with None when a missile hits anything else."""

    def on_leave_ground(self) -> None:
        """Called when a creature that was standing starts to jump or fall."""

    def on_hit_ground(self) -> None:
        """Called when a creature lands."""

    def _footing_in_the_air(self) -> Footing:
        flies_on = self.is_missile or not self.falls
        return Footing(self.position.origin.z - (_MISSILE_DROP if flies_on else 0.0))

    def _walk(self, offset: Vec3, seconds: float) -> None:
        # The server keeps a remote body off precipices, or else reports its fall.
        may_walk_off = self.is_local and not self.physics_state & EDGE_SLIDE
        gait = Gait.WALK_OFF if may_walk_off else Gait.WALK
        swept = self._move(offset, gait)
        if swept.ground:
            self.footing = self.footing.moved_to(swept.position.origin.z, swept.ground)
        elif self.falls:
            self.take_off(offset.scaled(1 / seconds))

    def _fly(self, offset: Vec3, seconds: float) -> None:
        """The arc is swept as short chords."""
        gravity = GRAVITY if self.falls else 0.0
        gait = Gait.MISSILE if self.is_missile else Gait.FLY
        parts = math.ceil(seconds / SHORTEST_STEP - 1e-6) if gravity else 1
        part, drift = seconds / max(parts, 1), offset.scaled(1 / max(parts, 1))
        for _ in range(max(parts, 1)):
            east, north, up = self.velocity
            chord = Vec3(east, north, up - gravity * part / 2).scaled(part).plus(drift)
            swept = self._move(chord, gait)
            if swept.ground or (swept.wall and self.is_missile):
                if self.is_missile and self.blocker is None:
                    self.on_contact(None)
                self.footing = self.footing.moved_to(swept.position.origin.z, swept.ground or UP)
                self.land()
                return
            # It bounces a little off a wall or a ceiling, and slides down a steep slope.
            self.in_contact = swept.wall is not None and swept.wall.z >= LANDING_NORMAL_Z
            velocity = respond(
                Vec3(east, north, up - gravity * part),
                swept.wall,
                was_walkable=False,
                walkable=False,
                elasticity=0.0 if self.in_contact else DEFAULT_ELASTICITY,
            )
            self.velocity = limited(velocity)

    def _move(self, offset: Vec3, gait: Gait) -> Swept:
        here, geometry, shape = self.position, self.geometry, self.shape
        obstacles = self.obstacles_within(offset.length + shape.reach)
        if gait is Gait.MISSILE:  # It is not stopped by its shooter.
            obstacles = [each for each in obstacles if not each.overlaps(shape, here)]
        floor = self.footing.assumed_floor(geometry, here)
        swept = sweep(geometry, shape, here, offset, obstacles, gait=gait, floor=floor)
        if swept.position != here:
            self.position = swept.position
        if self.is_local and swept.position.cell != here.cell:

            def position_after(fraction: float) -> Position:
                part = offset.scaled(fraction)
                return sweep(
                    geometry, shape, here, part, obstacles, gait=gait, floor=floor
                ).position

            self.cells_passed += cells_between(geometry, here, swept.position, position_after)
        self.blocker = None
        for guid in swept.touched:
            if guid not in self.touching:
                self.on_contact(guid)
            if any(each.guid == guid and not each.ethereal for each in obstacles):
                self.blocker = guid
        self.touching, self.awaited_landblock = swept.touched, swept.missing
        return swept


def limited(velocity: Vec3) -> Vec3:
    speed = velocity.length
    return velocity.scaled(MAX_SPEED / speed) if speed > MAX_SPEED else velocity

"""A body as physics sees it: a shape that stands, walks, falls and flies."""

import math

from portalspace.world.cells import NO_CELL
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.motion.clock import ObjectClock
from portalspace.world.motion.constraint import Constraint
from portalspace.world.motion.footing import Footing, Surface, terrain_under
from portalspace.world.motion.formulas import GRAVITY, MAX_SPEED
from portalspace.world.motion.stride import Stride
from portalspace.world.physics_state import FROZEN, HAS_GRAVITY, HIDDEN, MISSILE, STATIC
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.sharing import shared
from portalspace.world.vectors import ZERO, Vec3

_SLOWEST = 0.25
# Where the ground is unknown, a missile may fall this far below its launch.
_MISSILE_DROP = 100.0
# Metres down for each metre along, on the steepest walkable slope.
_STEEPEST_DESCENT = 1.13
_LANDING_HALVINGS = 10
_TOUCHING = 0.001


class PhysicsBody:
    """It has no will of its own: `body.Body` adds the managers that decide on its strides.

    `velocity` is what carries it through the air. `pace` is how fast its last step moved it, by
    any means. `shape` is already scaled; `scale` also lengthens its stride. `shown_ground` is
    the last place near it where the server has shown that something can stand.
    """

    __slots__ = (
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
        self.constraint = Constraint()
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
        """Time does not move it. A player is hidden while in portal space."""
        return self.physics_state & (STATIC | HIDDEN | FROZEN) != 0

    @property
    def knows_ground(self) -> bool:
        """False where the height of the ground under it is a guess."""
        return self.geometry.has_terrain and not self.position.indoors

    def travel(self, stride: Stride, seconds: float) -> None:
        if not self.on_walkable:
            _fly(self, stride.offset, seconds)
        elif stride.guided:
            _glide(self, stride.offset)
        elif stride.offset != ZERO:
            _walk(self, stride.offset, seconds)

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
        """Without terrain, only what stands on a hill tells the player how high that is.

        A server measures reach in three dimensions, so from the old height all would be refused.
        """
        is_guessing = self.is_local and self.on_walkable and not self.knows_ground
        if is_guessing and not (self.position.indoors or other.is_missile):
            self.stand_at_height(other.footing.level)
            self.shown_ground = other.position.at_height(other.footing.level)

    def stand_at_height(self, z: float) -> None:
        self.position, self.footing = self.position.at_height(z), Footing(z)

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

    def on_leave_ground(self) -> None:
        """Called when a creature that was standing starts to jump or fall."""

    def on_hit_ground(self) -> None:
        """Called when a creature lands."""

    def _footing_in_the_air(self) -> Footing:
        flies_on = self.is_missile or not self.falls
        return Footing(self.position.origin.z - (_MISSILE_DROP if flies_on else 0.0))


def _glide(body: PhysicsBody, offset: Vec3) -> None:
    """Between two of the server's positions, only a cliff is believed over the server."""
    there = body.position.moved(offset)
    terrain = terrain_under(body.geometry, body.shape, there)
    in_cliff = terrain and not terrain.walkable and terrain.z > there.origin.z + body.shape.step_up
    if there.cell != NO_CELL and not in_cliff:
        body.position = there
        body.footing = body.footing.at_level(there.origin.z)


def _walk(body: PhysicsBody, offset: Vec3, seconds: float) -> None:
    here = body.position
    there = here.moved(offset)
    if not body.geometry.has_terrain:
        if there.cell != NO_CELL:
            body.position = there
        return
    surface = _surface(body, there)
    if _is_barred(here, there, surface):
        there = here.moved(_along_contour(offset, surface.normal))
        surface = _surface(body, there)
        if not surface.walkable or _is_barred(here, there, surface):
            return
    drop = here.origin.z - surface.z
    if surface.walkable and drop <= body.shape.drop + _STEEPEST_DESCENT * offset.length:
        body.position = there.at_height(surface.z)
        body.footing = body.footing.on(surface)
        return
    body.position = there
    if body.falls:
        body.take_off(offset.scaled(1 / seconds))


def _is_barred(here: Position, there: Position, surface: Surface) -> bool:
    is_too_steep = not surface.walkable and surface.z > here.origin.z - _TOUCHING
    return is_too_steep or surface.open_sea or there.cell == NO_CELL


def _along_contour(offset: Vec3, normal: Vec3) -> Vec3:
    """The part of `offset` that neither climbs nor descends."""
    steepness = math.hypot(normal.x, normal.y)
    if not steepness:
        return ZERO
    contour = Vec3(-normal.y / steepness, normal.x / steepness)
    return contour.scaled(offset.dot(contour))


def _fly(body: PhysicsBody, offset: Vec3, seconds: float) -> None:
    start, velocity = body.position.moved(offset), body.velocity
    gravity = GRAVITY if body.falls else 0.0

    def after(elapsed: float) -> Position:
        east, north, up = velocity.scaled(elapsed)
        return start.moved(Vec3(east, north, up - gravity * elapsed**2 / 2))

    there = after(seconds)
    surface = _surface(body, there)
    if there.cell == NO_CELL or (surface.open_sea and body.is_creature):
        velocity = Vec3(z=velocity.z)
        start = body.position
        there = after(seconds)
        surface = _surface(body, there)
    is_down = there.origin.z < surface.z
    if is_down and not body.in_contact:
        # A long step would carry the body well past the point where it comes down.
        aloft = 0.0
        for _ in range(_LANDING_HALVINGS):
            middle = (aloft + seconds) / 2
            probe = after(middle)
            if probe.origin.z < (under := _surface(body, probe)).z:
                seconds, there, surface = middle, probe, under
            else:
                aloft = middle
    body.velocity = limited(Vec3(velocity.x, velocity.y, velocity.z - gravity * seconds))
    body.position, body.in_contact = there, False
    if is_down:
        _touch(body, surface)


def _touch(body: PhysicsBody, surface: Surface) -> None:
    body.position = body.position.at_height(surface.z)
    body.footing = body.footing.on(surface)
    if surface.walkable or body.is_missile or not body.falls:
        body.land()
        return
    body.in_contact = True
    into_slope = min(body.velocity.dot(surface.normal), 0.0)
    body.velocity = body.velocity.minus(surface.normal.scaled(into_slope))


def _surface(body: PhysicsBody, position: Position) -> Surface:
    return body.footing.surface(body.geometry, body.shape, position)


def limited(velocity: Vec3) -> Vec3:
    speed = velocity.length
    return velocity.scaled(MAX_SPEED / speed) if speed > MAX_SPEED else velocity

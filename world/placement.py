"""The search for where a body ends up when it is put somewhere. It changes nothing."""

import enum
import math
from collections.abc import Iterable, Iterator

import attrs

from portalspace.world.cells import EPSILON
from portalspace.world.collision import Obstacle
from portalspace.world.geometry import Geometry, ground_under, is_lost
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import LANDING_NORMAL_Z, Ground
from portalspace.world.vectors import UP, Vec3

_SLIDE_RANGE = 4.0
_NARROWEST_RING = 0.48
_TINY_RADIUS = 0.125


class PlacementFlags(enum.IntFlag):
    """The game's SetPosition flags. Only SLIDE changes the search."""

    PLACEMENT = 0x1
    TELEPORT = 0x2
    SLIDE = 0x10
    SEND_POSITION_EVENT = 0x1000

    FIRST_ENTRY = PLACEMENT | SLIDE
    CORRECTION = TELEPORT | SLIDE | SEND_POSITION_EVENT


class PlacementError(enum.IntEnum):
    """The game's SetPosition results."""

    OK = 0
    NO_VALID_POSITION = 2
    COLLIDED = 4
    INVALID_ARGUMENTS = 0x100


@attrs.frozen
class Placement:
    """`position` is None after an error, and in a lost cell.

    `touched` holds the GUIDs of the bodies overlapped where the body ends up or, after COLLIDED,
    where it was asked to be.
    """

    error: PlacementError = PlacementError.OK
    position: Position | None = None
    contact_normal: Vec3 | None = None
    walkable: bool = False
    water: bool = False
    touched: tuple[int, ...] = ()

    @property
    def contact(self) -> bool:
        return self.contact_normal is not None

    @property
    def lost_cell(self) -> bool:
        """Nothing is wrong with the request, but there is no cell to hold the body."""
        return self.error is PlacementError.OK and self.position is None


def find_placement(
    geometry: Geometry,
    shape: Shape,
    position: Position,
    flags: int,
    obstacles: Iterable[Obstacle] = (),
    *,
    missile: bool = False,
) -> Placement:
    """Lifts the body out of the ground, slides it clear of others, and steps it down.

    Indoors, or without terrain, it keeps its height and counts as on walkable ground. Indoors it
    never slides, since that might be through a wall. A missile does not step down, and may be
    over open sea. Raises GeometryUnavailable.
    """
    if not all(map(math.isfinite, (*position.origin, *position.rotation, shape.reach))):
        return Placement(PlacementError.INVALID_ARGUMENTS)
    search = _Search(geometry, shape, missile, _within_reach(shape, position, obstacles))
    if is_lost(geometry, position):
        return Placement()
    start = search.lift(position.normalised())
    if start is None:
        return Placement(PlacementError.NO_VALID_POSITION)
    if not search.is_blocked(start):
        return search.settle(start)
    if flags & PlacementFlags.SLIDE:
        clear = start if start.indoors else search.slide(start)
        if clear is not None:
            return search.settle(clear)
    return Placement(PlacementError.COLLIDED, touched=search.touched(start))


@attrs.frozen
class _Search:
    geometry: Geometry
    shape: Shape
    missile: bool
    obstacles: list[Obstacle]

    def lift(self, position: Position) -> Position | None:
        """`position`, raised if it is under the terrain. None if the body may not be there."""
        ground = self._ground(position)
        if ground is None:
            return None if is_lost(self.geometry, position) else position
        if ground.open_sea and not self.missile:
            return None
        return position.at_height(max(position.origin.z, self.shape.resting_height(ground)))

    def slide(self, start: Position) -> Position | None:
        offsets = [start.offset_to(obstacle.position) for obstacle in self.obstacles]
        for offset in _rings(self.shape.moving_spheres[0].radius):
            candidate = self.lift(start.moved(offset))
            # In a crowd the nearest body is nearly always the one in the way.
            distances = [math.dist(other, offset) for other in offsets]
            nearest = sorted(range(len(offsets)), key=distances.__getitem__)
            if candidate and not self._blocks(candidate, (self.obstacles[i] for i in nearest)):
                return candidate
        return None

    def settle(self, position: Position) -> Placement:
        ground = self._ground(position)
        if ground is None:
            return self._placed(position, Ground(position.origin.z, UP, True, 0.0))
        resting = position.at_height(self.shape.resting_height(ground))
        drop = 0.0 if self.missile else self.shape.drop
        gap = position.origin.z - resting.origin.z
        if gap > drop + EPSILON or ground.normal.z < LANDING_NORMAL_Z or self.is_blocked(resting):
            return Placement(position=position, touched=self.touched(position))
        return self._placed(resting, ground)

    def is_blocked(self, position: Position) -> bool:
        return self._blocks(position, self.obstacles)

    def touched(self, position: Position) -> tuple[int, ...]:
        return tuple(o.guid for o in self.obstacles if o.overlaps(self.shape, position))

    def _blocks(self, position: Position, obstacles: Iterable[Obstacle]) -> bool:
        return any(not o.ethereal and o.overlaps(self.shape, position) for o in obstacles)

    def _ground(self, position: Position) -> Ground | None:
        """The terrain under the first sphere, which need not be centred on the origin."""
        foot = position.rotation.rotate(self.shape.moving_spheres[0].centre)
        return ground_under(self.geometry, position.moved(foot))

    def _placed(self, position: Position, ground: Ground) -> Placement:
        return Placement(
            position=position,
            contact_normal=ground.normal,
            walkable=ground.walkable,
            water=ground.water_depth > 0,
            touched=self.touched(position),
        )


def _within_reach(shape: Shape, start: Position, obstacles: Iterable[Obstacle]) -> list[Obstacle]:
    """The obstacles that a slide could meet."""
    limit = _SLIDE_RANGE + shape.reach
    return [
        o for o in obstacles if start.horizontal_distance_to(o.position) <= limit + o.shape.reach
    ]


def _rings(radius: float) -> Iterator[Vec3]:
    """Offsets on widening circles, each clockwise from north, about one body's radius apart."""
    if radius < _TINY_RADIUS:
        extent, spacing = _SLIDE_RANGE / 2, max(radius, _TINY_RADIUS / 2)
    else:
        extent, spacing = _SLIDE_RANGE, max(radius, _NARROWEST_RING)
    if spacing >= extent:
        return
    count = math.ceil(extent / spacing)
    for ring in range(1, count + 1):
        distance = extent * ring / count
        points = 2 * math.ceil(math.pi * distance / spacing)
        for point in range(points):
            angle = math.tau * point / points
            yield Vec3(distance * math.sin(angle), distance * math.cos(angle))

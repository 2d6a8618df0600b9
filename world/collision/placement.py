"""The search for where a body ends up when it is put somewhere. It changes nothing."""

import enum
import math
from collections.abc import Iterable, Iterator

from portalspace.classes import frozen
from portalspace.world.cells import EPSILON, NO_CELL
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.mover import OVERHANG
from portalspace.world.collision.probe import Probe
from portalspace.world.collision.sight import is_clear
from portalspace.world.collision.sites import cell_holding, has_walls
from portalspace.world.geometry import Geometry, ground_under, is_lost
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import LANDING_NORMAL_Z, WALKABLE_NORMAL_Z
from portalspace.world.vectors import Vec3

_SLIDE_RANGE = 4.0
_NARROWEST_RING = 0.48
_TINY_RADIUS = 0.125
_PUSHES = 4
# Of the six ways along the axes, in how many a point inside a solid sees the back of a face.
_INSIDE_ROCK, _INSIDE_OBJECT = 1, 3


class PlacementFlags(enum.IntFlag):
    """The game's SetPosition flags. Only TELEPORT and SLIDE change the search."""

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


@frozen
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
    """Finds the body's cell, lifts it out of the floor, slides it clear, and steps it down.

    Where the floor is unknown, it keeps its height and counts as on walkable ground, and indoors
    it then never slides, since that might be through a wall. A teleport may name any cell of the
    dungeon. A missile does not step down, and may be over open sea. Raises GeometryUnavailable.
    """
    if not all(map(math.isfinite, (*position.origin, *position.rotation, shape.reach))):
        return Placement(PlacementError.INVALID_ARGUMENTS)
    search = _Search(geometry, shape, missile, _within_reach(shape, position, obstacles))
    if is_lost(geometry, position):
        return Placement()
    located = search.locate(position, anywhere=bool(flags & PlacementFlags.TELEPORT))
    if located is None:
        return Placement()
    start = search.lift(located)
    if start is None:
        return Placement(PlacementError.NO_VALID_POSITION)
    if not search.is_blocked(start):
        return search.settle(start)
    if flags & PlacementFlags.SLIDE:
        is_blind = start.indoors and not has_walls(geometry, start.cell)
        if clear := start if is_blind else search.push_out(start) or search.slide(start):
            return search.settle(clear)
    return Placement(PlacementError.COLLIDED, touched=search.touched(start))


def is_free(geometry: Geometry, shape: Shape, position: Position) -> bool:
    """Whether a body there is in its cell, and in no wall or object. Terrain is not looked at."""
    search = _Search(geometry, shape, False, [])
    located = search.locate(position)
    return located is not None and located.cell == position.cell and not search.is_blocked(position)


@frozen
class _Search:
    geometry: Geometry
    shape: Shape
    missile: bool
    obstacles: list[Obstacle]

    def locate(self, position: Position, *, anywhere: bool = False) -> Position | None:
        """The same place, in the cell that holds the body's first sphere."""
        position = position.normalised()
        centre = self._centre(position)
        cell = cell_holding(self.geometry, centre, anywhere=anywhere)
        if cell == NO_CELL:
            return None
        if cell == centre.cell:
            return position
        origin = Position(cell, Vec3()).offset_to(position)
        return Position(cell, origin, position.rotation).normalised()

    def lift(self, position: Position) -> Position | None:
        """`position`, raised if it is in the floor. None if the body may not be there."""
        if ground := ground_under(self.geometry, self._centre(position)):
            if ground.open_sea and not self.missile:
                return None
            position = position.at_height(max(position.origin.z, self.shape.resting_height(ground)))
        elif is_lost(self.geometry, position):
            return None
        probe, (x, y, z) = self._probe(position)
        footing = probe.near.solids and probe.footing(x, y, z, z, z + probe.radius)
        if footing and footing.solid and footing.touch > z:
            return self.locate(probe.position(x, y, footing.stand))
        return position

    def push_out(self, position: Position) -> Position | None:
        """The nearest place clear of the walls that the body overlaps, if there is one close by."""
        probe, (x, y, z) = self._probe(position)
        for _ in range(_PUSHES):
            if (contact := probe.contact(x, y, z)) is None:
                break
            _, nx, ny, _, distance = contact
            if not (across := math.hypot(nx, ny)) or distance > probe.radius:
                return None
            x, y = x + nx / across * distance, y + ny / across * distance
            probe.look(x, y, z)
        return self._free(probe.position(x, y, z), self.obstacles)

    def slide(self, start: Position) -> Position | None:
        offsets = [start.offset_to(obstacle.position) for obstacle in self.obstacles]
        for offset in _rings(self.shape.moving_spheres[0].radius):
            # In a crowd the nearest body is nearly always the one in the way.
            distances = [math.dist(other, offset) for other in offsets]
            nearest = sorted(range(len(offsets)), key=distances.__getitem__)
            clear = self._free(start.moved(offset), (self.obstacles[i] for i in nearest))
            if clear and self._is_on_same_side(start, clear):
                return clear
        return None

    def settle(self, position: Position) -> Placement:
        probe, (x, y, z) = self._probe(position)
        drop = 0.0 if self.missile else self.shape.drop
        footing = probe.footing(x, y, z, z - drop - EPSILON, z + EPSILON)
        if (
            footing
            and footing.normal.z >= LANDING_NORMAL_Z
            and math.hypot(footing.east, footing.north) <= OVERHANG * probe.radius + EPSILON
            and not (footing.terrain and footing.terrain.open_sea)
        ):
            resting = self.locate(position.at_height(position.origin.z + (footing.stand - z)))
            if resting and (footing.stand == z or not self.is_blocked(resting)):
                return Placement(
                    position=resting,
                    contact_normal=footing.normal,
                    walkable=footing.normal.z >= WALKABLE_NORMAL_Z,
                    water=bool(footing.terrain and footing.terrain.water_depth > 0),
                    touched=self.touched(resting),
                )
        return Placement(position=position, touched=self.touched(position))

    def is_blocked(self, position: Position, obstacles: Iterable[Obstacle] | None = None) -> bool:
        bodies = self.obstacles if obstacles is None else obstacles
        if any(not o.ethereal and o.overlaps(self.shape, position) for o in bodies):
            return True
        probe, centre = self._probe(position)
        return probe.contact(*centre) is not None or _is_buried(probe, centre)

    def touched(self, position: Position) -> tuple[int, ...]:
        return tuple(o.guid for o in self.obstacles if o.overlaps(self.shape, position))

    def _free(self, position: Position, obstacles: Iterable[Obstacle]) -> Position | None:
        located = self.locate(position)
        lifted = located and self.lift(located)
        return None if lifted is None or self.is_blocked(lifted, obstacles) else lifted

    def _is_on_same_side(self, start: Position, end: Position) -> bool:
        """Whether a slide stays on its side of the walls. One out of a solid has no side."""
        probe, centre = self._probe(start)
        if not probe.near.pieces:
            return True
        if not _is_buried(probe, centre) and probe.contact(*centre) is None:
            return is_clear(self.geometry, self._centre(start), self._centre(end))
        move = start.offset_to(end)
        return not any(
            solid.normal.dot(move) < 0 and times is not None and times <= 1
            for room, _, _ in probe.near.rooms.values()
            if room.walls
            for solid in room.walls.mesh.faces
            for times in [solid.crossing(centre.minus(room.origin), move)]
        )

    def _centre(self, position: Position) -> Position:
        """Of the first sphere, which need not be over the origin."""
        return position.moved(position.rotation.rotate(self.shape.moving_spheres[0].centre))

    def _probe(self, position: Position) -> tuple[Probe, Vec3]:
        probe = Probe(self.geometry, self.shape, position, (), None)
        centre = position.origin.plus(probe.foot)
        probe.look(*centre)
        return probe, centre


def _is_buried(probe: Probe, centre: Vec3) -> bool:
    """Whether the point is inside a solid, where it may be too deep to touch any face."""
    near = probe.near
    inside = near.rooms.get(near.cell)
    walls = inside and inside[0].walls
    # A building's shell encloses its rooms, so indoors only what is in the room counts.
    pieces = [(piece, 0.0, 0.0) for piece in inside[0].objects] if inside else near.pieces
    if walls and walls.mesh.backs_seen(centre.minus(walls.origin)) >= _INSIDE_ROCK:
        return True
    for piece, east, north in pieces:
        point = centre.minus(Vec3(east, north))
        if piece.box.holds(point) and (
            piece.mesh.backs_seen(point.minus(piece.origin)) >= _INSIDE_OBJECT
        ):
            return True
    return False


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

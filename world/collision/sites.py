"""All that stands still in one landblock: its terrain, rooms, buildings and objects."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import attrs

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE, EPSILON, FIRST_INDOOR_CELL, NO_CELL
from portalspace.world.collision.meshes import Piece
from portalspace.world.collision.solids import Bounded, Face
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.position import Position
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import Vec3

OUTDOORS = 0xFFFF
"""What a portal names in place of a cell when it leads out of a building."""


@frozen
class Portal(Bounded):
    """An opening between two cells. `face` is measured from `origin`, as a piece's mesh is."""

    face: Face
    origin: Vec3
    leads_to: int


@frozen
class Room:
    """An indoor cell: the convex space in front of all its planes, which are from `origin`."""

    cell: int = attrs.field(repr="0x{:08X}".format)
    origin: Vec3
    planes: tuple[tuple[float, float, float, float], ...] = attrs.field(repr=False)
    walls: Piece | None = attrs.field(repr=False)
    objects: tuple[Piece, ...] = attrs.field(repr=False)
    """Its own, and those that reach into it from the rooms around."""
    portals: tuple[Portal, ...] = attrs.field(repr=False)
    visible: tuple[int, ...] = attrs.field(repr=False)
    seen_from_outside: bool

    def holds(self, x: float, y: float, z: float, slack: float = EPSILON) -> bool:
        """The point is in landblock coordinates. One in a portal is in both rooms."""
        east, north, up = self.origin
        x, y, z = x - east, y - north, z - up
        for nx, ny, nz, offset in self.planes:
            if nx * x + ny * y + nz * z + offset < -slack:
                return False
        return True

    def until_exit(self, x: float, y: float, z: float, move: Vec3) -> float:
        """How many times `move` fits before a point leaves the room."""
        (east, north, up), (dx, dy, dz), times = self.origin, move, math.inf
        x, y, z = x - east, y - north, z - up
        for nx, ny, nz, offset in self.planes:
            if (rate := nx * dx + ny * dy + nz * dz) < 0:
                times = min(times, (nx * x + ny * y + nz * z + offset + EPSILON / 2) / -rate)
        return times


class Tile(NamedTuple):
    """What reaches into one outdoor cell. A tile at the edge also has what hangs over that edge."""

    pieces: tuple[Piece, ...] = ()
    entrances: tuple[Portal, ...] = ()


@frozen
class Site:
    """Immutable, and shared by every client. `faults` names the records that could not be read."""

    landblock: int
    terrain: Landblock | None
    rooms: tuple[Room | None, ...] = attrs.field(default=(), repr=False)
    """In the order of their cells. None stands for one that could not be read."""
    tiles: tuple[Tile, ...] = attrs.field(default=(), repr=False)
    """In the order of the outdoor cells, or empty if nothing stands outdoors."""
    is_dungeon: bool = False
    faults: tuple[str, ...] = ()

    def room(self, cell: int) -> Room | None:
        index = (cell & 0xFFFF) - FIRST_INDOOR_CELL
        return self.rooms[index] if 0 <= index < len(self.rooms) else None

    def rooms_holding(self, point: Vec3) -> Iterable[Room]:
        return (room for room in self.rooms if room and room.holds(*point))


class Walls(Protocol):
    """What a `Geometry` offers as well if it knows of walls and rooms."""

    def site(self, landblock: int) -> Site | None:
        """Landblock 0xXXYY, or None if its walls are unknown. May raise GeometryUnavailable."""


def site_of(geometry: Geometry | Walls, landblock: int) -> Site | None:
    """None if the geometry knows no walls there. Raises GeometryUnavailable."""
    read = getattr(geometry, "site", None)
    return None if read is None else read(landblock)


def has_walls(geometry: Geometry, cell: int) -> bool:
    """Whether a body in `cell` is stopped by all that the game would stop it with."""
    try:
        site = site_of(geometry, cell >> 16)
    except GeometryUnavailable:
        return False
    if site is None:
        return False
    return site.room(cell) is not None if cells.is_indoors(cell) else not site.faults


def cell_holding(geometry: Geometry, position: Position, *, anywhere: bool = False) -> int:
    """The cell that holds the point, or NO_CELL. Raises GeometryUnavailable.

    Indoors it is sought in the position's own cell and those visible from there or, with
    `anywhere`, in the whole landblock. A room that is unknown is taken at its word.
    """
    position = position.normalised()
    cell, point = position.cell, position.origin
    site = site_of(geometry, position.landblock) if cell != NO_CELL else None
    if site is None:
        return cell
    if not position.indoors:
        inside = (room.cell for room in site.rooms_holding(point) if room.seen_from_outside)
        return cell if site.is_dungeon else next(inside, cell)
    if (named := site.room(cell)) is None:
        return cell
    for room in (named, *map(site.room, named.visible), *(site.rooms if anywhere else ())):
        if room and room.holds(*point):
            return room.cell
    return cells.locate(cell, point.x, point.y)[0] if named.seen_from_outside else NO_CELL


def tiles_across(west: float, east: float, south: float, north: float) -> list[int]:
    """The indices of the tiles under a rectangle, or else nearest to it."""
    return [
        column * CELLS_PER_SIDE + row
        for column in range(_tile(west), _tile(east) + 1)
        for row in range(_tile(south), _tile(north) + 1)
    ]


def _tile(metres: float) -> int:
    return 0 if metres < CELL_SIZE else min(int(metres / CELL_SIZE), CELLS_PER_SIDE - 1)

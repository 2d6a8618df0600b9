"""Gathers what lies round a moving body, by following the portals that it comes close to."""

from typing import TypeAlias

from portalspace.world import cells
from portalspace.world.cells import LANDBLOCK_SIZE, LANDBLOCKS_PER_SIDE, NO_CELL
from portalspace.world.collision.meshes import Piece
from portalspace.world.collision.sites import OUTDOORS, Portal, Room, Site, site_of, tiles_across
from portalspace.world.collision.solids import Solid
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.terrain import Ground
from portalspace.world.vectors import UP

Near: TypeAlias = tuple[Solid, float, float, float, int]
"""A solid, the point from which it is measured, and its body's GUID or else 0."""

BARRED = Ground(0.0, UP, False, 0.0, open_sea=True)
"""Stands for the ground past the world's edge, and in a landblock that is absent or not loaded."""

# How far a building or an object may hang over its landblock's edge and still be met there.
_OVERHANG = 12.0
# Rooms that do not quite meet are not to put an unseen wall across their portal.
_SEAM = 0.02


class Vicinity:
    """One sweep's view of the world. Points are measured in the landblock where it began."""

    __slots__ = (
        "_column",
        "_geometry",
        "_row",
        "bodies",
        "cell",
        "doorways",
        "missing",
        "pieces",
        "rooms",
        "solids",
        "unknown",
    )

    def __init__(self, geometry: Geometry, cell: int, bodies: list[Piece]) -> None:
        self._geometry = geometry
        self._column, self._row = cell >> 24, cell >> 16 & 0xFF
        self.bodies = bodies
        self.cell = cell
        self.missing: int | None = None
        """A landblock that was needed and is not loaded."""
        self.rooms: dict[int, tuple[Room, float, float]] = {}
        """The rooms within reach, each with its landblock's corner."""
        self.unknown = NO_CELL
        """A room within reach that the data lacks."""
        self.doorways: list[tuple[Portal, float, float]] = []
        """The portals within reach that join indoors and outdoors."""
        self.pieces: list[tuple[Piece, float, float]] = []
        self.solids: list[Near] = []

    def corner(self, cell: int) -> tuple[float, float]:
        """Where the landblock of `cell` begins."""
        columns, rows = (cell >> 24) - self._column, (cell >> 16 & 0xFF) - self._row
        return columns * LANDBLOCK_SIZE, rows * LANDBLOCK_SIZE

    def gather(self, x0: float, x1: float, y0: float, y1: float, z0: float, z1: float) -> None:
        """Finds all that may reach into a box round the body."""
        self.rooms, self.doorways, self.unknown = {}, [], NO_CELL
        self.pieces = [(body, 0.0, 0.0) for body in self.bodies]
        waiting = [self.cell if cells.is_indoors(self.cell) else OUTDOORS]
        for cell in waiting:
            if cell == OUTDOORS:
                portals = self._enter_land(x0, x1, y0, y1)
            else:
                portals = self._enter_room(cell)
            for portal, x, y in portals:
                if (
                    portal.west + x < x1
                    and portal.east + x > x0
                    and portal.south + y < y1
                    and portal.north + y > y0
                    and portal.bottom < z1
                    and portal.top > z0
                ):
                    if OUTDOORS in (cell, portal.leads_to):
                        self.doorways.append((portal, x, y))
                    if portal.leads_to not in waiting:
                        waiting.append(portal.leads_to)
        self.solids = solids = []
        for piece, x, y in self.pieces:
            x, y, z, mesh = piece.x + x, piece.y + y, piece.z, piece.mesh
            west, east, south, north, bottom, top = x0 - x, x1 - x, y0 - y, y1 - y, z0 - z, z1 - z
            if mesh.west > east or mesh.east < west or mesh.south > north or mesh.north < south:
                continue
            for c in mesh.clusters:
                if c.west > east or c.east < west or c.south > north or c.north < south:
                    continue
                for s in c.solids:
                    if (
                        s.west <= east
                        and s.east >= west
                        and s.south <= north
                        and s.north >= south
                        and s.bottom <= top
                        and s.top >= bottom
                    ):
                        solids.append((s, x, y, z, piece.guid))

    def cell_at(self, x: float, y: float, z: float) -> int:
        """The cell that holds a point within reach, or NO_CELL. The body's own comes first."""
        for room, east, north in self.rooms.values():
            if room.holds(x - east, y - north, z):
                return room.cell
        if self.unknown and (self.unknown == self.cell or not self.doorways):
            return self.unknown
        if self.doorways or not cells.is_indoors(self.cell):
            return cells.locate(self._column << 24 | self._row << 16 | 1, x, y)[0]
        for room, east, north in self.rooms.values():
            if room.holds(x - east, y - north, z, _SEAM):
                return room.cell
        return NO_CELL

    def is_outside(self, x: float, y: float, z: float, radius: float) -> bool:
        """Whether terrain exists for a sphere: outdoors it does, and in the way out."""
        if not cells.is_indoors(self.cell):
            return True
        for portal, east, north in self.doorways:
            px, py, pz = portal.origin
            if portal.face.contact(x - east - px, y - north - py, z - pz, radius):
                return True
        return False

    def ground(self, x: float, y: float) -> Ground | None:
        """The terrain at a point; None if no terrain is known at all."""
        columns, rows = int(x // LANDBLOCK_SIZE), int(y // LANDBLOCK_SIZE)
        column, row = self._column + columns, self._row + rows
        if not (0 <= column < LANDBLOCKS_PER_SIDE and 0 <= row < LANDBLOCKS_PER_SIDE):
            return BARRED
        if not self._geometry.has_terrain:
            return None
        try:
            landblock = self._geometry.terrain(column << 8 | row)
        except GeometryUnavailable:
            self.missing = column << 8 | row
            return BARRED
        if landblock is None:
            return BARRED
        return landblock.ground_at(x - columns * LANDBLOCK_SIZE, y - rows * LANDBLOCK_SIZE)

    def _enter_room(self, cell: int) -> list[tuple[Portal, float, float]]:
        try:
            site = site_of(self._geometry, cell >> 16)
        except GeometryUnavailable:
            self.missing = cell >> 16
            return []
        x, y = self.corner(cell)
        if site is None or (room := site.room(cell)) is None:
            self.unknown = self.unknown or cell
            return [(portal, x, y) for portal in _ways_back(site)] if cell == self.cell else []
        self.rooms[cell] = room, x, y
        if room.walls:
            self.pieces.append((room.walls, x, y))
        for piece in room.objects:
            self.pieces.append((piece, x, y))
        return [(portal, x, y) for portal in room.portals]

    def _enter_land(
        self, x0: float, x1: float, y0: float, y1: float
    ) -> list[tuple[Portal, float, float]]:
        entrances: list[tuple[Portal, float, float]] = []
        if not hasattr(self._geometry, "site"):
            return entrances
        for column in _landblocks(self._column, x0, x1):
            for row in _landblocks(self._row, y0, y1):
                try:
                    site = site_of(self._geometry, column << 8 | row)
                except GeometryUnavailable:
                    continue  # The body is stopped by its terrain, if it gets so far.
                if site is None or not site.tiles:
                    continue
                x, y = self.corner(column << 24 | row << 16)
                for index in tiles_across(x0 - x, x1 - x, y0 - y, y1 - y):
                    tile = site.tiles[index]
                    self.pieces += [(piece, x, y) for piece in tile.pieces]
                    entrances += [(portal, x, y) for portal in tile.entrances]
        return entrances


def _landblocks(first: int, low: float, high: float) -> range:
    """The columns or rows from which something may reach between two points."""
    start = first + int((low - _OVERHANG) // LANDBLOCK_SIZE)
    stop = first + int((high + _OVERHANG) // LANDBLOCK_SIZE) + 1
    return range(max(start, 0), min(stop, start + 3, LANDBLOCKS_PER_SIDE))


def _ways_back(site: Site | None) -> list[Portal]:
    """The portals by which a body in an unknown room may come back to what is known."""
    return [
        Portal(*portal.box, portal.face, portal.origin, room.cell)
        for room in (site.rooms if site and site.faults else ())
        if room
        for portal in room.portals
        if portal.leads_to != OUTDOORS and site and site.room(portal.leads_to) is None
    ]

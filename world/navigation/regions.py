"""The world in the large: regions, which are its cells, and the gates between them.

A gate is a spot on the border of two regions where a body can stand. Each stretch of border that
can be walked along gets at least one.
"""

import itertools
import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE
from portalspace.world.collision.meshes import Piece
from portalspace.world.collision.probe import Probe
from portalspace.world.collision.sites import OUTDOORS, Portal, Room, Tile, site_of
from portalspace.world.collision.solids import Box, Face
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.navigation.walker import SAME_LEVEL, Spot, Walker, corner_of, spots_at
from portalspace.world.vectors import Vec3

_SAMPLE_SPACING = 0.2
_GATE_SPACING = 5.0
# Outdoors, a side has one gate unless something this wide stands by it.
_BULKY = 4.0
_UPRIGHT = 0.1
_HAIR = 0.01


class Border(NamedTuple):
    """A portal, or the side of an outdoor cell. Both regions have it under the same `box`."""

    box: Box
    """From the world's corner."""
    beyond: int
    """The cell on the other side, or OUTDOORS."""
    portal: Portal | None = None


@frozen
class Region:
    """`kind` is equal for regions that differ only in where their `origin` is."""

    cell: int
    origin: Vec3
    box: Box
    kind: Hashable
    borders: tuple[Border, ...]
    room: Room | None = None
    pieces: tuple[Piece, ...] = ()

    @classmethod
    def of(cls, geometry: Geometry, cell: int) -> "Region | None":
        """None if its ground is unknown."""
        try:
            site = site_of(geometry, cell >> 16)
            if cells.is_indoors(cell):
                return _indoors(room) if (room := site and site.room(cell)) else None
            terrain = geometry.terrain(cell >> 16) if geometry.has_terrain else None
        except GeometryUnavailable:
            return None
        if terrain is None or (site and site.is_dungeon):
            return None
        return _outdoors(cell, site.tiles[(cell & 0xFFFF) - 1] if site and site.tiles else Tile())

    def is_on_top(self, spot: Spot) -> bool:
        """Whether the spot is on the highest part of one of its objects."""
        east, north = corner_of(self.cell)
        point = Vec3(spot.x - east, spot.y - north, spot.z)
        return any(
            abs(piece.top - spot.z) < _SAMPLE_SPACING and piece.box.grown(SAME_LEVEL).holds(point)
            for piece in (self.room.objects if self.room else self.pieces)
        )

    def holds(self, spot: Spot, centre_height: float) -> bool:
        """Its borders count as inside."""
        x, y, z, cell = spot
        if cell == self.cell:
            return True
        if self.room is None:
            west, east, south, north, *_ = self.box.grown(_HAIR)
            return not cells.is_indoors(cell) and west <= x <= east and south <= y <= north
        east, north = corner_of(self.cell)
        heights = z + centre_height - SAME_LEVEL, z + centre_height, z + centre_height + SAME_LEVEL
        return any(self.room.holds(x - east, y - north, height) for height in heights)


def gates_on(border: Border, region: Region, walker: Walker) -> tuple[Spot, ...]:
    corner = Vec3(*corner_of(region.cell))
    west, east, south, north, bottom, top = border.box.moved(corner.scaled(-1))
    lift = walker.shape.moving_spheres[0].centre.z
    face = border.portal and border.portal.face
    slack = 0.0 if not face or abs(face.nz) < _UPRIGHT else SAME_LEVEL / 2
    low, high = Vec3(west, south, bottom - lift - slack), Vec3(east, north, top - lift + slack)
    probe = walker.probe(region.cell, low, high)
    if face and slack:
        return _gates_in_floor(probe, face, border, low, high)
    if face and face.nx * face.ny > 0:
        low, high = low._replace(y=north), high._replace(y=south)
    spacing = _GATE_SPACING
    if not face and all(_width(piece) < _BULKY for piece, _, _ in probe.near.pieces):
        spacing = CELL_SIZE
    gates = _plain_gates(walker, probe, low, high, spacing)
    if gates is None:
        gates = tuple(
            stretch[(2 * index + 1) * len(stretch) // (2 * count)]
            for stretch in _stretches(probe, low, high)
            for count in [math.ceil(len(stretch) * _SAMPLE_SPACING / spacing)]
            for index in range(count)
        )
    if face:
        return gates
    # The terrain may be too steep on just one side.
    across = Vec3(north - south, east - west).scaled(_HAIR / CELL_SIZE)
    return tuple(
        gate
        for gate in gates
        if all(walker.step(gate, *across.scaled(sign)[:2], roomy=False) for sign in (1, -1))
    )


def _plain_gates(
    walker: Walker, probe: Probe, low: Vec3, high: Vec3, spacing: float
) -> tuple[Spot, ...] | None:
    """The gates of a border that has one floor and is clear from end to end; else None."""
    width, line = math.dist(low[:2], high[:2]), high.minus(low)

    def along(part: float) -> list[Spot]:
        return spots_at(probe, low.x + line.x * part, low.y + line.y * part, low.z, high.z)

    if probe.near.solids:
        floors = [(solid, z) for solid, _, _, z, _ in probe.near.solids if solid.is_floor]
        heights = [z + height for solid, z in floors for height in (solid.bottom, solid.top)]
        margin = 1.1 * probe.radius / width
        if margin > 0.4 or (heights and max(heights) - min(heights) > SAME_LEVEL):
            return None
        ends = along(margin)
        across = line.scaled(1 - 2 * margin)
        if len(ends) != 1 or not walker.step(ends[0], across.x, across.y, roomy=False):
            return None
    count = math.ceil(width / spacing - _HAIR)
    return tuple(spot for index in range(count) for spot in along((index + 0.5) / count))


def _stretches(probe: Probe, low: Vec3, high: Vec3) -> list[list[Spot]]:
    """Samples along a line, grouped where each is within a step of the one before."""
    count = math.ceil(math.dist(low[:2], high[:2]) / _SAMPLE_SPACING) | 1
    east, north = (high.x - low.x) / count, (high.y - low.y) / count
    stretches: list[list[Spot]] = []
    unbroken: list[list[Spot]] = []
    for index in range(count):
        x, y = low.x + east * (index + 0.5), low.y + north * (index + 0.5)
        before, unbroken = unbroken, []
        for spot in spots_at(probe, x, y, low.z, high.z):
            level = (each for each in before if abs(each[-1].z - spot.z) <= probe.shape.step_up)
            if (stretch := next(level, None)) is None:
                stretches.append(stretch := [])
            stretch.append(spot)
            unbroken.append(stretch)
    return stretches


def _gates_in_floor(
    probe: Probe, face: Face, border: Border, low: Vec3, high: Vec3
) -> tuple[Spot, ...]:
    """Where stairs or a ramp pass through a portal that is not upright."""
    assert border.portal is not None
    gates: list[Spot] = []
    for x, y in itertools.product(_steps(low.x, high.x), _steps(low.y, high.y)):
        for spot in spots_at(probe, x, y, low.z, high.z):
            centre = Vec3(x, y, spot.z + probe.foot.z).minus(border.portal.origin)
            is_apart = all(spot.distance_to(gate) > _GATE_SPACING / 2 for gate in gates)
            if is_apart and face.contact(*centre, SAME_LEVEL / 2):
                gates.append(spot)
    return tuple(gates)


def _steps(low: float, high: float) -> Iterator[float]:
    count = min(math.ceil((high - low) / (2 * _SAMPLE_SPACING)), 100)
    return (low + (high - low) * (index + 0.5) / count for index in range(count))


def _width(piece: Piece) -> float:
    return max(piece.east - piece.west, piece.north - piece.south)


def _border(portal: Portal, corner: Vec3) -> Border:
    return Border(Box(*(round(v, 3) for v in portal.box.moved(corner))), portal.leads_to, portal)


def _indoors(room: Room) -> Region:
    corner = Vec3(*corner_of(room.cell))
    borders = tuple(_border(portal, corner) for portal in room.portals)
    pieces = (room.walls, *room.objects) if room.walls else room.objects
    boxes = [piece.box.moved(corner) for piece in pieces] + [border.box for border in borders]
    origin = room.origin.plus(corner)
    kind = (
        room.planes,
        *((p.mesh, *(round(v, 3) for v in p.origin.minus(room.origin))) for p in pieces),
    )
    box = Box.joining(boxes) if boxes else Box.around([origin])
    return Region(room.cell, origin, box, kind, borders, room, pieces)


def _outdoors(cell: int, tile: Tile) -> Region:
    corner = Vec3(*corner_of(cell))
    i, j = divmod((cell & 0xFFFF) - 1, CELLS_PER_SIDE)
    west, south = corner.x + i * CELL_SIZE, corner.y + j * CELL_SIZE
    box = Box(west, west + CELL_SIZE, south, south + CELL_SIZE, -1e4, 1e4)
    column, row = round(west / CELL_SIZE), round(south / CELL_SIZE)
    sides = (
        Border(box._replace(east=box.west), cells.from_grid(column - 1, row)),
        Border(box._replace(west=box.east), cells.from_grid(column + 1, row)),
        Border(box._replace(north=box.south), cells.from_grid(column, row - 1)),
        Border(box._replace(south=box.north), cells.from_grid(column, row + 1)),
    )
    borders = (
        *(side for side in sides if side.beyond),
        *(_border(portal, corner) for portal in tile.entrances),
    )
    return Region(cell, Vec3(west, south), box, cell, borders, None, tile.pieces)


def region_beyond(border: Border, gate: Spot) -> int:
    if border.beyond != OUTDOORS:
        return border.beyond
    return cells.from_grid(int(gate.x // CELL_SIZE), int(gate.y // CELL_SIZE))

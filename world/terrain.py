"""Outdoor ground: a landblock is 8 by 8 cells, each made of two flat triangles."""

import math
from collections.abc import Callable
from typing import NamedTuple

import attrs

from portalspace.classes import frozen
from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE
from portalspace.world.vectors import Vec3

VERTICES_PER_SIDE = CELLS_PER_SIDE + 1
VERTEX_COUNT = VERTICES_PER_SIDE**2

# The least upward part of a normal on which a body can stand (48.4°), and can touch down (85°).
WALKABLE_NORMAL_Z = 0.66417415
LANDING_NORMAL_Z = 0.0871557

_WATER_TYPES = range(16, 21)
LAND = 0
WATER = _WATER_TYPES[0] << 2

_OPEN_WATER_DEPTH = 0.9
_WET_SHORE_DEPTH = 0.45
_DRY_SHORE_DEPTH = 0.1


class Ground(NamedTuple):
    """The terrain at one point. A body sinks `water_depth` below `z`."""

    z: float
    normal: Vec3
    walkable: bool
    water_depth: float
    open_sea: bool = False
    """The landblock is water throughout, and only missiles may enter it."""


class _Triangle(NamedTuple):
    """A plane, as its height at the cell's south-west corner and its rise across the cell."""

    base: float
    east: float
    north: float
    normal: Vec3

    @classmethod
    def of(cls, base: float, east: float, north: float) -> "_Triangle":
        length = math.hypot(east, north, CELL_SIZE)
        return cls(base, east, north, Vec3(-east / length, -north / length, CELL_SIZE / length))


class _Cell(NamedTuple):
    splits_northeast: bool
    southern: _Triangle
    northern: _Triangle
    wet_corners: int


@frozen
class Landblock:
    """`id` is 0xXXYY. The vertex i steps east and j north is at index 9i + j.

    `heights` are metres. `terrain` holds the game's terrain words, such as LAND and WATER.
    """

    id: int
    heights: tuple[float, ...] = attrs.field(repr=False)
    terrain: tuple[int, ...] = attrs.field(default=(LAND,) * VERTEX_COUNT, repr=False)
    _wet: bytes = attrs.field(init=False, repr=False, eq=False)
    _surveyed: dict[int, _Cell] = attrs.field(factory=dict, init=False, repr=False, eq=False)

    @_wet.default
    def _find_water(self) -> bytes:
        return bytes(word >> 2 & 0x1F in _WATER_TYPES for word in self.terrain)

    def __attrs_post_init__(self) -> None:
        if not len(self.heights) == len(self.terrain) == VERTEX_COUNT:
            raise ValueError(f"a landblock needs {VERTEX_COUNT} heights and terrain words")

    @classmethod
    def sampled(
        cls,
        landblock: int,
        height: Callable[[float, float], float],
        terrain: Callable[[float, float], int] = lambda x, y: LAND,
    ) -> "Landblock":
        """Samples functions of metres east and north of the world's corner, so edges meet."""
        column, row = _first_cell(landblock)
        vertices = [
            ((column + i) * CELL_SIZE, (row + j) * CELL_SIZE)
            for i in range(VERTICES_PER_SIDE)
            for j in range(VERTICES_PER_SIDE)
        ]
        return cls(
            landblock, tuple(height(*v) for v in vertices), tuple(terrain(*v) for v in vertices)
        )

    def splits_northeast(self, i: int, j: int) -> bool:
        """Whether a cell's diagonal runs south-west to north-east. The game hashes its place."""
        column, row = _first_cell(self.id)
        x, y = column + i, row + j
        return bool((0x0CCAC033 * x * y - 0x421BE3BD * x + 0x6C1AC587 * y - 0x519B8F25) >> 31 & 1)

    def ground_at(self, x: float, y: float) -> Ground:
        """`x` and `y` are from 0 to 192."""
        i = min(int(x / CELL_SIZE), CELLS_PER_SIDE - 1)
        j = min(int(y / CELL_SIZE), CELLS_PER_SIDE - 1)
        u, v = x / CELL_SIZE - i, y / CELL_SIZE - j
        corner = i * VERTICES_PER_SIDE + j
        splits_northeast, southern, northern, wet_corners = self._surveyed.get(
            corner
        ) or self._survey(i, j)
        is_southern = u > v if splits_northeast else u + v <= 1
        base, east, north, normal = southern if is_southern else northern
        depth = self._water_depth(corner, wet_corners, u, v) if wet_corners else 0.0
        return Ground(
            base + east * u + north * v,
            normal,
            normal.z >= WALKABLE_NORMAL_Z,
            depth,
            depth == _OPEN_WATER_DEPTH and all(self._wet),
        )

    def _survey(self, i: int, j: int) -> _Cell:
        """Works out a cell when it is first stood on. Threads that race get equal answers."""
        west = i * VERTICES_PER_SIDE + j
        east = west + VERTICES_PER_SIDE
        (sw, nw), (se, ne) = self.heights[west : west + 2], self.heights[east : east + 2]
        if splits_northeast := self.splits_northeast(i, j):
            halves = _Triangle.of(sw, se - sw, ne - se), _Triangle.of(sw, ne - nw, nw - sw)
        else:
            halves = (
                _Triangle.of(sw, se - sw, nw - sw),
                _Triangle.of(se + nw - ne, ne - nw, ne - se),
            )
        wet_corners = sum(self._wet[west : west + 2] + self._wet[east : east + 2])
        return self._surveyed.setdefault(west, _Cell(splits_northeast, *halves, wet_corners))

    def _water_depth(self, corner: int, wet_corners: int, u: float, v: float) -> float:
        if wet_corners == 4:
            return _OPEN_WATER_DEPTH
        nearest = corner + VERTICES_PER_SIDE * (u >= 0.5) + (v >= 0.5)
        return _WET_SHORE_DEPTH if self._wet[nearest] else _DRY_SHORE_DEPTH


def until_crease(x: float, y: float, east: float, north: float) -> float:
    """How many times the move (east, north) fits before the ground may change its slope."""
    times = math.inf
    for place, rate in ((x, east), (y, north), (x + y, east + north), (x - y, east - north)):
        if rate:
            times = min(times, (-place if rate > 0 else place) % CELL_SIZE / abs(rate))
    return times


def _first_cell(landblock: int) -> tuple[int, int]:
    return (landblock >> 8) * CELLS_PER_SIDE, (landblock & 0xFF) * CELLS_PER_SIDE

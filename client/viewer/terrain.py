"""The terrain, as the page's painter reads it."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any

from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE, LANDBLOCKS_PER_SIDE
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.terrain import VERTICES_PER_SIDE, Landblock

_QUARTERS = ((0.5, 0.2), (0.8, 0.5), (0.5, 0.8), (0.2, 0.5))
"""A point in the south, east, north and west of a cell, clear of both diagonals."""


def describe_land(geometry: Geometry, landblocks: Iterable[int]) -> list[dict[str, Any]]:
    """One that cannot be read now is left out, so the page asks for it again."""
    described = []
    for number in landblocks:
        with contextlib.suppress(GeometryUnavailable):
            block = geometry.terrain(number)
            described.append({"id": number, "ground": block and _ground(geometry, block)})
    return described


def _ground(geometry: Geometry, block: Landblock) -> dict[str, Any]:
    """The vertices have a border of the neighbours', so that shading runs on across the edges."""
    steps = range(-1, VERTICES_PER_SIDE + 1)
    vertices = [_vertex(geometry, block, i, j) for i in steps for j in steps]
    cells = itertools.product(range(CELLS_PER_SIDE), repeat=2)
    return {
        "heights": [round(height, 2) for height, _ in vertices],
        "types": [word >> 2 & 0x1F for _, word in vertices],
        "roads": [word & 3 for _, word in vertices],
        "cliffs": [_cliffs(block, i, j) for i, j in cells],
    }


def _vertex(geometry: Geometry, block: Landblock, i: int, j: int) -> tuple[float, int]:
    east, north = ((step > CELLS_PER_SIDE) - (step < 0) for step in (i, j))
    column, row = (block.id >> 8) + east, (block.id & 0xFF) + north
    is_in_world = 0 <= column < LANDBLOCKS_PER_SIDE and 0 <= row < LANDBLOCKS_PER_SIDE
    if is_in_world and (neighbour := geometry.terrain(column << 8 | row)):
        block, i, j = neighbour, i - east * CELLS_PER_SIDE, j - north * CELLS_PER_SIDE
    else:
        i, j = i - east, j - north
    return block.heights[i * VERTICES_PER_SIDE + j], block.terrain[i * VERTICES_PER_SIDE + j]


def _cliffs(block: Landblock, i: int, j: int) -> int:
    """A bit for each quarter of the cell that is too steep to walk."""
    quarters = (block.ground_at((i + u) * CELL_SIZE, (j + v) * CELL_SIZE) for u, v in _QUARTERS)
    return sum(1 << bit for bit, ground in enumerate(quarters) if not ground.walkable)

"""Places and terrain as the page draws them, in metres from the world's south-west corner."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any

from portalspace.actors.hosts.graphical import Camera, Shadow
from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE, LANDBLOCK_SIZE, LANDBLOCKS_PER_SIDE
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.position import Position
from portalspace.world.terrain import VERTICES_PER_SIDE, Landblock

WORLD_SIZE = LANDBLOCKS_PER_SIDE * LANDBLOCK_SIZE

_QUARTERS = ((0.5, 0.2), (0.8, 0.5), (0.5, 0.8), (0.2, 0.5))
"""A point in the south, east, north and west of a cell, clear of both diagonals."""

_FOOTING = 0.3
"""On a slope, a body at rest is up to so many metres above the ground under its middle."""


def point_of(position: Position) -> tuple[float, float]:
    column, row = divmod(position.landblock, 256)
    return column * LANDBLOCK_SIZE + position.origin.x, row * LANDBLOCK_SIZE + position.origin.y


def describe_view(
    camera: Camera | None, shadow: Shadow | None, geometry: Geometry
) -> dict[str, Any]:
    """The sections of a frame that say where the player is."""
    if camera is None or shadow is None:
        return {"camera": None, "place": None, "lift": 0}
    focus, ground, lift = camera.focus, "indoors" if camera.focus.indoors else "plain", 0.0
    with contextlib.suppress(GeometryUnavailable):
        room = geometry.indoor_cell(focus.cell) if focus.indoors else None
        if geometry.has_terrain and (not focus.indoors or (room and room.seen_from_outside)):
            ground = "terrain"
        if under := ground_under(geometry, shadow.position):
            lift = max(0.0, shadow.position.origin.z - under.z - _FOOTING)
    region = f"cell {focus.cell:08X}" + (" · no terrain data" if ground == "plain" else "")
    return {
        "camera": {
            "subject": camera.subject,
            "cuts": camera.cuts,
            "ground": ground,
            "landblock": focus.landblock,
        },
        "place": {"coordinates": str(focus.map_coordinates or "Indoors"), "region": region},
        "lift": round(lift, 2),
    }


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

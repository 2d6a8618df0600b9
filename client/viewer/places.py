"""Positions as the page has them: metres east and north of the world's corner, a height, a cell."""

import contextlib
from typing import Any

from portalspace.actors.errors import ActionRefused
from portalspace.actors.hosts.graphical import Camera, Shadow
from portalspace.world.cells import LANDBLOCK_SIZE, LANDBLOCKS_PER_SIDE, is_indoors
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

_WORLD_SIZE = LANDBLOCKS_PER_SIDE * LANDBLOCK_SIZE
_CORNER_CELL = 0x00000001

_FOOTING = 0.3
"""On a slope, a body at rest is up to so many metres above the ground under its middle."""


class BadMessage(Exception):
    """The page would never send this."""


def point_of(position: Position) -> tuple[float, float]:
    column, row = divmod(position.landblock, 256)
    return column * LANDBLOCK_SIZE + position.origin.x, row * LANDBLOCK_SIZE + position.origin.y


def describe_place(position: Position) -> dict[str, Any]:
    x, y = point_of(position)
    z = position.origin.z
    return {"x": round(x, 2), "y": round(y, 2), "z": round(z, 2), "cell": position.cell}


def position_of(place: object, geometry: Geometry) -> Position:
    """Outdoors it is put on the ground, if that is known. Raises BadMessage or ActionRefused."""
    match place:
        case {
            "x": int(x) | float(x),
            "y": int(y) | float(y),
            "z": int(z) | float(z),
            "cell": int(cell),
        } if 0 <= cell < 2**32:
            # Dungeons reach beyond their landblocks, and so past the edge of the world.
            if all(abs(each) < 2 * _WORLD_SIZE for each in (x, y, z)):
                corner = Position(cell if is_indoors(cell) else _CORNER_CELL, Vec3(0.0, 0.0, 0.0))
                west, south = point_of(corner)
                if (position := corner.moved(Vec3(x - west, y - south, z))).is_valid:
                    return _grounded(position, geometry)
            raise ActionRefused("That is past the edge of the world.")
    raise BadMessage


def _grounded(position: Position, geometry: Geometry) -> Position:
    try:
        ground = ground_under(geometry, position)
    except GeometryUnavailable as error:
        raise ActionRefused(str(error)) from None
    return position.at_height(ground.z) if ground else position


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

"""What can be seen: by cells, as the server decides what to send, and along a line."""

import math
from collections.abc import Iterable

from portalspace.world import cells
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.probe import SMALLEST_RADIUS
from portalspace.world.collision.sites import cell_holding
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.geometry import Geometry, GeometryUnavailable, IndoorCell
from portalspace.world.position import Position
from portalspace.world.shapes import Shape, Sphere
from portalspace.world.vectors import ZERO, Vec3

_GLANCE = Shape((Sphere(ZERO, SMALLEST_RADIUS),), (), SMALLEST_RADIUS, 0.0, 0.0, 0.0)
_EYE_LEVEL = 0.7

# The server sends a new create only for what has been out of sight for this long.
FORGET_AFTER_SECONDS = 25.0


def is_clear(
    geometry: Geometry, start: Position, end: Position, obstacles: Iterable[Obstacle] = ()
) -> bool:
    """Whether nothing known lies on the line between two points. Raises GeometryUnavailable.

    The points are taken as they are, so raise them from the floor to the height of the eyes.
    """
    cell = cell_holding(geometry, start)
    if cell == cells.NO_CELL:
        return False
    start = Position(cell, Position(cell, ZERO).offset_to(start))
    offset = start.offset_to(end)
    swept = sweep(geometry, _GLANCE, start, offset, obstacles, gait=Gait.MISSILE, floor=-math.inf)
    if swept.missing is not None:
        raise GeometryUnavailable(f"landblock 0x{swept.missing:04X} is not loaded")
    return swept.fraction == 1


def has_line_of_sight(
    geometry: Geometry,
    start: Position,
    viewer: Shape,
    end: Position,
    target: Shape,
    obstacles: Iterable[Obstacle] = (),
) -> bool:
    """Whether the line between two bodies is clear at the height that shots fly.

    It is not, if it crosses a landblock that cannot be read.
    """
    eye = start.moved(Vec3(0.0, 0.0, _EYE_LEVEL * viewer.height))
    aim = end.moved(Vec3(0.0, 0.0, max(_EYE_LEVEL * target.height, 4 * SMALLEST_RADIUS)))
    try:
        return is_clear(geometry, eye, aim, obstacles)
    except GeometryUnavailable:
        return False


def can_see(geometry: Geometry, viewer_cell: int, cell: int) -> bool:
    """Whether the server tells a player in `viewer_cell` of what is in `cell`.

    Where indoor data is missing or unreadable, the answer leans to yes.
    An object that is forgotten too early is lost, as the server does not send it again.
    """
    if cell == viewer_cell:
        return True
    if cells.landblocks_apart(viewer_cell, cell) > 1:
        return False
    try:
        return _can_see_nearby(geometry, viewer_cell, cell)
    except GeometryUnavailable:
        return True


def viewpoint_of(geometry: Geometry, cell: int) -> int | None:
    """Cells with one viewpoint see the same. None, while the room cannot be read, is like no other.

    Outdoors, and in rooms that the data lacks, it is the whole landblock.
    """
    try:
        return cell if _room(geometry, cell) else cell | 0xFFFF
    except GeometryUnavailable:
        return None


def _room(geometry: Geometry, cell: int) -> IndoorCell | None:
    return geometry.indoor_cell(cell) if cells.is_indoors(cell) else None


def _can_see_nearby(geometry: Geometry, viewer_cell: int, cell: int) -> bool:
    room = _room(geometry, viewer_cell)
    if room is not None:
        if cell in room.visible_cells:
            return True
        if not room.seen_from_outside:
            return False
    other = _room(geometry, cell)
    return other is None or other.seen_from_outside

"""The commonest sweep, worked out at once: a walk on one plane, with nothing near."""

import math

from portalspace.world import cells
from portalspace.world.cells import LANDBLOCK_SIZE
from portalspace.world.collision.probe import SMALLEST_RADIUS
from portalspace.world.collision.sites import site_of
from portalspace.world.collision.vicinity import Vicinity
from portalspace.world.collision.walking import along_floor
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import until_crease
from portalspace.world.vectors import UP, Vec3

# Metres by which a body may be off the floor. A server stands it 5 mm above.
_STANDING = 0.01
# Nearer than this to its landblock's edge, a body may meet what the next one holds.
_MARGIN = 16.0
_CLEAR_OF_CREASE = 1.001


def walk_in_the_open(
    geometry: Geometry, shape: Shape, start: Position, offset: Vec3, floor: float | None
) -> tuple[Position, Vec3] | None:
    """Where the walk ends, and the floor's normal there. None if it takes a full sweep."""
    cell, (x, y, z), (east, north, _) = start.cell, start.origin, offset
    foot, radius = shape.moving_spheres[0]
    if foot.x or foot.y or start.rotation.x or start.rotation.y:
        return None
    if radius < SMALLEST_RADIUS or shape.drop < _STANDING:
        return None
    try:
        site = site_of(geometry, cell >> 16)
        is_indoors = cells.is_indoors(cell)
        land = geometry.terrain(cell >> 16) if geometry.has_terrain and not is_indoors else None
    except GeometryUnavailable:
        return None
    is_level = floor is None or floor == z
    if is_indoors:
        there = Position(cell, Vec3(x + east, y + north, z), start.rotation)
        return (there, UP) if site is None and is_level else None
    reach = math.hypot(east, north) + 2 * shape.reach
    inset = reach + (_MARGIN if site else 0.0)
    if not (inset < x < LANDBLOCK_SIZE - inset and inset < y < LANDBLOCK_SIZE - inset):
        return None
    if site is not None:
        near = Vicinity(geometry, cell, [])
        near.gather(x - reach, x + reach, y - reach, y + reach, -math.inf, math.inf)
        if near.solids or near.doorways:
            return None
    if not geometry.has_terrain:
        return (start.moved(Vec3(east, north)), UP) if is_level else None
    if land is None or floor is not None:
        return None
    ground = land.ground_at(x, y)
    height = shape.resting_height(ground)
    if not ground.walkable or ground.water_depth or abs(z - height) > _STANDING:
        return None
    east, north, up = along_floor(east, north, ground.normal, keeps_length=False)
    if until_crease(x, y, east, north) < _CLEAR_OF_CREASE:
        return None
    return start.moved(Vec3(east, north, height + up - z)), ground.normal

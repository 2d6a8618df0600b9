"""Where a body can stand. Everything in the sandbox that moves has a human's shape."""

from collections.abc import Iterable

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import is_free
from portalspace.world.collision.sites import has_walls
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.geometry import Geometry, ground_under
from portalspace.world.position import InvalidPosition, Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3

BODY = HUMAN.shape()

_CLEARANCE = 0.01
_LONGEST_FALL = 200.0


def grounded(geometry: Geometry, position: Position) -> Position:
    """`position` at the height where a body rests on the terrain. Indoors it is unchanged."""
    ground = ground_under(geometry, position)
    return position if ground is None else position.at_height(BODY.resting_height(ground))


def is_walkable(geometry: Geometry, position: Position) -> bool:
    ground = ground_under(geometry, position)
    return position.is_valid and (ground is None or ground.walkable)


def floor_below(geometry: Geometry, position: Position) -> Position:
    if not has_walls(geometry, position.cell):
        return grounded(geometry, position)
    return sweep(geometry, BODY, position, Vec3(z=-_LONGEST_FALL), gait=Gait.FLY).position


def walked(
    geometry: Geometry, start: Position, offset: Vec3, doors: Iterable[Obstacle] = ()
) -> Position:
    """Where a walk ends. Only walls and doors cut it short."""
    if has_walls(geometry, start.cell):
        return sweep(geometry, BODY, start, offset, doors).position
    end = start.moved(offset)
    return grounded(geometry, end) if end.is_valid else start


def ahead_of(geometry: Geometry, position: Position, metres: float) -> Position:
    return walked(geometry, position, position.rotation.rotate(Vec3(0.0, metres)))


def standing_place(geometry: Geometry, wanted: Position) -> Position:
    """`wanted`, lifted out of the terrain. Raises InvalidPosition if no body can be there."""
    place = max(wanted, grounded(geometry, wanted), key=lambda each: each.origin.z)
    if has_walls(geometry, place.cell):
        is_on_land = place.indoors or ground_under(geometry, place) is not None
        if is_on_land and is_free(geometry, BODY, place.at_height(place.origin.z + _CLEARANCE)):
            return place
    elif place.is_valid and not isinstance(geometry, DatGeometry):
        return place
    raise InvalidPosition(f"no character can stand at {wanted.loc}")

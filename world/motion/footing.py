"""What a body is known to stand on, and the floor that is assumed where nothing is known."""

from typing import NamedTuple

from portalspace.world.cells import NO_CELL
from portalspace.world.collision.sites import cell_holding, has_walls
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import Ground
from portalspace.world.vectors import UP, Vec3

LEDGE_REACH = 12.0
"""Where buildings are unknown, a server that stands a body well above the terrain has shown that
there is a floor. It is taken to reach this many metres."""

_LEDGE_HEIGHT = 0.5
_SAME_HEIGHT = 0.01


class Footing(NamedTuple):
    """`level` is the height at which the body last stood, and `normal` the slope there."""

    level: float
    normal: Vec3 = UP
    ledge: Position | None = None

    @classmethod
    def at(cls, geometry: Geometry, shape: Shape, position: Position) -> "Footing":
        """For a body that the server says is standing at `position`."""
        z, ground = position.origin.z, _terrain_under(geometry, position)
        if ground is None:
            return cls(z)
        if z - shape.resting_height(ground) <= _LEDGE_HEIGHT:
            return cls(z, ground.normal)
        return cls(z, ledge=None if has_walls(geometry, position.cell) else position)

    def assumed_floor(self, geometry: Geometry, position: Position) -> float | None:
        """The height of the level floor that a sweep from `position` is to assume, if any."""
        if not knows_ground(geometry, position):
            return self.level
        if self.ledge and self.ledge.horizontal_distance_to(position) < LEDGE_REACH:
            return self.ledge.origin.z
        return None

    def moved_to(self, z: float, normal: Vec3) -> "Footing":
        is_on_ledge = self.ledge and abs(self.ledge.origin.z - z) < _SAME_HEIGHT
        return Footing(z, normal, self.ledge if is_on_ledge else None)


def knows_ground(geometry: Geometry, position: Position) -> bool:
    """False where the height of the ground can only be guessed."""
    return has_walls(geometry, position.cell) if position.indoors else geometry.has_terrain


def on_terrain(geometry: Geometry, shape: Shape, position: Position) -> Position:
    """`position` at the height of the terrain, if there is any."""
    ground = _terrain_under(geometry, position)
    return position.at_height(shape.resting_height(ground)) if ground else position


def glided(geometry: Geometry, shape: Shape, start: Position, offset: Vec3) -> Position:
    """A move between two of the server's positions. Only a cliff is believed over the server."""
    there = start.moved(offset)
    if there.indoors:
        try:
            cell = cell_holding(geometry, there.moved(shape.moving_spheres[0].centre))
        except GeometryUnavailable:
            return there
        is_here = cell >> 16 == there.landblock and cell != NO_CELL
        return Position(cell, there.origin, there.rotation) if is_here else there
    ground = _terrain_under(geometry, there)
    in_cliff = ground and not ground.walkable and ground.z > there.origin.z + shape.step_up
    return start if in_cliff or there.cell == NO_CELL else there


def _terrain_under(geometry: Geometry, position: Position) -> Ground | None:
    try:
        return ground_under(geometry, position)
    except GeometryUnavailable:
        return None

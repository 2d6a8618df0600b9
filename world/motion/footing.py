"""What a body can stand on: the terrain where it is known, and otherwise a level floor."""

from typing import NamedTuple

from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import UP, Vec3

# Floors, roofs and bridges are not modelled. A server that has a body stand well above the
# terrain has shown that one is there, and it is taken to reach this far.
LEDGE_REACH = 12.0
_LEDGE_HEIGHT = 0.5


class Surface(NamedTuple):
    """`z` is where the body's origin rests."""

    z: float
    normal: Vec3 = UP
    walkable: bool = True
    is_terrain: bool = False
    open_sea: bool = False


class Footing(NamedTuple):
    """What is known of the ground from where a body last stood."""

    level: float
    normal: Vec3 = UP
    is_on_terrain: bool = False
    ledge: Position | None = None

    @classmethod
    def at(cls, geometry: Geometry, shape: Shape, position: Position) -> "Footing":
        """For a body that the server says is standing at `position`."""
        z = position.origin.z
        terrain = terrain_under(geometry, shape, position)
        if terrain is None:
            return cls(z)
        if z - terrain.z > _LEDGE_HEIGHT:
            return cls(z, ledge=position)
        return cls(z, terrain.normal, is_on_terrain=True)

    def surface(self, geometry: Geometry, shape: Shape, position: Position) -> Surface:
        terrain = terrain_under(geometry, shape, position)
        if terrain is None:
            return Surface(self.level)
        ledge = self.ledge
        if ledge and ledge.horizontal_distance_to(position) < LEDGE_REACH:
            return terrain if terrain.z > ledge.origin.z else Surface(ledge.origin.z)
        return terrain

    def at_level(self, z: float) -> "Footing":
        return Footing(z, self.normal, self.is_on_terrain, self.ledge)

    def on(self, surface: Surface) -> "Footing":
        ledge = None if surface.is_terrain else self.ledge
        return Footing(surface.z, surface.normal, surface.is_terrain, ledge)


def terrain_under(geometry: Geometry, shape: Shape, position: Position) -> Surface | None:
    """Terrain that cannot be read counts as unknown, so that a step never fails."""
    try:
        ground = ground_under(geometry, position)
    except GeometryUnavailable:
        return None
    if ground is None:
        return None
    return Surface(
        shape.resting_height(ground), ground.normal, ground.walkable, True, ground.open_sea
    )

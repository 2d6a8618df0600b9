"""Other bodies as obstacles, an index of them, and what a collision does to a velocity."""

import math
from collections.abc import Iterator

from portalspace.classes import frozen
from portalspace.world.cells import LANDBLOCK_SIZE
from portalspace.world.collision.meshes import Piece, mesh_of
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import ZERO, Vec3

DEFAULT_ELASTICITY = 0.05

_SQUARE = 8.0


@frozen
class Obstacle:
    """Another body. An ethereal one is touched, but is never in the way."""

    guid: int
    shape: Shape
    position: Position
    ethereal: bool = False

    def piece(self, cell: int) -> Piece | None:
        """Its solids, measured in the landblock of `cell`. None if it has none."""
        origin = self.position.origin
        if self.position.cell >> 16 != cell >> 16:
            origin = Position(cell, ZERO).offset_to(self.position)
        mesh = mesh_of(self.shape, self.position.rotation, is_body=True)
        return Piece.at(mesh, origin, self.guid) if mesh else None

    def overlaps(self, shape: Shape, position: Position) -> bool:
        """Whether a body of `shape` at `position` would be partly inside this one."""
        if (piece := self.piece(position.cell)) is None:
            return False
        origin = position.origin.minus(piece.origin)
        return any(
            solid.contact(*origin.plus(position.rotation.rotate(centre)), radius)
            for centre, radius in shape.moving_spheres
            for solid in piece.mesh.solids
        )


class BodyIndex:
    """Finds the obstacles near a place without looking at the rest. It has one owner."""

    def __init__(self) -> None:
        self._squares: dict[tuple[int, int], dict[int, Obstacle]] = {}
        self._obstacles: dict[int, Obstacle] = {}

    def __len__(self) -> int:
        return len(self._obstacles)

    def put(self, obstacle: Obstacle) -> None:
        """Adds it, in place of any with its GUID."""
        self.remove(obstacle.guid)
        self._obstacles[obstacle.guid] = obstacle
        for square in _squares(obstacle.position, obstacle.shape.reach):
            self._squares.setdefault(square, {})[obstacle.guid] = obstacle

    def remove(self, guid: int) -> None:
        if (obstacle := self._obstacles.pop(guid, None)) is not None:
            for square in _squares(obstacle.position, obstacle.shape.reach):
                del self._squares[square][guid]
                if not self._squares[square]:
                    del self._squares[square]

    def near(self, position: Position, metres: float) -> list[Obstacle]:
        """Those of which some part may be within `metres` of `position`, on the level."""
        found: dict[int, Obstacle] = {}
        if metres > LANDBLOCK_SIZE:
            found = self._obstacles
        elif self._obstacles:
            for square in _squares(position, metres):
                found.update(self._squares.get(square, ()))
        return [
            obstacle
            for obstacle in found.values()
            if position.horizontal_distance_to(obstacle.position) <= metres + obstacle.shape.reach
        ]


def _squares(position: Position, reach: float) -> Iterator[tuple[int, int]]:
    x = (position.cell >> 24) * LANDBLOCK_SIZE + position.origin.x
    y = (position.cell >> 16 & 0xFF) * LANDBLOCK_SIZE + position.origin.y
    reach = min(reach, LANDBLOCK_SIZE)
    if math.isfinite(x + y + reach):
        for column in range(int((x - reach) // _SQUARE), int((x + reach) // _SQUARE) + 1):
            for row in range(int((y - reach) // _SQUARE), int((y + reach) // _SQUARE) + 1):
                yield column, row


def respond(
    velocity: Vec3,
    normal: Vec3 | None,
    *,
    was_walkable: bool,
    walkable: bool,
    elasticity: float = DEFAULT_ELASTICITY,
    inelastic: bool = False,
) -> Vec3:
    """The velocity after meeting a surface. A body that stays on its feet does not bounce."""
    if normal is None or (was_walkable and walkable):
        return velocity
    if inelastic:
        return ZERO
    approach = velocity.dot(normal)
    if approach >= 0:
        return velocity
    return velocity.minus(normal.scaled(approach * (1 + elasticity)))

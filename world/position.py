"""Where something is: a cell, a point in that cell's landblock and a rotation."""

import math

import attrs

from portalspace.classes import frozen
from portalspace.world import cells, notation
from portalspace.world.cells import CELL_SIZE, FIRST_INDOOR_CELL, LANDBLOCK_SIZE
from portalspace.world.notation import InvalidPosition, MapCoordinates
from portalspace.world.vectors import NORTH, ZERO, Quat, Vec3

__all__ = ["CELL_SIZE", "FIRST_INDOOR_CELL", "LANDBLOCK_SIZE", "InvalidPosition", "Position"]

# Twenty times the world's width, and small enough for every sum to fit the wire's floats.
_MAX_COORDINATE = 1e6
# Wide enough for a rotation typed with two decimals.
_ROTATION_TOLERANCE = 0.02


@frozen
class Position:
    """`origin` is in metres from the south-west corner of the cell's landblock."""

    cell: int = attrs.field(repr="0x{:08X}".format)
    origin: Vec3
    rotation: Quat = NORTH

    @classmethod
    def parse(cls, text: str, *, height: float = 0.0) -> "Position":
        """Reads `@loc` text or map coordinates such as `42.1N, 33.6E`, or raises InvalidPosition.

        Map coordinates carry no height and no heading: the result is at `height`, facing north.
        Compare such a position by `horizontal_distance_to`.
        """
        position = cls(*notation.parse(text, height))
        if fault := position._fault():
            raise InvalidPosition(f"{text.strip()!r} is not a position: {fault}")
        return position.normalised()

    def __str__(self) -> str:
        coordinates = self.map_coordinates
        return self.loc if coordinates is None else str(coordinates)

    @property
    def loc(self) -> str:
        """The text of the game's `@loc` command, which `@teleloc` takes."""
        return notation.format_loc(self.cell, self.origin, self.rotation)

    @property
    def map_coordinates(self) -> MapCoordinates | None:
        """None indoors, where the map does not reach."""
        if self.indoors or not self.is_valid:
            return None
        return MapCoordinates.of(self.cell, self.origin)

    @property
    def is_valid(self) -> bool:
        """Whether a body could be here: a usable cell, a finite point and a true rotation."""
        return self._fault() is None

    @property
    def landblock(self) -> int:
        """0xXXYY: the column and the row."""
        return self.cell >> 16

    @property
    def indoors(self) -> bool:
        return cells.is_indoors(self.cell)

    @property
    def heading(self) -> float:
        """Degrees clockwise from north."""
        return self.rotation.heading

    def facing(self, heading: float) -> "Position":
        return Position(self.cell, self.origin, Quat.from_heading(heading))

    def at_height(self, z: float) -> "Position":
        return Position(self.cell, Vec3(self.origin.x, self.origin.y, z), self.rotation)

    def moved(self, offset: Vec3) -> "Position":
        """Outdoors the cell follows the point, and is 0 past the world's edge. Indoors it stays."""
        x, y, z = self.origin
        cell, x, y = self.cell, x + offset.x, y + offset.y
        if not cells.is_indoors(cell):
            cell, x, y = cells.locate(cell, x, y)
        return Position(cell, Vec3(x, y, z + offset.z), self.rotation)

    def normalised(self) -> "Position":
        """The same place, in the cell and landblock that hold it."""
        return self.moved(ZERO)

    def offset_to(self, other: "Position") -> Vec3:
        here, there = self.origin, other.origin
        if self.cell >> 16 == other.cell >> 16:
            return there.minus(here)
        columns = (other.cell >> 24) - (self.cell >> 24)
        rows = (other.cell >> 16 & 0xFF) - (self.cell >> 16 & 0xFF)
        return Vec3(
            there.x - here.x + columns * LANDBLOCK_SIZE,
            there.y - here.y + rows * LANDBLOCK_SIZE,
            there.z - here.z,
        )

    def distance_to(self, other: "Position") -> float:
        if self.cell >> 16 == other.cell >> 16:
            return math.dist(self.origin, other.origin)
        return self.offset_to(other).length

    def horizontal_distance_to(self, other: "Position") -> float:
        east, north, _ = self.offset_to(other)
        return math.hypot(east, north)

    def bearing_to(self, other: "Position") -> float:
        """The heading that faces `other`, ignoring height; 0 if there is none."""
        east, north, _ = self.offset_to(other)
        return math.degrees(math.atan2(east, north)) % 360

    def _fault(self) -> str | None:
        x, y, z = self.origin
        if not cells.is_usable(self.cell):
            return f"there is no cell 0x{self.cell:08X}"
        if not abs(x) + abs(y) + abs(z) < _MAX_COORDINATE:
            return "the point is not finite, or is far outside the world"
        if not abs(math.hypot(*self.rotation) - 1) < _ROTATION_TOLERANCE:
            return "the rotation is not a unit quaternion"
        if not self.indoors and cells.locate(self.cell, x, y)[0] == cells.NO_CELL:
            return "the point is past the world's edge"
        return None

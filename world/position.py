"""Where something is: a cell, a point in that cell's landblock and a rotation."""

import math

import attrs

from portalspace.world.vectors import NORTH, Quat, Vec3

LANDBLOCK_SIZE = 192.0
CELL_SIZE = 24.0
FIRST_INDOOR_CELL = 0x100


@attrs.frozen
class Position:
    """`origin` is in metres from the south-west corner of the cell's landblock."""

    cell: int
    origin: Vec3
    rotation: Quat = NORTH

    @property
    def landblock(self) -> int:
        """0xXXYY: the column and the row."""
        return self.cell >> 16

    @property
    def indoors(self) -> bool:
        return self.cell & 0xFFFF >= FIRST_INDOOR_CELL

    @property
    def heading(self) -> float:
        """Degrees clockwise from north."""
        return self.rotation.heading

    def facing(self, heading: float) -> "Position":
        return Position(self.cell, self.origin, Quat.from_heading(heading))

    def offset_to(self, other: "Position") -> Vec3:
        here, there = self.origin, other.origin
        columns = (other.cell >> 24) - (self.cell >> 24)
        rows = (other.cell >> 16 & 0xFF) - (self.cell >> 16 & 0xFF)
        return Vec3(
            there.x - here.x + columns * LANDBLOCK_SIZE,
            there.y - here.y + rows * LANDBLOCK_SIZE,
            there.z - here.z,
        )

    def distance_to(self, other: "Position") -> float:
        return self.offset_to(other).length

    def bearing_to(self, other: "Position") -> float:
        """The heading that faces `other`, ignoring height; 0 if there is none."""
        east, north, _ = self.offset_to(other)
        return math.degrees(math.atan2(east, north)) % 360

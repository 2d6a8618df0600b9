"""The one source of collision data, whichever host is attached and wherever the data is from."""

from typing import Protocol

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Setup
from portalspace.world.terrain import Ground, Landblock


class GeometryUnavailable(Exception):
    """A read failed or is not ready, and may be tried again. The message names the file."""


@frozen
class IndoorCell:
    """What can be seen from, and of, one room. `visible_cells` are whole cell ids."""

    seen_from_outside: bool
    visible_cells: frozenset[int]


class Geometry(Protocol):
    """Immutable to its users and safe on any thread. Any read may raise GeometryUnavailable."""

    @property
    def has_terrain(self) -> bool:
        """False if there is no terrain data at all, so that bodies keep the server's height."""

    def terrain(self, landblock: int) -> Landblock | None:
        """Landblock 0xXXYY, or None if the data lacks it."""

    def setup(self, setup_id: int) -> Setup:
        """The model's volumes, or HUMAN if the data lacks them."""

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        """None if the data lacks it."""


class NoGeometry:
    """What is known without DAT files. Override a part of it to offer that part."""

    has_terrain = False

    def terrain(self, landblock: int) -> Landblock | None:
        return None

    def setup(self, setup_id: int) -> Setup:
        return HUMAN

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        return None


NO_GEOMETRY: Geometry = NoGeometry()


def ground_under(geometry: Geometry, position: Position) -> Ground | None:
    """The terrain at `position`: None indoors, without terrain data, and in a lost cell."""
    if not geometry.has_terrain or position.indoors:
        return None
    cell, x, y = cells.locate(position.cell, position.origin.x, position.origin.y)
    landblock = None if cell == cells.NO_CELL else geometry.terrain(cell >> 16)
    return None if landblock is None else landblock.ground_at(x, y)


def is_lost(geometry: Geometry, position: Position) -> bool:
    """Whether no body can be at `position`: its cell is unusable, or the terrain data lacks it.

    Where there is no ground and the cell is not lost, a body keeps the height it was given.
    """
    cell = position.normalised().cell
    if not cells.is_usable(cell):
        return True
    return geometry.has_terrain and not position.indoors and geometry.terrain(cell >> 16) is None

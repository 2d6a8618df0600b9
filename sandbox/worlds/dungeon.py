"""The academy's dungeon, drawn as two maps.

Every other character, across and down, is a cell. A letter names the cell, or gives it a ramp (R),
stairs (S) or a hole in the floor (O). What stands between two cells joins them: `+` is no wall at
all, `-` and `|` are doorways, `D` is a door, and `L` is a locked door.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from portalspace.world.cells import FIRST_INDOOR_CELL
from portalspace.world.dat.building import Plan, chamber, rectangle
from portalspace.world.dat.places import Stab
from portalspace.world.position import Position
from portalspace.world.shapes import Polygon
from portalspace.world.vectors import Frame, Vec3

LANDBLOCK = 0x02F0

_UPPER = """
s+.-.+.+.D.+.
+ +   |   + +
t+.   .   r+.
      D     |
    .+O+.   R
    + + +
    .+i+c
    |
    S
"""
_LOWER = """




      p
      |
      .+.+.+.
          |
          .
          D
.+.-.+.-.+i+d
+ +   L + + +
k+.   v .+.+e
        D
    x+.+.
"""
_TILE, _STOREY = 8.0, 4.0
DOOR_WIDTH, DOOR_HEIGHT = 2.4, 2.6
_HOLE = 2.0
_LANDING = 1.0
_STAIR_STEPS = 10
# A door stands just inside one of its two cells, so that it has only one.
_DOOR_INSET = 0.15
# As in the game's dungeons, y is negative. So the maps' first row is the northernmost.
_NORTH, _EAST, _SOUTH, _WEST = _SIDES = (0, -1), (1, 0), (0, 1), (-1, 0)


class _Tile(NamedTuple):
    """`column` and `row` count the map's characters."""

    level: int
    column: int
    row: int

    @property
    def mark(self) -> str:
        return self.beside((0, 0))

    @property
    def centre(self) -> Vec3:
        return Vec3((self.column + 2) * _TILE / 2, -self.row * _TILE / 2, -self.level * _STOREY)

    def beside(self, side: tuple[int, int]) -> str:
        return _MARKS.get(_Tile(self.level, self.column + side[0], self.row + side[1]), " ")


_MARKS = {
    _Tile(level, column, row): mark
    for level, text in enumerate((_UPPER, _LOWER))
    for row, line in enumerate(text.splitlines()[1:])
    for column, mark in enumerate(line)
    if mark != " "
}
_TILES = [tile for tile in _MARKS if tile.column % 2 == tile.row % 2 == 0]


def place(mark: str, east: float = 0.0, north: float = 0.0) -> Position:
    """The floor of the cell with that letter, so many metres from its middle."""
    return _on(next(tile for tile in _TILES if tile.mark == mark), east, north)


def doorways(mark: str) -> Iterator[Position]:
    """Where the doors with that mark stand. Each faces west or north."""
    reach = _TILE / 2 - _DOOR_INSET
    for tile in _TILES:
        if tile.beside(_EAST) == mark:
            yield _on(tile, reach, 0).facing(270)
        if tile.beside(_SOUTH) == mark:
            yield _on(tile, 0, -reach)


def plan(pillar: int) -> Plan:
    """`pillar` is the model that stands in each cell marked `i`."""
    drawn = Plan(LANDBLOCK)
    for tile in _TILES:
        openings, half = list(_openings(tile)), _TILE / 2
        bottom = -_STOREY if tile.mark in "RS" else 0.0
        solid = chamber((-half, -half, bottom), (half, half, _STOREY), openings)
        objects = [Stab(pillar, Frame(tile.centre))] if tile.mark == "i" else []
        drawn.add_room([*solid, *_way_down(tile.mark)], openings, Frame(tile.centre), objects)
    return drawn


def _on(tile: _Tile, east: float, north: float) -> Position:
    cell = LANDBLOCK << 16 | FIRST_INDOOR_CELL + _TILES.index(tile)
    return Position(cell, tile.centre.plus(Vec3(east, north, 0.005)))


def _openings(tile: _Tile) -> Iterator[Polygon]:
    for side in _SIDES:
        if (link := tile.beside(side)) != " ":
            yield _opening(side, whole=link == "+")
    above = tile._replace(level=tile.level - 1)
    # A ramp or stairs lead down to the south, and end a storey below.
    if tile.mark in "RS":
        yield _opening(_SOUTH, floor=-_STOREY)
    if _MARKS.get(above._replace(row=above.row - 2)) in ("R", "S"):
        yield _opening(_NORTH)
    if "O" in (tile.mark, above.mark):
        z = 0.0 if tile.mark == "O" else _STOREY
        yield rectangle((-_HOLE, -_HOLE, z), (_HOLE, _HOLE, z))


def _opening(side: tuple[int, int], *, whole: bool = False, floor: float = 0.0) -> Polygon:
    width, height = (_TILE, _STOREY) if whole else (DOOR_WIDTH, DOOR_HEIGHT)
    x, y = side[0] * _TILE / 2, -side[1] * _TILE / 2
    dx, dy = abs(side[1]) * width / 2, abs(side[0]) * width / 2
    return rectangle((x - dx, y - dy, floor), (x + dx, y + dy, floor + height))


def _way_down(mark: str) -> Iterator[Polygon]:
    """The floor of a ramp or of stairs, as strips from wall to wall."""
    half = _TILE / 2
    end = half - _LANDING
    outline: list[tuple[float, float]] = []
    if mark == "R":
        outline = [(-end, -_STOREY), (end, 0.0), (half, 0.0)]
    elif mark == "S":
        for step in range(_STAIR_STEPS):
            y = -end + 2 * end * step / _STAIR_STEPS
            outline += [(y, _STOREY * ((step + up) / _STAIR_STEPS - 1)) for up in (0, 1)]
        outline.append((half, 0.0))
    for near, far in itertools.pairwise(outline):
        yield Polygon((Vec3(-half, *near), Vec3(half, *near), Vec3(half, *far), Vec3(-half, *far)))

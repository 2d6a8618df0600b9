"""Positions as text: map coordinates (`42.1N, 33.6E`) and the game's `@loc` line."""

import array
import re
from typing import NamedTuple

from portalspace.world import cells
from portalspace.world.vectors import NORTH, Quat, Vec3

MAX_TEXT_LENGTH = 300

_METRES_PER_MAP_UNIT = 240.0
_MAP_CENTRE = 101.95
_MAP_WIDTH = cells.LANDBLOCKS_PER_SIDE * cells.LANDBLOCK_SIZE
# Rounding to one decimal place, or ACE's way of printing, puts a spot this far off the map.
_ROUNDING_METRES = 24.0

_LABEL = re.compile(
    r"^(?:.*your location(?: is)?\s*:?|[@/]tele(?:loc)?|(?:loc(?:ation)?|coord(?:inate)?s)\s*:)\s*",
    re.IGNORECASE,
)
_DEGREES = r"(?P<number{0}>\d+(?:[.,]\d*)?|\.\d+)\s*°?"
_DIRECTION = r"(?P<direction{0}>north|south|east|west|[nsew])\.?"
_BETWEEN = r"\s*(?:[,;/|:&x\N{MULTIPLICATION SIGN}\N{EN DASH}]|-(?!\d)|by|and)?\s*"
# The direction follows each number, or else comes before each.
_MAP_SPELLINGS = [
    re.compile(axis.format(1) + _BETWEEN + axis.format(2), re.IGNORECASE | re.ASCII)
    for axis in (rf"{_DEGREES}\s*{_DIRECTION}", rf"{_DIRECTION}\s*{_DEGREES}")
]
_CELL = re.compile(r"(?:0x([0-9a-f]{1,8})|([0-9a-f]{8}))(?=[\s\[(,:]|$)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;:\[\]()]+")
# A point, or a point and a rotation.
_LOC_LENGTHS = (3, 7)


class InvalidPosition(ValueError):
    """Text that names no place in the world. The message says why."""


class MapCoordinates(NamedTuple):
    """A spot on the outdoor map, in units of 240 m from its centre. It has no height."""

    north: float
    east: float

    @classmethod
    def of(cls, cell: int, origin: Vec3) -> "MapCoordinates":
        east = (cell >> 24) * cells.LANDBLOCK_SIZE + origin.x
        north = (cell >> 16 & 0xFF) * cells.LANDBLOCK_SIZE + origin.y
        return cls(
            north / _METRES_PER_MAP_UNIT - _MAP_CENTRE, east / _METRES_PER_MAP_UNIT - _MAP_CENTRE
        )

    def locate(self) -> tuple[int, float, float]:
        """The cell here (NO_CELL off the map), and x and y in its landblock."""
        return cells.locate(cells.from_grid(0, 0), _metres(self.east), _metres(self.north))

    def __str__(self) -> str:
        return f"{_axis_text(self.north, 'N', 'S')}, {_axis_text(self.east, 'E', 'W')}"


def format_loc(cell: int, origin: Vec3, rotation: Quat) -> str:
    return f"0x{cell:08X} [{_six_decimals(origin)}] {_six_decimals(rotation)}"


def parse(text: str, height: float) -> tuple[int, Vec3, Quat]:
    """Reads either notation. Map coordinates are given `height`."""
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidPosition(f"a position is at most {MAX_TEXT_LENGTH} characters long")
    tidy = " ".join(text.replace("\N{MINUS SIGN}", "-").lstrip("\ufeff").split())
    tidy = _LABEL.sub("", tidy.strip("\"' ").rstrip("."))
    bare = tidy.strip("()[]<>{} ")
    if match := next(filter(None, (each.fullmatch(bare) for each in _MAP_SPELLINGS)), None):
        cell, x, y = _read_map(match).locate()
        if cell == cells.NO_CELL:
            raise InvalidPosition(
                f"{tidy!r} is off the map, which ends at 101.9S and W, 102.0N and E"
            )
        return cell, Vec3(x, y, height), NORTH
    if match := _CELL.match(tidy):
        numbers = _read_numbers(tidy[match.end() :])
        return int(match[1] or match[2], 16), Vec3(*numbers[:3]), Quat(*numbers[3:])
    raise InvalidPosition(
        f"{tidy!r} is not a position: write map coordinates such as '42.1N, 33.6E'"
        " or @loc text such as '0xA9B40019 [84.0 7.1 94.0]'"
    )


def _metres(coordinate: float) -> float:
    """From the map's south or west edge. What rounding has left just outside is brought in."""
    # Six decimals keep a spot on a cell's edge from falling a hair short of it.
    metres = round((coordinate + _MAP_CENTRE) * _METRES_PER_MAP_UNIT, 6)
    inside = min(max(metres, 0.0), _MAP_WIDTH - 0.001)
    return inside if abs(inside - metres) <= _ROUNDING_METRES else metres


def _axis_text(value: float, positive: str, negative: str) -> str:
    rounded = round(value, 1)
    return f"{abs(rounded):.1f}{negative if rounded < 0 else positive}"


def _six_decimals(values: tuple[float, ...]) -> str:
    """The game prints float32 values, so 94.005 reads 94.004997."""
    return " ".join(f"{value:z.6f}" for value in array.array("f", values))


def _read_map(match: re.Match[str]) -> MapCoordinates:
    axes = {}
    for axis in "12":
        number, direction = match.group(f"number{axis}", f"direction{axis}")
        letter = direction[0].upper()
        value = float(number.replace(",", "."))
        axes["north" if letter in "NS" else "east"] = -value if letter in "SW" else value
    if len(axes) < 2:
        raise InvalidPosition(f"{match[0]!r} needs one N or S coordinate and one E or W")
    return MapCoordinates(**axes)


def _read_numbers(text: str) -> list[float]:
    """A comma between digits may separate or be a decimal mark; only one reading may fit."""
    words = _words(text)
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise InvalidPosition(f"{word!r} in the @loc text is not a number")
    readings = {words, _words(_DECIMAL_COMMA.sub(".", text))}
    fitting = [r for r in readings if len(r) in _LOC_LENGTHS and all(map(_NUMBER.fullmatch, r))]
    if len(fitting) != 1:
        raise InvalidPosition(
            "@loc text is a cell, then x y z, then perhaps a rotation w x y z;"
            f" {text.strip()!r} is not 3 or 7 numbers"
        )
    return [float(word) for word in fitting[0]]


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATORS.split(text)))

"""The sandbox's own land: a level town site, a lake, a cliff, and hills to the world's edge."""

import functools
import math

from portalspace.sandbox.model.ground import grounded
from portalspace.world.cells import LANDBLOCK_SIZE
from portalspace.world.geometry import Geometry, NoGeometry
from portalspace.world.position import Position
from portalspace.world.terrain import WATER, Landblock
from portalspace.world.vectors import Vec3

_TOWN_COLUMN = _TOWN_ROW = 0x7F
_TOWN_HEIGHT = 20.0
_LAKE_HEIGHT = 8.0
_CLIFF_HEIGHT = 40.0
_CACHED_LANDBLOCKS = 1024
# The game's terrain types.
_GRASS, LUSH_GRASS, _THIN_GRASS, _SAND, _STONY_GROUND = 1, 3, 9, 10, 14


def _blend(low: float, high: float, value: float) -> float:
    """0 up to `low`, 1 from `high`, and smooth in between."""
    part = min(max((value - low) / (high - low), 0.0), 1.0)
    return part * part * (3 - 2 * part)


def _from_town(x: float, y: float) -> tuple[float, float]:
    return x - (_TOWN_COLUMN + 0.5) * LANDBLOCK_SIZE, y - (_TOWN_ROW + 0.5) * LANDBLOCK_SIZE


def _hills(east: float, north: float) -> float:
    return (
        16
        + 13 * math.sin(east / 170 + 1.3 * math.sin(north / 260)) * math.cos(north / 140 - 0.6)
        + 6 * math.sin((east + north) / 83 + 2) * math.sin((east - north) / 97)
        + 2 * math.sin(east / 31) * math.sin(north / 37 + 1)
    )


def _cliff(east: float, north: float) -> float:
    """A ridge whose west face rises within one cell, too steep to walk. Its other sides slope."""
    face = _blend(120, 144, east) * (1 - _blend(220, 480, east))
    return _CLIFF_HEIGHT * face * (1 - _blend(100, 330, abs(north)))


def _from_lake(east: float, north: float) -> float:
    return math.hypot((east + 215 + 0.3 * (north + 130)) / 1.3, north + 130)


def _height(x: float, y: float) -> float:
    east, north = _from_town(x, y)
    land = _TOWN_HEIGHT + _hills(east, north) * _blend(80, 230, math.hypot(east, north))
    land = _LAKE_HEIGHT + (land - _LAKE_HEIGHT) * _blend(55, 130, _from_lake(east, north))
    # Rounding hides the last-digit differences between platforms' sines.
    return round((land + _cliff(east, north)) * 8) / 8


def _surface(x: float, y: float) -> int:
    """Only water matters to a body. The rest is for the map."""
    east, north = _from_town(x, y)
    if _from_lake(east, north) <= 55:
        return WATER
    is_road = (
        (east == 0 and abs(north) <= 240)
        or (north == 0 and -48 <= east <= 96)
        or (north == east + 48 and -120 <= east <= -48)
    )
    return _cover(east, north) << 2 | is_road


def _cover(east: float, north: float) -> int:
    if _from_lake(east, north) <= 68:
        return _SAND
    if _cliff(east, north) > 0.7 * _CLIFF_HEIGHT:
        return _STONY_GROUND
    if math.hypot(east, north) < 20:
        return _THIN_GRASS
    return (
        LUSH_GRASS if math.sin(east / 47 + 2) * math.sin(north / 61 + east / 90) > 0.2 else _GRASS
    )


@functools.lru_cache(_CACHED_LANDBLOCKS)
def landblock_at(landblock: int) -> Landblock:
    return Landblock.sampled(landblock, _height, _surface)


class _Land(NoGeometry):
    has_terrain = True

    def terrain(self, landblock: int) -> Landblock:
        return landblock_at(landblock)


GEOMETRY: Geometry = _Land()


def spot(east: float = 0.0, north: float = 0.0, heading: float = 0.0) -> Position:
    """The ground so many metres from where new characters start."""
    start = Position(_TOWN_COLUMN << 24 | _TOWN_ROW << 16 | 1, Vec3(100.0, 100.0, 0.0))
    return grounded(GEOMETRY, start.moved(Vec3(east, north))).facing(heading)

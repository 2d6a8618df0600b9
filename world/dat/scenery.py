"""Trees and rocks. No record lists them: each vertex of the terrain sows them by a hash."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE, LANDBLOCK_SIZE
from portalspace.world.dat.land import Region, Scene, SceneObject
from portalspace.world.terrain import VERTICES_PER_SIDE, Landblock
from portalspace.world.vectors import Frame, Quat, Vec3

_EXISTS, _EAST, _NORTH, _HEADING, _SCALE = 23399, 45773, 72719, 63127, 32593
_LARGEST_SCALE = 1000.0
_ROAD = 0x3


class Plant(NamedTuple):
    model: int
    frame: Frame
    scale: float


class _Dice(NamedTuple):
    """The numbers from 0 to 1 that belong to a vertex, by its place on the world's grid."""

    x: int
    y: int

    def roll(self, product: int, constant: int) -> float:
        x, y = self
        return (1813693831 * y - 1109124029 * x + product * x * y + constant) % 2**32 / 2**32

    def numbered(self, number: int) -> float:
        return self.roll(-1360117743 * number, -1888038839 * number)


def sow(region: Region, landblock: Landblock, scene: Callable[[int], Scene]) -> Iterator[Plant]:
    """All that takes root. Those in a building's cell, or over the edge, are yet to be dropped."""
    for index, word in enumerate(landblock.terrain):
        if not (scenes := _scenes(region, word)):
            continue
        i, j = divmod(index, VERTICES_PER_SIDE)
        column, row = divmod(landblock.id, 256)
        dice = _Dice(column * CELLS_PER_SIDE + i, row * CELLS_PER_SIDE + j)
        chosen = scene(scenes[int(len(scenes) * dice.roll(712977289, 2139937281))])
        for k, each in enumerate(chosen.objects):
            if each.weenie or dice.numbered(_EXISTS + k) >= each.frequency:
                continue
            east = each.frame.origin.x + max(each.spread[0], 0) * dice.numbered(_EAST + k)
            north = each.frame.origin.y + max(each.spread[1], 0) * dice.numbered(_NORTH + k)
            for _ in range(int(4 * dice.roll(-1870387557, -402451965))):
                east, north = -north, east
            x, y = i * CELL_SIZE + east, j * CELL_SIZE + north
            if not (0 <= x < LANDBLOCK_SIZE and 0 <= y < LANDBLOCK_SIZE):
                continue
            z, normal, *_ = landblock.ground_at(x, y)
            if each.slope[0] <= normal.z <= each.slope[1] and not _on_road(region, landblock, x, y):
                frame = Frame(Vec3(x, y, z), _rotation(each, normal, dice.numbered(_HEADING + k)))
                yield Plant(each.model, frame, _scale(each, dice.numbered(_SCALE + k)))


def _scenes(region: Region, word: int) -> tuple[int, ...]:
    try:
        return region.scene_types[region.terrain_types[word >> 2 & 0x1F][word >> 11]]
    except IndexError:
        return ()


def _rotation(sown: SceneObject, normal: Vec3, chance: float) -> Quat:
    if sown.faces_uphill:
        is_level = not (normal.x or normal.y)
        return Quat.from_heading(0 if is_level else math.degrees(math.atan2(-normal.x, -normal.y)))
    if sown.most_rotation > 0:
        return Quat.from_heading(sown.most_rotation * chance)
    return sown.frame.rotation


def _scale(sown: SceneObject, chance: float) -> float:
    least, most = sown.scale
    if not 0 < min(least, most) <= max(least, most) < _LARGEST_SCALE:
        return 1.0
    return least * math.pow(most / least, chance)


def _on_road(region: Region, landblock: Landblock, x: float, y: float) -> bool:
    (i, east), (j, north) = divmod(x, CELL_SIZE), divmod(y, CELL_SIZE)
    # How far east or west, and north or south, each corner of the cell with a road is.
    corners = {
        (a, b): (abs(east - a * CELL_SIZE), abs(north - b * CELL_SIZE))
        for a, b in itertools.product((0, 1), repeat=2)
        if landblock.terrain[int(i + a) * VERTICES_PER_SIDE + int(j + b)] & _ROAD
    }
    if len(corners) in (0, 4):
        return bool(corners)
    sides = [
        corners[first][axis]
        for first, second in itertools.combinations(corners, 2)
        for axis in (0, 1)
        if first[axis] == second[axis]
    ]
    across, along = next(iter(corners.values()))
    if sides:
        return min(sides) < region.road_width
    return (abs(across - along) if len(corners) == 2 else across + along) < region.road_width

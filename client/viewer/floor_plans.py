"""The rooms and the standing objects of a landblock as seen from above, for the map.

A dungeon repeats a few shapes, so each is sent once, and a room only says where its shape stands.
"""

import contextlib
import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from portalspace.world.cells import LANDBLOCK_SIZE
from portalspace.world.collision.meshes import Mesh, Piece
from portalspace.world.collision.sites import Room, Site, site_of
from portalspace.world.collision.solids import Face
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.vectors import Vec3

_STOREY = 2.5
"""Floors that are nearer in height than this are on one level."""
_KNEE = 0.7
"""A face is a wall if it passes this height above the floor. A step or a lintel does not."""
_BESIDE, _SAMPLES = 0.1, (0.05, 0.5, 0.95)
"""The floor is sought so many metres from a wall, at these parts of its length."""
_FLAT = 0.99
_FACING_UP = 0.1


class _Shape(NamedTuple):
    """Floors are lists of corners, and posts are circles.

    A wall is its two ends, with the heights of the lowest and the highest floor beside it.
    """

    floors: list[list[Vec3]]
    walls: list[tuple[Vec3, Vec3]]
    posts: list[tuple[float, float, float]]


def describe_plans(geometry: Geometry, landblocks: Iterable[int]) -> list[dict[str, Any]]:
    """One that cannot be read now is left out, so the page asks for it again."""
    described = []
    for number in landblocks:
        with contextlib.suppress(GeometryUnavailable):
            site = site_of(geometry, number)
            described.append({"id": number, "plan": site and _plan(site)})
    return described


def _plan(site: Site) -> dict[str, Any]:
    shapes: dict[tuple[Mesh, bool], int] = {}

    def placed(piece: Piece, room: Room | None, *, is_room: bool = False) -> dict[str, Any]:
        return {
            "shape": shapes.setdefault((piece.mesh, is_room), len(shapes)),
            "at": _rounded(piece.origin),
            "cell": room.cell if room else 0,
        }

    rooms = [(room, room.walls) for room in site.rooms if room and room.walls]
    grounds = {room.cell: _ground_at(site, room) for room, _ in rooms}
    objects: dict[Piece, Room | None] = {p: None for tile in site.tiles for p in tile.pieces}
    objects |= {piece: room for room, _ in rooms for piece in room.objects}
    return {
        "dungeon": site.is_dungeon,
        "levels": _levels((walls, grounds[room.cell]) for room, walls in rooms),
        "grounds": {cell: round(height, 2) for cell, height in grounds.items() if height},
        "rooms": [placed(walls, room, is_room=True) for room, walls in rooms],
        "objects": [placed(piece, room) for piece, room in objects.items()],
        "shapes": [_shape(mesh, is_room)._asdict() for mesh, is_room in shapes],
    }


def _ground_at(site: Site, room: Room) -> float:
    """A building's levels count from the terrain, so that houses on a hill share theirs."""
    if site.is_dungeon or site.terrain is None:
        return 0.0
    x, y = (min(max(each, 0.0), LANDBLOCK_SIZE - 0.01) for each in room.origin[:2])
    return site.terrain.ground_at(x, y).z


def _levels(rooms: Iterable[tuple[Piece, float]]) -> list[float]:
    """The heights that have the most flat floor, lowest first."""
    areas: Counter[float] = Counter()
    for walls, ground in rooms:
        for face in walls.mesh.faces:
            if face.nz > _FLAT:
                area = (face.east - face.west) * (face.north - face.south)
                areas[round(walls.z + face.bottom - ground, 1)] += round(area * 100)
    levels: list[float] = []
    for height, _ in areas.most_common():
        if all(abs(height - level) >= _STOREY for level in levels):
            levels.append(height)
    return sorted(levels) or [0.0]


@functools.lru_cache(256)
def _shape(mesh: Mesh, is_room: bool) -> _Shape:
    """An object is drawn by its top, be that a table's or a roof."""
    tops = [f for f in mesh.faces if (f.is_floor if is_room else f.nz > _FACING_UP)]
    upright = [face for face in mesh.faces if is_room and not face.is_floor and face.nz > -0.5]
    return _Shape(
        [[_rounded(corner) for corner in face.corners] for face in tops],
        sorted({wall for face in upright if (wall := _wall(face, tops))}),
        [
            (round(each.x, 2), round(each.y, 2), round(each.radius, 2))
            for each in mesh.solids
            if not isinstance(each, Face)
        ],
    )


def _wall(face: Face, floors: list[Face]) -> tuple[Vec3, Vec3] | None:
    start, end = max(itertools.combinations(face.corners, 2), key=_level_distance)
    heights = []
    for part in _SAMPLES:
        x, y, _ = start.plus(end.minus(start).scaled(part)).plus(face.normal.scaled(_BESIDE))
        for floor in floors:
            z = -(floor.nx * x + floor.ny * y + floor.offset) / floor.nz
            if face.bottom <= z + _KNEE <= face.top and floor.nearest_edge(x, y, z) is None:
                heights.append(z)
    if not heights:
        return None
    first, second = sorted((start[:2], end[:2]))
    return _rounded(Vec3(*first, min(heights))), _rounded(Vec3(*second, max(heights)))


def _level_distance(ends: tuple[Vec3, Vec3]) -> float:
    return math.dist(ends[0][:2], ends[1][:2])


def _rounded(point: Vec3) -> Vec3:
    return Vec3(*(round(each, 2) for each in point))

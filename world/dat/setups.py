"""Setup entries. A model's volumes come after its parts and poses, which must be walked."""

from typing import NamedTuple

from portalspace.world.dat.cursor import Cursor
from portalspace.world.dat.errors import Malformed
from portalspace.world.shapes import CylSphere, Setup, Sphere
from portalspace.world.vectors import Vec3

SETUP_IDS = range(0x02000000, 0x03000000)
MAX_VOLUMES = 1024

_HAS_PARENTS = 0x1
_HAS_SCALES = 0x2
_FRAME_SIZE = 28
_LOCATION_SIZE = 36
_LIGHT_SIZE = 48

_REPLACE_OBJECT_HOOK = 5
_HOOK_TYPES_BY_SIZE = {
    0: (0, 4, 17),
    4: (1, 2, 6, 14, 15, 16, 18, 25),
    8: (12, 19, 23),
    12: (8, 10, 20, 22, 24),
    16: (7, 9, 11, 21),
    28: (3,),
    40: (13, 26),
}
_HOOK_SIZES = {kind: size for size, kinds in _HOOK_TYPES_BY_SIZE.items() for kind in kinds}


class SetupEntry(NamedTuple):
    """`parts`, `hooks` and `lights` are counts."""

    setup: Setup
    flags: int
    parts: int
    hooks: int
    lights: int
    sorting_sphere: Sphere
    selection_sphere: Sphere


def parse_setup(cursor: Cursor) -> SetupEntry:
    flags, parts = cursor.unpack("2I")
    part_size = 4 + (4 if flags & _HAS_PARENTS else 0) + (12 if flags & _HAS_SCALES else 0)
    cursor.take(parts * part_size)
    cursor.take(cursor.u32() * _LOCATION_SIZE)  # holding locations
    cursor.take(cursor.u32() * _LOCATION_SIZE)  # connection points
    hooks = sum(_skip_pose(cursor, parts) for _ in range(cursor.u32()))

    cylspheres = tuple(_cylsphere(cursor) for _ in range(_volume_count(cursor)))
    spheres = tuple(_sphere(cursor) for _ in range(_volume_count(cursor)))
    height, radius, step_up, step_down = cursor.floats(4)
    setup = Setup(spheres, cylspheres, radius, height, step_up, step_down)

    sorting, selection = _sphere(cursor), _sphere(cursor)
    lights = cursor.u32()
    cursor.take(lights * _LIGHT_SIZE)
    return SetupEntry(setup, flags, parts, hooks, lights, sorting, selection)


def _skip_pose(cursor: Cursor, parts: int) -> int:
    """Returns how many hooks it had."""
    cursor.take(4 + parts * _FRAME_SIZE)
    hooks = cursor.u32()
    for _ in range(hooks):
        _skip_hook(cursor)
    return hooks


def _skip_hook(cursor: Cursor) -> None:
    (kind,) = cursor.unpack("I4x")
    if kind == _REPLACE_OBJECT_HOOK:
        (model,) = cursor.unpack("2xH")
        cursor.take(2 if model & 0x8000 else 0)
    elif kind in _HOOK_SIZES:
        cursor.take(_HOOK_SIZES[kind])
    else:
        raise Malformed(f"it has an animation hook of unknown type {kind}")


def _volume_count(cursor: Cursor) -> int:
    count = cursor.u32()
    if count > MAX_VOLUMES:
        raise Malformed(f"it claims {count} volumes, and the limit is {MAX_VOLUMES}")
    return count


def _sphere(cursor: Cursor) -> Sphere:
    x, y, z, radius = cursor.floats(4)
    return Sphere(Vec3(x, y, z), radius)


def _cylsphere(cursor: Cursor) -> CylSphere:
    x, y, z, radius, height = cursor.floats(5)
    return CylSphere(Vec3(x, y, z), radius, height)

"""The Setup record: a model made of parts, and the volumes by which it collides."""

from typing import NamedTuple

from portalspace.world.dat.cursor import FRAME_SIZE, Cursor, Pen
from portalspace.world.dat.errors import Malformed
from portalspace.world.dat.hooks import parse_hook
from portalspace.world.shapes import CylSphere, Setup, Sphere
from portalspace.world.vectors import ZERO, Frame, Vec3

SETUP_IDS = range(0x02000000, 0x03000000)
MAX_VOLUMES = 1024

_HAS_PARENTS = 0x1
_HAS_SCALES = 0x2
_LOCATION_SIZE = 36
_LIGHT_SIZE = 48
_RESTING_POSE, _DEFAULT_POSE = 0x65, 0


class Part(NamedTuple):
    """A GfxObj, as it stands when the model is at rest."""

    model: int
    frame: Frame = Frame()
    scale: float = 1.0


class SetupEntry(NamedTuple):
    """`setup` lacks its mesh, which is in the parts. `hooks` and `lights` are only counted."""

    setup: Setup
    parts: tuple[Part, ...] = ()
    flags: int = _HAS_SCALES
    sorting_sphere: Sphere = Sphere(ZERO, 0.0)
    selection_sphere: Sphere = Sphere(ZERO, 0.0)
    hooks: int = 0
    lights: int = 0


def parse_setup(cursor: Cursor) -> SetupEntry:
    flags, models = cursor.u32(), cursor.items(Cursor.u32)
    cursor.take(4 * len(models) if flags & _HAS_PARENTS else 0)
    scales = [cursor.vector().z if flags & _HAS_SCALES else 1.0 for _ in models]
    cursor.skip_items(_LOCATION_SIZE)  # holding locations
    cursor.skip_items(_LOCATION_SIZE)  # connection points
    poses, hooks = {}, 0
    for _ in range(cursor.u32()):
        key = cursor.u32()
        poses[key] = cursor.take(len(models) * FRAME_SIZE)
        hooks += len(cursor.items(parse_hook))
    pose = poses.get(_RESTING_POSE) or poses.get(_DEFAULT_POSE) or bytes(len(models) * FRAME_SIZE)
    frames = Cursor(pose)
    parts = tuple(Part(model, frames.frame(), s) for model, s in zip(models, scales, strict=True))

    cylspheres = tuple(_cylsphere(cursor) for _ in range(_volume_count(cursor)))
    spheres = tuple(_sphere(cursor) for _ in range(_volume_count(cursor)))
    height, radius, step_up, step_down = cursor.floats(4)
    sorting, selection = _sphere(cursor), _sphere(cursor)
    lights = cursor.u32()
    cursor.take(lights * _LIGHT_SIZE)
    (motion_table,) = cursor.unpack("8xI8x")
    setup = Setup(spheres, cylspheres, radius, height, step_up, step_down, (), motion_table)
    return SetupEntry(setup, parts, flags, sorting, selection, hooks, lights)


def write_setup(pen: Pen, entry: SetupEntry) -> None:
    setup, parts = entry.setup, entry.parts
    pen.u32(entry.flags & ~_HAS_PARENTS | _HAS_SCALES)
    pen.items([part.model for part in parts], Pen.u32)
    for part in parts:
        pen.pack("3f", *[part.scale] * 3)
    pen.pack("8x2I", 1, _RESTING_POSE)
    for part in parts:
        pen.frame(part.frame)
    pen.u32(0)  # hooks
    pen.items(setup.cylspheres, lambda p, c: p.pack("5f", *c.base, c.radius, c.height))
    pen.items(setup.spheres, _write_sphere)
    pen.pack("4f", setup.height, setup.radius, setup.step_up, setup.step_down)
    _write_sphere(pen, entry.sorting_sphere)
    _write_sphere(pen, entry.selection_sphere)
    pen.pack("12xI8x", setup.motion_table)


def _volume_count(cursor: Cursor) -> int:
    count = cursor.u32()
    if count > MAX_VOLUMES:
        raise Malformed(f"it claims {count} volumes, and the limit is {MAX_VOLUMES}")
    return count


def _sphere(cursor: Cursor) -> Sphere:
    x, y, z, radius = cursor.floats(4)
    return Sphere(Vec3(x, y, z), radius)


def _write_sphere(pen: Pen, sphere: Sphere) -> None:
    pen.pack("4f", *sphere.centre, sphere.radius)


def _cylsphere(cursor: Cursor) -> CylSphere:
    x, y, z, radius, height = cursor.floats(5)
    return CylSphere(Vec3(x, y, z), radius, height)

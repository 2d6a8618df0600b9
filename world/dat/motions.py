"""The MotionTable and Animation records."""

from collections.abc import Mapping

from immutables import Map

from portalspace.world.animation import Animation, Clip, Hook, MotionEntry, MotionTable
from portalspace.world.dat.cursor import FRAME_SIZE, Cursor, Pen
from portalspace.world.dat.hooks import parse_hook, write_hook
from portalspace.world.vectors import Frame

ANIMATION_IDS = range(0x03000000, 0x04000000)
MOTION_TABLE_IDS = range(0x09000000, 0x0A000000)

_HAS_STEPS = 0x1
_HAS_VELOCITY = 0x1
_HAS_OMEGA = 0x2


def parse_animation(cursor: Cursor) -> Animation:
    flags, parts, frames = cursor.unpack("3I")
    steps = tuple(cursor.frame() for _ in range(frames if flags & _HAS_STEPS else 0))
    hooks = []
    for frame in range(frames):
        cursor.take(parts * FRAME_SIZE)
        hooks += [Hook(frame, *hook) for hook in cursor.items(parse_hook)]
    return Animation(parts, frames, steps, tuple(hooks))


def write_animation(pen: Pen, animation: Animation) -> None:
    pen.pack("3I", _HAS_STEPS * bool(animation.steps), animation.parts, animation.frames)
    for step in animation.steps:
        pen.frame(step)
    for frame in range(animation.frames):
        for _ in range(animation.parts):
            pen.frame(Frame())
        pen.items([(h.kind, h.direction) for h in animation.hooks if h.frame == frame], write_hook)


def parse_motion_table(cursor: Cursor) -> MotionTable:
    """Without its animations, which are records of their own."""
    return MotionTable(
        cursor.u32(),
        Map(cursor.items(lambda c: (c.u32(), c.u32()))),
        _entries(cursor),
        _entries(cursor),
        Map(cursor.items(lambda c: (c.u32(), _entries(c)))),
    )


def write_motion_table(pen: Pen, table: MotionTable) -> None:
    pen.u32(table.default_stance)
    pen.items(sorted(table.stance_defaults.items()), lambda p, pair: p.pack("2I", *pair))
    _write_entries(pen, table.cycles)
    _write_entries(pen, table.modifiers)
    pen.u32(len(table.links))
    for key in sorted(table.links):
        pen.u32(key)
        _write_entries(pen, table.links[key])


def _entries(cursor: Cursor) -> Mapping[int, MotionEntry]:
    return Map(cursor.items(lambda c: (c.u32(), _entry(c))))


def _entry(cursor: Cursor) -> MotionEntry:
    count, bits, flags = cursor.unpack("3Bx")
    return MotionEntry(
        tuple(Clip._make(cursor.unpack("I2i") + cursor.floats(1)) for _ in range(count)),
        bits,
        cursor.vector() if flags & _HAS_VELOCITY else None,
        cursor.vector() if flags & _HAS_OMEGA else None,
    )


def _write_entries(pen: Pen, entries: Mapping[int, MotionEntry]) -> None:
    pen.u32(len(entries))
    for key in sorted(entries):
        clips, bits, velocity, omega = entries[key]
        flags = _HAS_VELOCITY * bool(velocity) | _HAS_OMEGA * bool(omega)
        pen.pack("I3Bx", key, len(clips), bits, flags)
        for clip in clips:
            pen.pack("I2if", *clip)
        for vector in filter(None, (velocity, omega)):
            pen.pack("3f", *vector)

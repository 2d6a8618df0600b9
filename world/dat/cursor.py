"""Little-endian fields in order: a cursor reads them, never past the end, and a pen writes them."""

import math
import struct
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from portalspace.world.dat.errors import Malformed
from portalspace.world.vectors import NORTH, Frame, Quat, Vec3

FRAME_SIZE = 28

_SWAPPED_NIBBLES = bytes((byte >> 4 | byte << 4) & 0xFF for byte in range(256))
# Twenty times the world's width.
_LARGEST_LENGTH = 1e6

T = TypeVar("T")


class Cursor:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    def take(self, size: int) -> bytes:
        start = self._offset
        if start + size > len(self._data):
            raise Malformed("it ends early")
        self._offset += size
        return self._data[start : self._offset]

    def align(self) -> None:
        self.take(-self._offset % 4)

    def unpack(self, layout: str) -> tuple[Any, ...]:
        layout = "<" + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def u16(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def u32(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def packed_count(self) -> int:
        (first,) = self.take(1)
        if first < 0x80:
            return first
        (second,) = self.take(1)
        count = (first & 0x3F) << 8 | second
        return count << 16 | self.u16() if first & 0x40 else count

    def floats(self, count: int) -> tuple[float, ...]:
        values = self.unpack(f"{count}f")
        if not all(map(math.isfinite, values)):
            raise Malformed("it holds a number that is not finite")
        return values

    def vector(self) -> Vec3:
        vector = Vec3(*self.floats(3))
        if vector.length > _LARGEST_LENGTH:
            raise Malformed("it holds a point far outside the world")
        return vector

    def frame(self) -> Frame:
        origin, rotation = self.vector(), Quat(*self.floats(4))
        if not any(rotation):
            return Frame(origin, NORTH)
        if not 0.5 < math.hypot(*rotation) < 2:
            raise Malformed("it holds a rotation that is none")
        return Frame(origin, rotation)

    def text(self, *, obfuscated: bool = False) -> str:
        raw = self.take(self.u16())
        self.align()
        if obfuscated:
            raw = raw.translate(_SWAPPED_NIBBLES)
        return raw.decode("cp1252", errors="replace")

    def items(self, read: Callable[["Cursor"], T]) -> tuple[T, ...]:
        """A count, and that many items."""
        return tuple(read(self) for _ in range(self.u32()))

    def skip_items(self, size: int) -> None:
        self.take(self.u32() * size)


class Pen:
    def __init__(self) -> None:
        self.data = bytearray()

    def pack(self, layout: str, *values: object) -> None:
        self.data += struct.pack("<" + layout, *values)

    def align(self) -> None:
        self.data += bytes(-len(self.data) % 4)

    def u32(self, value: int) -> None:
        self.pack("I", value)

    def u16s(self, values: Collection[int]) -> None:
        self.pack(f"{len(values)}H", *values)

    def packed_count(self, count: int) -> None:
        if count < 0x80:
            self.pack("B", count)
        elif count < 0x4000:
            self.pack("2B", 0x80 | count >> 8, count & 0xFF)
        else:
            self.pack("2BH", 0xC0 | count >> 24, count >> 16 & 0xFF, count & 0xFFFF)

    def frame(self, frame: Frame) -> None:
        self.pack("7f", *frame.origin, *frame.rotation)

    def text(self, value: str, *, obfuscated: bool = False) -> None:
        raw = value.encode("cp1252")
        self.pack("H", len(raw))
        self.data += raw.translate(_SWAPPED_NIBBLES) if obfuscated else raw
        self.align()

    def items(self, values: Collection[T], write: Callable[["Pen", T], None]) -> None:
        self.u32(len(values))
        for value in values:
            write(self, value)

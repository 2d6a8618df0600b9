"""Reads little-endian fields in order, and never past the end."""

import math
import struct
from typing import Any

from portalspace.world.dat.errors import Malformed

_SWAPPED_NIBBLES = bytes((byte >> 4 | byte << 4) & 0xFF for byte in range(256))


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

    def unpack(self, layout: str) -> tuple[Any, ...]:
        layout = "<" + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def u16(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def u32(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def floats(self, count: int) -> tuple[float, ...]:
        values = self.unpack(f"{count}f")
        if not all(map(math.isfinite, values)):
            raise Malformed("it holds a number that is not finite")
        return values

    def text(self, *, obfuscated: bool = False) -> str:
        raw = self.take(self.u16())
        self.take(-self._offset % 4)
        if obfuscated:
            raw = raw.translate(_SWAPPED_NIBBLES)
        return raw.decode("cp1252", errors="replace")

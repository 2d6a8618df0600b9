"""The vocabulary in which records are declared."""

from typing import Annotated

from portalspace.net.messages.codec.kinds import Bits, Fixed, Packed, Padding, Remainder
from portalspace.net.messages.codec.record import Record, record
from portalspace.net.messages.codec.slots import Count, If, IfAny, Trailing
from portalspace.net.messages.codec.table import EMPTY
from portalspace.net.messages.codec.text import ClientText, Text
from portalspace.world.position import Position
from portalspace.world.vectors import Quat, Vec3

__all__ = [
    "EMPTY", "F32", "F64", "I32", "I64", "U8", "U16", "U32", "U64", "Align", "Ascii", "Bits",
    "Bool", "Bool8", "Count", "Guid", "IconId", "If", "IfAny", "ModelId", "PackedU32", "PaletteId",
    "Place", "Record", "Rest", "Str", "TextureId", "Trailing", "Vector", "record",
]  # fmt: skip


def _position(cell: int, x: float, y: float, z: float, *rotation: float) -> Position:
    return Position(cell, Vec3(x, y, z), Quat._make(rotation))


U8 = Annotated[int, Fixed("B")]
U16 = Annotated[int, Fixed("H")]
U32 = Annotated[int, Fixed("I")]
U64 = Annotated[int, Fixed("Q")]
I32 = Annotated[int, Fixed("i")]
I64 = Annotated[int, Fixed("q")]
F32 = Annotated[float, Fixed("f")]
F64 = Annotated[float, Fixed("d")]
Bool = Annotated[bool, Fixed("I", bool)]
Bool8 = Annotated[bool, Fixed("?")]
Guid = U32

Str = Annotated[str, Text()]
Ascii = Annotated[str, ClientText()]
Rest = Annotated[bytes, Remainder()]
Align = Annotated[None, Padding()]

Vector = Annotated[Vec3, Fixed("fff", Vec3, tuple)]
Place = Annotated[
    Position, Fixed("Ifffffff", _position, lambda p: (p.cell, *p.origin, *p.rotation))
]

PackedU32 = Annotated[int, Packed()]
ModelId = Annotated[int, Packed(0x0100_0000)]
PaletteId = Annotated[int, Packed(0x0400_0000)]
TextureId = Annotated[int, Packed(0x0500_0000)]
IconId = Annotated[int, Packed(0x0600_0000)]

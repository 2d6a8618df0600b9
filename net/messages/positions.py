"""Where bodies are, by the server's word and by the client's."""

from struct import Struct
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    U16,
    U32,
    Align,
    Bits,
    Bool,
    Bool8,
    Guid,
    If,
    Place,
    Vector,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Fixed,
    Governed,
)
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO, Quat, Vec3


class _SparsePosition(Governed):
    """A position without the zeros of its rotation; flags 0x08 to 0x40 mark w to z as absent."""

    _ABSENT = (0x08, 0x10, 0x20, 0x40)

    def __init__(self) -> None:
        self._by_components = [Struct(f"<I{3 + count}f") for count in range(5)]

    def read(self, data: bytes, at: int, word: int) -> tuple[Position, int]:
        layout = self._by_components[4 - (word & 0x78).bit_count()]
        cell, x, y, z, *sent = layout.unpack_from(data, at)
        rotation = Quat._make([0.0 if word & bit else sent.pop(0) for bit in self._ABSENT])
        return Position(cell, Vec3(x, y, z), rotation), at + layout.size

    def bits(self, value: Position) -> int:
        return sum(bit for bit, part in zip(self._ABSENT, value.rotation, strict=True) if not part)

    def write(self, out: bytearray, value: Position) -> None:
        sent = [part for part in value.rotation if part]
        out += self._by_components[len(sent)].pack(value.cell, *value.origin, *sent)


@record(kw_only=True)
class UpdatePosition(ServerMessage):
    opcode = 0xF748
    queue = Queue.SMARTBOX
    guid: Guid
    _flags: ClassVar[U32]
    grounded: Annotated[bool, Bits(0x4)] = True
    position: Annotated[Position, _SparsePosition()]
    velocity: Annotated[Vector | None, If(0x1)] = None
    placement: Annotated[U32 | None, If(0x2)] = None
    instance_seq: U16 = 0
    position_seq: U16 = 0
    teleport_seq: U16 = 0
    force_position_seq: U16 = 0


@record(kw_only=True)
class VectorUpdate(ServerMessage):
    opcode = 0xF74E
    queue = Queue.SMARTBOX
    guid: Guid
    velocity: Vector = ZERO
    omega: Vector = ZERO
    instance_seq: U16 = 0
    vector_seq: U16 = 0


@record(kw_only=True)
class AutonomousPosition(GameAction):
    subtype = 0xF753
    position: Place
    instance_seq: U16 = 0
    server_control_seq: U16 = 0
    teleport_seq: U16 = 0
    force_position_seq: U16 = 0
    contact: Bool8 = True
    _end: ClassVar[Align]


@record(kw_only=True)
class AutonomousPositionUpdate(ServerMessage):
    """ACE can write this, without the cell, but never sends it."""

    opcode = 0xF753
    queue = Queue.SECURE_WEENIE
    guid: Guid
    origin: Vector
    rotation: Annotated[Quat, Fixed("ffff", Quat, tuple)]
    instance_seq: U16 = 0
    server_control_seq: U16 = 0
    teleport_seq: U16 = 0
    force_position_seq: U16 = 0
    contact: Bool = True

"""How bodies move: the server's orders and the client's own controls."""

from typing import Annotated, ClassVar, get_args

from portalspace.net.messages.base import GameAction, Queue, ServerMessage
from portalspace.net.messages.codec.errors import MalformedMessage
from portalspace.net.messages.codec.fields import (
    F32,
    U8,
    U16,
    U32,
    Align,
    Bits,
    Bool8,
    Count,
    Guid,
    If,
    Place,
    Record,
    Vector,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Kind,
)
from portalspace.net.messages.codec.plan import layout_of


@record
class MotionItem(Record):
    """A one-off command, such as an emote. `command` is the low 16 bits of its id."""

    command: U16
    _stamp: ClassVar[U16]
    sequence: Annotated[int, Bits(0x7FFF)] = 0
    autonomous: Annotated[bool, Bits(0x8000)] = False
    speed: F32 = 1.0


@record(kw_only=True)
class MotionState(Record):
    """Stances and commands are the low 16 bits of their ids. An absent speed means 1."""

    _flags: ClassVar[U32]
    style: Annotated[U16 | None, If(0x01)] = None
    forward_command: Annotated[U16 | None, If(0x02)] = None
    sidestep_command: Annotated[U16 | None, If(0x08)] = None
    turn_command: Annotated[U16 | None, If(0x20)] = None
    forward_speed: Annotated[F32 | None, If(0x04)] = None
    sidestep_speed: Annotated[F32 | None, If(0x10)] = None
    turn_speed: Annotated[F32 | None, If(0x40)] = None
    commands: Annotated[tuple[MotionItem, ...], Count(shift=7)] = ()
    _end: ClassVar[Align]


@record(kw_only=True)
class MoveToParameters(Record):
    flags: U32 = 0x1EE0F
    distance_to_object: F32 = 0.6000000238418579
    min_distance: F32 = 0.0
    fail_distance: F32 = 3.4028234663852886e38
    speed: F32 = 1.0
    walk_run_threshold: F32 = 15.0
    desired_heading: F32 = 0.0


@record(kw_only=True)
class TurnToParameters(Record):
    flags: U32 = 0x1EE0F
    speed: F32 = 1.0
    desired_heading: F32 = 0.0


@record(kw_only=True)
class _Motion(Record):
    movement_type: ClassVar[U8]
    _flags: ClassVar[U8]
    standing_long_jump: Annotated[bool, Bits(0x2)] = False
    stance: U16 = 0x3D


@record(kw_only=True)
class InterpretedMotion(_Motion):
    """Move by commands and speeds, and keep to `sticky_guid` if there is one."""

    movement_type = 0
    state: MotionState = MotionState()
    sticky_guid: Annotated[Guid | None, If(0x1)] = None


@record(kw_only=True)
class _DirectedMotion(_Motion):
    sticky: Annotated[bool, Bits(0x1)] = False


@record(kw_only=True)
class MoveToObject(_DirectedMotion):
    movement_type = 6
    target_guid: Guid
    cell: U32
    origin: Vector
    params: MoveToParameters = MoveToParameters()
    run_rate: F32 = 1.0


@record(kw_only=True)
class MoveToPosition(_DirectedMotion):
    movement_type = 7
    cell: U32
    origin: Vector
    params: MoveToParameters = MoveToParameters()
    run_rate: F32 = 1.0


@record(kw_only=True)
class TurnToObject(_DirectedMotion):
    movement_type = 8
    target_guid: Guid
    target_heading: F32 = 0.0
    params: TurnToParameters = TurnToParameters()


@record(kw_only=True)
class TurnToHeading(_DirectedMotion):
    movement_type = 9
    params: TurnToParameters = TurnToParameters()


Motion = InterpretedMotion | MoveToObject | MoveToPosition | TurnToObject | TurnToHeading


class _ByMovementType(Kind):
    def __init__(self) -> None:
        self._layouts = {bytes([cls.movement_type]): layout_of(cls) for cls in get_args(Motion)}

    def read(self, data: bytes, at: int) -> tuple[Motion, int]:
        tag = data[at : at + 1]
        if tag not in self._layouts:
            raise MalformedMessage(f"movement type {tag.hex() or 'is missing'}")
        return self._layouts[tag].reader(data, at)

    def write(self, out: bytearray, value: Motion) -> None:
        layout_of(type(value)).write(out, value)


AnyMotion = Annotated[Motion, _ByMovementType()]


@record(kw_only=True)
class UpdateMotion(ServerMessage):
    opcode = 0xF74C
    queue = Queue.SMARTBOX
    guid: Guid
    instance_seq: U16 = 0
    movement_seq: U16 = 0
    server_control_seq: U16 = 0
    autonomous: Bool8 = False
    _gap: ClassVar[Align]
    motion: AnyMotion


@record(kw_only=True)
class RawMotionState(Record):
    """The keys that a player holds. Stances and commands are whole 32-bit ids."""

    _flags: ClassVar[U32]
    hold_key: Annotated[U32 | None, If(0x001)] = None
    style: Annotated[U32 | None, If(0x002)] = None
    forward_command: Annotated[U32 | None, If(0x004)] = None
    forward_hold_key: Annotated[U32 | None, If(0x008)] = None
    forward_speed: Annotated[F32 | None, If(0x010)] = None
    sidestep_command: Annotated[U32 | None, If(0x020)] = None
    sidestep_hold_key: Annotated[U32 | None, If(0x040)] = None
    sidestep_speed: Annotated[F32 | None, If(0x080)] = None
    turn_command: Annotated[U32 | None, If(0x100)] = None
    turn_hold_key: Annotated[U32 | None, If(0x200)] = None
    turn_speed: Annotated[F32 | None, If(0x400)] = None
    commands: Annotated[tuple[MotionItem, ...], Count(shift=11)] = ()


@record(kw_only=True)
class MoveToState(GameAction):
    subtype = 0xF61C
    raw_state: RawMotionState = RawMotionState()
    position: Place
    instance_seq: U16 = 0
    server_control_seq: U16 = 0
    teleport_seq: U16 = 0
    force_position_seq: U16 = 0
    _flags: ClassVar[U8]
    contact: Annotated[bool, Bits(0x1)] = True
    standing_long_jump: Annotated[bool, Bits(0x2)] = False
    _end: ClassVar[Align]


@record(kw_only=True)
class Jump(GameAction):
    """`velocity` is in the body's own frame.

    This is the original client's layout. ACE uses only the extent and the velocity.
    """

    subtype = 0xF61B
    extent: F32
    velocity: Vector
    position: Place
    instance_seq: U16 = 0
    server_control_seq: U16 = 0
    teleport_seq: U16 = 0
    force_position_seq: U16 = 0

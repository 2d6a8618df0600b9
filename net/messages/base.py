"""The four families of message, and the way from bytes to a class and back."""

import enum
import struct
from typing import ClassVar, Generic, TypeVar

import attrs

from portalspace.classes import frozen
from portalspace.net.messages.codec.errors import MalformedMessage
from portalspace.net.messages.codec.fields import U32, Guid, Record, record
from portalspace.net.messages.codec.kinds import WORD
from portalspace.net.messages.codec.plan import layout_of

EVENT_OPCODE = 0xF7B0
ACTION_OPCODE = 0xF7B1


class Queue(enum.IntEnum):
    """The queue number that a message's fragments carry."""

    CONTROL = 2
    WEENIE = 3
    LOGIN = 4
    DATABASE = 5
    SECURE_WEENIE = 7
    UI = 9
    SMARTBOX = 10


def label_of(opcode: int, subtype: int | None) -> str:
    if opcode in (EVENT_OPCODE, ACTION_OPCODE) and subtype is not None:
        return f"0x{opcode:04X}/0x{subtype:04X}"
    return f"0x{opcode:04X}"


@record
class Message(Record):
    """A subclass registers itself by setting `opcode`, or `subtype` in a family that has one."""

    opcode: ClassVar[U32]
    subtype: ClassVar[int | None] = None
    subtype_at: ClassVar[int | None] = None
    label: ClassVar[str]
    queue: ClassVar[Queue]

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        if ("subtype" if cls.subtype_at else "opcode") in vars(cls):
            cls.label = label_of(cls.opcode, cls.subtype)
            if issubclass(cls, ServerMessage):
                SERVER_MESSAGES.add(cls)
            else:
                assert issubclass(cls, ClientMessage)
                CLIENT_MESSAGES.add(cls)


@record
class ServerMessage(Message):
    queue = Queue.UI


@record
class ClientMessage(Message):
    queue = Queue.LOGIN


@record
class GameEvent(ServerMessage):
    """A server message addressed to one player."""

    opcode = EVENT_OPCODE
    subtype_at = 12
    player_guid: Guid = attrs.field(default=0, kw_only=True)
    event_seq: U32 = attrs.field(default=0, kw_only=True)
    subtype: ClassVar[U32]


@record
class GameAction(ClientMessage):
    """A client message from a player in the world."""

    opcode = ACTION_OPCODE
    subtype_at = 8
    queue = Queue.WEENIE
    action_seq: U32 = attrs.field(default=0, kw_only=True)
    subtype: ClassVar[U32]


@frozen
class Unknown:
    """A message that no class declares. `data` is the whole of it."""

    opcode: int
    subtype: int | None
    data: bytes

    @property
    def label(self) -> str:
        return label_of(self.opcode, self.subtype)

    @property
    def queue(self) -> Queue:
        """The queue on which a client sends it."""
        return GameAction.queue if self.opcode == ACTION_OPCODE else ClientMessage.queue


Outbound = ClientMessage | Unknown
"""What a client can send."""


M = TypeVar("M", bound=Message)


class Registry(Generic[M]):
    """The classes of one direction, by opcode and subtype."""

    def __init__(self) -> None:
        self.classes: dict[tuple[int, int | None], type[M]] = {}
        self._subtype_at: dict[int, int] = {}

    def add(self, cls: type[M]) -> None:
        key = cls.opcode, cls.subtype
        assert key not in self.classes, f"{cls.label} is declared twice"
        self.classes[key] = cls
        if cls.subtype_at:
            self._subtype_at[cls.opcode] = cls.subtype_at

    def key(self, data: bytes) -> tuple[int, int | None]:
        """The opcode and subtype, from the header alone."""
        try:
            (opcode,) = WORD.unpack_from(data)
            subtype_at = self._subtype_at.get(opcode)
            subtype = WORD.unpack_from(data, subtype_at)[0] if subtype_at else None
        except struct.error:
            raise MalformedMessage(f"{len(data)} bytes end inside the header") from None
        return opcode, subtype

    def decode(self, data: bytes) -> M | Unknown:
        key = self.key(data)
        cls = self.classes.get(key)
        if cls is None:
            return Unknown(*key, data)
        try:
            message: M = layout_of(cls).reader(data, 0)[0]
        except struct.error:
            raise MalformedMessage(f"{cls.__name__}: {len(data)} bytes are too few") from None
        except MalformedMessage as error:
            raise MalformedMessage(f"{cls.__name__}: {error}") from None
        return message


SERVER_MESSAGES = Registry[ServerMessage]()
CLIENT_MESSAGES = Registry[ClientMessage]()


def decode_server(data: bytes) -> ServerMessage | Unknown:
    """Reads one whole message from a server, ignoring any surplus. Raises `MalformedMessage`."""
    return SERVER_MESSAGES.decode(data)


def decode_client(data: bytes) -> ClientMessage | Unknown:
    """Reads one whole message from a client, ignoring any surplus. Raises `MalformedMessage`."""
    return CLIENT_MESSAGES.decode(data)


def encode(message: Message | Unknown) -> bytes:
    """Raises `UnencodableMessage`, or its subclass `UnreadableText`, if a value does not fit."""
    if isinstance(message, Unknown):
        return message.data
    out = bytearray()
    layout_of(type(message)).write(out, message)
    return bytes(out)

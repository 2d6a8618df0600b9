"""How a journal lies in its file. docs/journal.md describes the format."""

import enum
import json
import struct
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import attrs
from attrs.validators import deep_iterable, in_, instance_of, optional

MAGIC = b"portalspace-journal "
VERSION = 1

FRAME_LIMIT = 64 << 20
"""A frame holds about two seconds of the run. A larger one is damage, and is never unpacked."""

TURN = struct.Struct("<Id")
"""The number of a turn's `Kind`, and its time. Number 0 instead introduces the next kind."""
U32 = struct.Struct("<I")
F64 = struct.Struct("<d")
DATAGRAM = struct.Struct("<IBH")
"""A socket, a port and the length of the data that follows."""
ACKNOWLEDGEMENT = struct.Struct("<IB")
"""How many events a host has handled, and flags: 1 if it then failed, 2 if it keeps up."""

_FRAME = struct.Struct("<IIII")
_HEADER_LIMIT = 1 << 16
_BLOCK = 1 << 16
_COMPACT = json.JSONEncoder(separators=(",", ":"))


class BadJournal(Exception):
    """The file is no journal, or is damaged from here on. The text is one line."""


class Form(enum.StrEnum):
    """What follows a turn in the file."""

    MESSAGE = "message"
    """Nothing: another recorded actor sent it, and will send it again in a replay."""
    TIMER = "timer"
    DATAGRAM = "datagram"
    ACKNOWLEDGEMENT = "acknowledgement"
    WORK = "work"
    """A checksum of the work that the worker has answered, and the reason if it failed."""
    VALUE = "value"


class Kind(NamedTuple):
    """What many turns have in common. The sender's name is empty for the world outside."""

    sender: str
    receiver: str
    message: str
    form: Form


_text, _number, _flag = instance_of(str), instance_of((int, float)), instance_of(bool)


@attrs.frozen(kw_only=True)
class Header:
    """What the actors were made from. It holds no password."""

    release: str = attrs.field(validator=_text)
    started: str = attrs.field(validator=_text)
    account: str = attrs.field(validator=_text)
    character: str | int | None = attrs.field(validator=optional(instance_of((str, int))))
    create: str | None = attrs.field(validator=optional(_text))
    enter_world: bool = attrs.field(validator=_flag)
    link_timeout: float = attrs.field(validator=_number)
    step: float = attrs.field(validator=_number)
    hosts: list[str] = attrs.field(validator=deep_iterable(_text, instance_of(list)))
    dats: str | None = attrs.field(validator=optional(_text))
    geometry: str = attrs.field(validator=in_(("none", "dats", "sandbox", "academy", "recorded")))
    has_terrain: bool = attrs.field(validator=_flag)
    methods: list[str] = attrs.field(validator=deep_iterable(_text, instance_of(list)))
    """Those of a recorded geometry."""
    iterations: list[int] = attrs.field(
        factory=list,
        validator=deep_iterable([instance_of(int), in_(range(2**31))], instance_of(list)),
    )
    """The versions of the data files, as they were reported at login."""
    build: str | None = attrs.field(default=None, validator=optional(_text))
    """The request for a `NewCharacter`, in hexadecimal."""

    def encode(self) -> bytes:
        return MAGIC + json.dumps({"version": VERSION} | attrs.asdict(self)).encode() + b"\n"

    @classmethod
    def read(cls, file: BinaryIO) -> "Header":
        line = file.readline(_HEADER_LIMIT)
        fields = parse_json(line.removeprefix(MAGIC)) if line.startswith(MAGIC) else None
        if not isinstance(fields, dict):
            raise BadJournal("it is not a journal")
        if fields.pop("version", None) != VERSION:
            raise BadJournal("its version of the format needs a newer portalspace")
        try:
            return cls(**{name: fields[name] for name in attrs.fields_dict(cls) & fields.keys()})
        except (TypeError, ValueError):
            raise BadJournal("its header is damaged") from None


class Frame(NamedTuple):
    turns: bytes
    events: bytes
    """A checksum of each event."""
    notes: bytes
    """Lines of JSON: what a user's geometry answered, and why the journal ends."""

    def encode(self) -> bytes:
        body = b"".join(self)
        return _FRAME.pack(*map(len, self), zlib.crc32(body)) + body


def read_frames(file: BinaryIO) -> Iterator[Frame]:
    """Gives every whole frame, so a file that was cut off at any byte can still be read."""
    stream = zlib.decompressobj()

    def take(size: int) -> bytes | None:
        data = bytearray()
        while len(data) < size:
            packed = stream.unconsumed_tail or file.read(_BLOCK)
            try:
                part = stream.decompress(packed, size - len(data))
            except zlib.error:
                raise BadJournal("it is damaged") from None
            if not part and (not packed or stream.eof):
                return None
            data += part
        return bytes(data)

    while head := take(_FRAME.size):
        turns, events, notes, checksum = _FRAME.unpack(head)
        if turns + events + notes > FRAME_LIMIT or events % U32.size:
            raise BadJournal("it is damaged")
        if (body := take(turns + events + notes)) is None:
            return
        if zlib.crc32(body) != checksum:
            raise BadJournal("it is damaged")
        yield Frame(body[:turns], body[turns : turns + events], body[turns + events :])


class Turn(NamedTuple):
    kind: Kind
    time: float
    content: Any
    """None, a due time, the parts of a datagram or acknowledgement, or parsed JSON."""


def read_turns(data: bytes, kinds: list[Kind]) -> Iterator[Turn]:
    """`kinds` holds those of earlier frames, and gains those that this one introduces."""
    at = 0

    def fixed(layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(take(layout.size))

    def take(size: int) -> bytes:
        nonlocal at
        at += size
        if at > len(data):
            raise BadJournal("it is damaged")
        return data[at - size : at]

    while at < len(data):
        number, time = fixed(TURN)
        if number == 0:
            kinds.append(_kind(parse_json(take(*fixed(U32)))))
            continue
        if number > len(kinds) or not abs(time) < 1e10:
            raise BadJournal("it is damaged")
        content: Any = None
        match (kind := kinds[number - 1]).form:
            case Form.TIMER:
                (content,) = fixed(F64)
            case Form.DATAGRAM:
                socket, port, size = fixed(DATAGRAM)
                content = socket, port, take(size)
            case Form.ACKNOWLEDGEMENT:
                content = fixed(ACKNOWLEDGEMENT)
            case Form.WORK | Form.VALUE:
                content = parse_json(take(*fixed(U32)))
        yield Turn(kind, time, content)


def sized_json(value: object) -> bytes:
    text = _COMPACT.encode(value).encode()
    return U32.pack(len(text)) + text


def parse_json(text: bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise BadJournal("it is damaged") from None


def _kind(fields: object) -> Kind:
    match fields:
        case [str(sender), str(receiver), str(message), str(form)] if form in tuple(Form):
            return Kind(sender, receiver, message, Form(form))
    raise BadJournal("it is damaged")

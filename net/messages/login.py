"""Between the handshake and the world: data files, characters, entering and leaving."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from portalspace.net.messages.base import ClientMessage, GameAction, GameEvent, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    F64,
    I32,
    U32,
    Ascii,
    Bool,
    Guid,
    Record,
    Rest,
    Str,
    Trailing,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Kind,
    write_items,
)
from portalspace.net.messages.codec.plan import kind_of

# By skill id: 0 for a retired skill, 2 for one that everybody has trained, 1 for the rest.
STARTING_SKILLS = tuple(map(int, "0000001100000022101111212001111111112111210111111111101"))


@record
class CharacterEntry(Record):
    guid: Guid
    name: Str
    delete_seconds: U32 = 0


@record(kw_only=True)
class CharacterList(ServerMessage):
    opcode = 0xF658
    _status: ClassVar[U32]
    characters: tuple[CharacterEntry, ...] = ()
    deleted: tuple[CharacterEntry, ...] = ()
    slots: U32 = 11
    account: Str
    turbine_chat: Bool = True
    throne_of_destiny: Bool = True


@record(kw_only=True)
class ServerName(ServerMessage):
    opcode = 0xF7E1
    connections: I32 = 0
    max_connections: I32 = -1
    name: Str


@record
class DDDInterrogation(ServerMessage):
    """Asks which versions of the data files the client has."""

    opcode = 0xF7E5
    queue = Queue.DATABASE
    region: U32 = 1
    name_rule_language: U32 = 1
    product_flags: U32 = 1
    languages: tuple[U32, ...] = (0, 1)


class _Runs(Kind):
    """A total, then numbers that account for it; -n and its successor stand for a run of n."""

    _number = kind_of(I32)

    def read(self, data: bytes, at: int) -> tuple[tuple[int, ...], int]:
        total, at = self._number.read(data, at)
        runs: list[int] = []
        while total > 0:
            number, at = self._number.read(data, at)
            runs.append(number)
            total -= self.weight(number)
        return tuple(runs), at

    def write(self, out: bytearray, value: Sequence[int]) -> None:
        write_items(self._number, out, (sum(map(self.weight, value)), *value))

    @staticmethod
    def weight(number: int) -> int:
        return -number - 1 if number < 0 else 1


@record
class DatIterations(Record):
    """The patches that one data file has had. `runs=(-n, 1)` means all of 1 to n."""

    file_type: I32
    file_id: I32
    runs: Annotated[tuple[int, ...], _Runs()] = ()

    @property
    def total(self) -> int:
        return sum(map(_Runs.weight, self.runs))


@record
class DDDInterrogationResponse(ClientMessage):
    opcode = 0xF7E6
    queue = Queue.DATABASE
    language: U32 = 1
    files: tuple[DatIterations, ...] = ()
    # The original client ends with an empty second list and a flag word. ACE never looks at them.
    unread: Rest = bytes(8)


@record
class DDDEndDDD(ServerMessage):
    opcode = 0xF7EA
    queue = Queue.DATABASE


@record
class DDDEndDDDRequest(ClientMessage):
    opcode = 0xF7EA
    queue = Queue.DATABASE


@record
class CharacterEnterWorldRequest(ClientMessage):
    opcode = 0xF7C8


@record
class CharacterEnterWorldServerReady(ServerMessage):
    opcode = 0xF7DF


@record
class CharacterEnterWorld(ClientMessage):
    """`account` must be spelled as in the character list."""

    opcode = 0xF657
    guid: Guid
    account: Ascii


@record
class LoginComplete(GameAction):
    """Due on entering the world, and again after every teleport."""

    subtype = 0x00A1


@record
class CharacterLogOffRequest(ClientMessage):
    opcode = 0xF653


@record
class CharacterLogOff(ServerMessage):
    opcode = 0xF653


@record
class CharacterError(ServerMessage):
    opcode = 0xF659
    error: U32


@record
class BootAccount(ServerMessage):
    opcode = 0xF7DC
    reason: Annotated[Str | None, Trailing()] = None


@record
class AccountBanned(ServerMessage):
    opcode = 0xF7C1
    seconds: U32
    reason: Annotated[Str | None, Trailing()] = None


@record
class PingRequest(GameAction):
    subtype = 0x01E9


@record
class PingResponse(GameEvent):
    subtype = 0x01EA


@record(kw_only=True)
class Appearance(Record):
    """Indices into the heritage's choices, then shades from 0 to 1."""

    eyes: U32 = 0
    nose: U32 = 0
    mouth: U32 = 0
    hair_color: U32 = 0
    eye_color: U32 = 0
    hair_style: U32 = 0
    headgear_style: U32 = 0xFFFF_FFFF  # none
    headgear_color: U32 = 0
    shirt_style: U32 = 0
    shirt_color: U32 = 0
    pants_style: U32 = 0
    pants_color: U32 = 0
    footwear_style: U32 = 0
    footwear_color: U32 = 0
    skin_hue: F64 = 0.5
    hair_hue: F64 = 0.5
    headgear_hue: F64 = 0.5
    shirt_hue: F64 = 0.5
    pants_hue: F64 = 0.5
    footwear_hue: F64 = 0.5


@record(kw_only=True)
class CharacterCreate(ClientMessage):
    """`skills` holds an advancement class for each skill id; ACE boots unless there are 55."""

    opcode = 0xF656
    account: Ascii
    _version: ClassVar[U32] = 1
    heritage: U32 = 1
    gender: U32 = 1
    appearance: Appearance = Appearance()
    template: I32 = 0
    strength: U32 = 55
    endurance: U32 = 55
    coordination: U32 = 55
    quickness: U32 = 55
    focus: U32 = 55
    willpower: U32 = 55
    slot: U32 = 0
    class_id: U32 = 1
    skills: tuple[U32, ...] = STARTING_SKILLS
    name: Ascii
    start_area: U32 = 0
    admin: Bool = False
    sentinel: Bool = False
    checksum: Annotated[U32 | None, Trailing()] = None

    @property
    def attributes(self) -> tuple[int, ...]:
        """In the message's order, where coordination comes before quickness."""
        physical = self.strength, self.endurance, self.coordination, self.quickness
        return *physical, self.focus, self.willpower


@record
class CharacterCreateResponse(ServerMessage):
    """`character` comes with result 1, which is success."""

    opcode = 0xF643
    result: U32
    character: Annotated[CharacterEntry | None, Trailing()] = None


@record
class CharacterDeleteRequest(ClientMessage):
    """`slot` is the character's place in the latest list, in the server's order."""

    opcode = 0xF655
    account: Ascii
    slot: U32


@record
class CharacterDelete(ServerMessage):
    """A new list follows, in which the character has `delete_seconds`."""

    opcode = 0xF655


@record
class CharacterRestore(ClientMessage):
    """The answer is a `CharacterCreateResponse`."""

    opcode = 0xF7D9
    guid: Guid


@record
class GetServerVersion(ClientMessage):
    opcode = 0xF7CC

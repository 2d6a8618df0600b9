"""Patrons, vassals and monarchs."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    EMPTY,
    U8,
    U16,
    U32,
    Ascii,
    Bits,
    Bool,
    Guid,
    If,
    Place,
    Record,
    Str,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Governed,
    read_items,
    write_items,
)
from portalspace.net.messages.codec.plan import layout_of
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO


@record(kw_only=True)
class AllegianceMember(Record):
    guid: Guid
    experience_cached: U32 = 0
    experience_tithed: U32 = 0
    _flags: ClassVar[U32] = 0x4
    online: Annotated[bool, Bits(0x1)] = False
    passes_up_experience: Annotated[bool, Bits(0x10)] = False
    gender: U8 = 1
    heritage: U8 = 1
    rank: U16 = 1
    level: Annotated[U32 | None, If(0x8)] = None
    loyalty: U16 = 0
    leadership: U16 = 0
    time_online: U32 = 0
    allegiance_age: U32 = 0
    name: Str


@record
class AllegianceNode(Record):
    """The monarch's `patron_guid` is 0."""

    patron_guid: Guid
    member: AllegianceMember


class _MonarchFirst(Governed):
    """Nodes, of which the first is sent without a patron."""

    word = "_count"

    def read(self, data: bytes, at: int, word: int) -> tuple[tuple[AllegianceNode, ...], int]:
        if not word:
            return (), at
        monarch, at = layout_of(AllegianceMember).read(data, at)
        followers, at = read_items(layout_of(AllegianceNode), word - 1, data, at)
        return (AllegianceNode(0, monarch), *followers), at

    def bits(self, value: Sequence[AllegianceNode]) -> int:
        return len(value)

    def write(self, out: bytearray, value: Sequence[AllegianceNode]) -> None:
        if value:
            layout_of(AllegianceMember).write(out, value[0].member)
            write_items(layout_of(AllegianceNode), out, value[1:])


@record(kw_only=True)
class AllegianceProfile(Record):
    """`nodes` has the monarch, then the player's patron, the player and their vassals."""

    total_members: U32 = 0
    total_vassals: U32 = 0
    _count: ClassVar[U16]
    _version: ClassVar[U16] = 11
    officers: Mapping[Guid, U32] = EMPTY
    officer_titles: tuple[Str, ...] = ()
    monarch_broadcast_time: U32 = 0
    monarch_broadcasts_today: U32 = 0
    speaker_broadcast_time: U32 = 0
    speaker_broadcasts_today: U32 = 0
    motd: Str = ""
    motd_set_by: Str = ""
    chat_room: U32 = 0
    bind_point: Place = Position(0, ZERO)
    name: Str = ""
    name_set_time: U32 = 0
    locked: Bool = False
    approved_vassal: Guid = 0
    nodes: Annotated[tuple[AllegianceNode, ...], _MonarchFirst()] = ()


@record
class AllegianceUpdateRequest(GameAction):
    subtype = 0x001F
    panel_open: Bool = True


@record
class AllegianceUpdate(GameEvent):
    subtype = 0x0020
    rank: U32 = 0
    profile: AllegianceProfile = AllegianceProfile()


@record
class AllegianceUpdateDone(GameEvent):
    subtype = 0x01C8
    error: U32 = 0


@record
class AllegianceInfoRequest(GameAction):
    subtype = 0x027B
    name: Ascii


@record
class AllegianceInfoResponse(GameEvent):
    subtype = 0x027C
    guid: Guid
    profile: AllegianceProfile


@record
class AllegianceLoginNotification(GameEvent):
    subtype = 0x027A
    guid: Guid
    online: Bool


@record
class SwearAllegiance(GameAction):
    subtype = 0x001D
    guid: Guid


@record
class BreakAllegiance(GameAction):
    subtype = 0x001E
    guid: Guid

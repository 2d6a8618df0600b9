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


@record
class QueryAllegianceName(GameAction):
    subtype = 0x0030


@record
class SetAllegianceName(GameAction):
    subtype = 0x0033
    name: Ascii


@record
class ClearAllegianceName(GameAction):
    subtype = 0x0031


@record
class QueryMotd(GameAction):
    subtype = 0x0255


@record
class SetMotd(GameAction):
    subtype = 0x0254
    text: Ascii


@record
class ClearMotd(GameAction):
    subtype = 0x0256


@record
class ListAllegianceOfficers(GameAction):
    subtype = 0x02A6


@record
class SetAllegianceOfficer(GameAction):
    """`level` is 1 for a speaker, 2 for a seneschal and 3 for a castellan."""

    subtype = 0x003B
    name: Ascii
    level: U32


@record
class RemoveAllegianceOfficer(GameAction):
    subtype = 0x02A5
    name: Ascii


@record
class ClearAllegianceOfficers(GameAction):
    subtype = 0x02A7


@record
class ListAllegianceOfficerTitles(GameAction):
    subtype = 0x003D


@record
class SetAllegianceOfficerTitle(GameAction):
    subtype = 0x003C
    level: U32
    title: Ascii


@record
class ClearAllegianceOfficerTitles(GameAction):
    subtype = 0x003E


@record
class ListAllegianceBans(GameAction):
    subtype = 0x02A3


@record
class AddAllegianceBan(GameAction):
    subtype = 0x02A1
    name: Ascii


@record
class RemoveAllegianceBan(GameAction):
    subtype = 0x02A2
    name: Ascii


@record
class BreakAllegianceBoot(GameAction):
    subtype = 0x0277
    name: Ascii
    whole_account: Bool = False


@record
class AllegianceChatBoot(GameAction):
    subtype = 0x02A0
    name: Ascii
    reason: Ascii = ""


@record
class AllegianceChatGag(GameAction):
    subtype = 0x0041
    name: Ascii
    gagged: Bool = True


@record
class SetAllegianceApprovedVassal(GameAction):
    subtype = 0x0040
    name: Ascii


@record
class DoAllegianceLockAction(GameAction):
    """1 unlocks, 2 locks, 3 toggles, 4 asks, 5 lists the approved vassals and 6 clears them."""

    subtype = 0x003F
    action: U32


@record
class DoAllegianceHouseAction(GameAction):
    """1 asks, 2 and 3 open and close the house to guests, and 4 and 5 its storage."""

    subtype = 0x0042
    action: U32

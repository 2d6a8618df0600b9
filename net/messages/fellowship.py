"""Fellowships."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    EMPTY,
    I32,
    U16,
    U32,
    Ascii,
    Bool,
    Count,
    Guid,
    Record,
    Str,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Fixed,
)


@record
class FellowshipCreate(GameAction):
    subtype = 0x00A2
    name: Ascii
    share_experience: Bool = True


@record
class FellowshipRecruit(GameAction):
    subtype = 0x00A5
    guid: Guid


@record
class FellowshipQuitRequest(GameAction):
    subtype = 0x00A3
    disband: Bool = False


@record
class FellowshipDismissRequest(GameAction):
    subtype = 0x00A4
    guid: Guid


@record
class FellowshipUpdateRequest(GameAction):
    """ACE sends the fellows' vitals only while `panel_open`."""

    subtype = 0x00A6
    panel_open: Bool = True


@record
class FellowshipAssignNewLeader(GameAction):
    subtype = 0x0290
    guid: Guid


@record
class FellowshipChangeOpenness(GameAction):
    subtype = 0x0291
    open: Bool


@record(kw_only=True)
class Fellow(Record):
    guid: Guid
    experience_cached: U32 = 0
    luminance_cached: U32 = 0
    level: U32 = 1
    max_health: U32 = 0
    max_stamina: U32 = 0
    max_mana: U32 = 0
    health: U32 = 0
    stamina: U32 = 0
    mana: U32 = 0
    share_loot: U32 = 0
    name: Str


@record(kw_only=True)
class FellowshipLock(Record):
    reserved: Annotated[bytes, Fixed("12s")] = bytes(12)
    timestamp: U32 = 0
    sequence: U32 = 0


@record(kw_only=True)
class FellowshipFullUpdate(GameEvent):
    """`departed` maps a former member to the time of leaving."""

    subtype = 0x02BE
    _count: ClassVar[U16]
    _buckets: ClassVar[U16] = 16
    fellows: Annotated[tuple[Fellow, ...], Count("_count")] = ()
    name: Str
    leader_guid: Guid
    share_experience: Bool = True
    even_share: Bool = True
    open: Bool = False
    locked: Bool = False
    departed: Mapping[Guid, I32] = EMPTY
    locks: Mapping[Str, FellowshipLock] = EMPTY


@record
class FellowshipUpdateFellow(GameEvent):
    """`update_type` is 1 for everything, 2 for statistics and 3 for vitals."""

    subtype = 0x02C0
    fellow: Fellow
    update_type: U32 = 1


@record
class FellowshipFellowUpdateDone(GameEvent):
    subtype = 0x01C9


@record
class FellowshipQuit(GameEvent):
    subtype = 0x00A3
    guid: Guid


@record
class FellowshipDismiss(GameEvent):
    subtype = 0x00A4
    guid: Guid


@record
class FellowshipDisband(GameEvent):
    subtype = 0x02BF

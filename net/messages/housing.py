"""The player's house."""

from collections.abc import Mapping

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    EMPTY,
    I32,
    U8,
    U32,
    Ascii,
    Bool,
    Guid,
    Place,
    Record,
    Str,
    record,
)
from portalspace.net.messages.descriptions import HouseRestrictions


@record
class HouseQuery(GameAction):
    subtype = 0x021E


@record
class HouseStatus(GameEvent):
    """The answer for a player who has no house."""

    subtype = 0x0226
    error: U32 = 2


@record(kw_only=True)
class HousePayment(Record):
    due: I32
    paid: I32 = 0
    wcid: U32
    name: Str
    plural_name: Str


@record(kw_only=True)
class HouseData(GameEvent):
    subtype = 0x0225
    buy_time: U32 = 0
    rent_time: U32 = 0
    house_type: U32
    maintenance_free: Bool = False
    price: tuple[HousePayment, ...] = ()
    rent: tuple[HousePayment, ...] = ()
    position: Place


@record(kw_only=True)
class HouseProfile(GameEvent):
    """The answer to using a house's covenant crystal, which ACE calls its lord."""

    subtype = 0x021D
    lord_guid: Guid
    dwelling: U32
    owner_guid: Guid = 0
    flags: U32 = 0
    min_level: I32 = -1
    max_level: I32 = -1
    min_allegiance_rank: I32 = -1
    max_allegiance_rank: I32 = -1
    maintenance_free: Bool = False
    house_type: U32 = 0
    owner: Str = ""
    price: tuple[HousePayment, ...] = ()
    rent: tuple[HousePayment, ...] = ()


@record
class QueryLord(GameAction):
    subtype = 0x0258
    lord_guid: Guid


@record
class BuyHouse(GameAction):
    subtype = 0x021C
    lord_guid: Guid
    payment: tuple[Guid, ...]


@record
class RentHouse(GameAction):
    subtype = 0x0221
    lord_guid: Guid
    payment: tuple[Guid, ...]


@record
class AbandonHouse(GameAction):
    subtype = 0x021F


@record
class HouseTransaction(GameEvent):
    subtype = 0x0259
    error: U32 = 2


@record
class UpdateRentTime(GameEvent):
    subtype = 0x0227
    rent_time: U32 = 0


@record
class UpdateRentPayment(GameEvent):
    subtype = 0x0228
    rent: tuple[HousePayment, ...] = ()


@record
class ListAvailableHouses(GameAction):
    subtype = 0x0270
    house_type: U32


@record
class AvailableHouses(GameEvent):
    subtype = 0x0271
    house_type: U32
    cells: tuple[U32, ...] = ()
    total: I32 = 0


@record
class AddPermanentGuest(GameAction):
    subtype = 0x0245
    name: Ascii


@record
class RemovePermanentGuest(GameAction):
    subtype = 0x0246
    name: Ascii


@record
class RemoveAllPermanentGuests(GameAction):
    subtype = 0x025E


@record
class SetOpenHouseStatus(GameAction):
    subtype = 0x0247
    open: Bool


@record
class ChangeStoragePermission(GameAction):
    subtype = 0x0249
    name: Ascii
    allowed: Bool


@record
class AddAllStoragePermission(GameAction):
    subtype = 0x025C


@record
class RemoveAllStoragePermission(GameAction):
    subtype = 0x024C


@record
class ModifyAllegianceGuestPermission(GameAction):
    subtype = 0x0267
    allowed: Bool


@record
class ModifyAllegianceStoragePermission(GameAction):
    subtype = 0x0268
    allowed: Bool


@record
class BootSpecificHouseGuest(GameAction):
    subtype = 0x024A
    name: Ascii


@record
class BootEveryone(GameAction):
    subtype = 0x025F


@record
class SetHooksVisibility(GameAction):
    subtype = 0x0266
    visible: Bool


@record
class RequestFullGuestList(GameAction):
    subtype = 0x024D


@record
class Guest(Record):
    may_use_storage: Bool
    name: Str


@record
class UpdateHAR(GameEvent):
    """The house's access records: its full list of guests."""

    subtype = 0x0257
    version: U32 = 0x1000_0002
    flags: U32 = 0
    monarch_guid: Guid = 0
    guests: Mapping[Guid, Guest] = EMPTY
    roommates: tuple[Guid, ...] = ()


@record
class HouseUpdateRestrictions(GameEvent):
    subtype = 0x0248
    seq: U8
    guid: Guid
    restrictions: HouseRestrictions

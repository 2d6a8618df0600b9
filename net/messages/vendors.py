"""Buying and selling."""

from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    F32,
    I32,
    U32,
    Bits,
    Bool,
    Guid,
    Record,
    Str,
    Trailing,
    record,
)
from portalspace.net.messages.descriptions import WeenieDesc

UNLIMITED_STOCK = 0xFF_FFFF


@record(kw_only=True)
class VendorItem(Record):
    _packed: ClassVar[U32] = 0xFF00_0000
    amount: Annotated[int, Bits(0xFF_FFFF)] = UNLIMITED_STOCK
    guid: Guid
    weenie: WeenieDesc


@record(kw_only=True)
class ApproachVendor(GameEvent):
    """The vendor pays `buy_rate` times an item's value, and charges `sell_rate` times."""

    subtype = 0x0062
    vendor_guid: Guid
    item_types: U32 = 0
    min_value: U32 = 0
    max_value: U32 = 0
    deals_magic: Bool = True
    buy_rate: F32 = 1.0
    sell_rate: F32 = 1.0
    currency_wcid: U32 = 0
    currency_held: U32 = 0
    currency_name: Str = ""
    items: tuple[VendorItem, ...] = ()


@record(kw_only=True)
class ItemAmount(Record):
    amount: I32 = 1
    guid: Guid


@record
class BuyItems(GameAction):
    subtype = 0x005F
    vendor_guid: Guid
    items: tuple[ItemAmount, ...]
    currency_wcid: Annotated[U32 | None, Trailing()] = None


@record
class SellItems(GameAction):
    subtype = 0x0060
    vendor_guid: Guid
    items: tuple[ItemAmount, ...]

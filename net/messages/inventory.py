"""Packs, equipment, stacks, containers and vendors."""

from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent, ServerMessage
from portalspace.net.messages.codec.fields import (
    F32,
    I32,
    U8,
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


@record
class PutItemInContainer(GameAction):
    subtype = 0x0019
    guid: Guid
    container_guid: Guid
    slot: I32 = 0


@record
class GetAndWieldItem(GameAction):
    subtype = 0x001A
    guid: Guid
    equip_mask: U32


@record
class DropItem(GameAction):
    subtype = 0x001B
    guid: Guid


@record
class GiveObjectRequest(GameAction):
    subtype = 0x00CD
    target_guid: Guid
    guid: Guid
    amount: I32 = 1


@record
class StackableMerge(GameAction):
    subtype = 0x0054
    guid: Guid
    target_guid: Guid
    amount: I32


@record(kw_only=True)
class StackableSplitToContainer(GameAction):
    subtype = 0x0055
    guid: Guid
    container_guid: Guid
    slot: I32 = 0
    amount: I32


@record
class StackableSplitTo3D(GameAction):
    subtype = 0x0056
    guid: Guid
    amount: I32


@record
class StackableSplitToWield(GameAction):
    subtype = 0x019B
    guid: Guid
    equip_mask: U32
    amount: I32


@record
class ItemServerSaysContainId(GameEvent):
    """The item is now in a container."""

    subtype = 0x0022
    guid: Guid
    container_guid: Guid
    slot: I32 = 0
    container_type: U32 = 0


@record
class WieldItem(GameEvent):
    subtype = 0x0023
    guid: Guid
    equip_mask: U32


@record
class ItemServerSaysMoveItem(GameEvent):
    """The item is now on the ground."""

    subtype = 0x019A
    guid: Guid


@record
class InventoryServerSaveFailed(GameEvent):
    subtype = 0x00A0
    guid: Guid
    error: U32 = 0


@record
class InventoryRemoveObject(ServerMessage):
    opcode = 0x0024
    guid: Guid


@record(kw_only=True)
class SetStackSize(ServerMessage):
    opcode = 0x0197
    seq: U8 = 0
    guid: Guid
    stack_size: U32
    value: U32 = 0


@record
class ContainedItem(Record):
    """`container_type` is a `names.ContainerType`."""

    guid: Guid
    container_type: U32 = 0


@record
class ViewContents(GameEvent):
    subtype = 0x0196
    container_guid: Guid
    items: tuple[ContainedItem, ...] = ()


@record
class NoLongerViewingContents(GameAction):
    subtype = 0x0195
    container_guid: Guid


@record
class CloseGroundContainer(GameEvent):
    subtype = 0x0052
    container_guid: Guid


@record
class QueryItemMana(GameAction):
    subtype = 0x0263
    guid: Guid


@record
class QueryItemManaResponse(GameEvent):
    subtype = 0x0264
    guid: Guid
    fraction: F32
    success: Bool = True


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

"""Moving, wielding, giving and stacking items."""

from portalspace.net.messages.base import GameAction, GameEvent, ServerMessage
from portalspace.net.messages.codec.fields import (
    F32,
    F64,
    I32,
    U8,
    U32,
    Bool,
    Guid,
    Record,
    record,
)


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
class QueryItemMana(GameAction):
    subtype = 0x0263
    guid: Guid


@record
class QueryItemManaResponse(GameEvent):
    subtype = 0x0264
    guid: Guid
    fraction: F32
    success: Bool = True


@record
class CreateTinkeringTool(GameAction):
    """Salvages the items with an ust."""

    subtype = 0x027D
    tool_guid: Guid
    items: tuple[Guid, ...]


@record
class SalvageResult(Record):
    material: U32
    workmanship: F64
    units: U32


@record
class SalvageOperationsResult(GameEvent):
    subtype = 0x02B4
    skill: U32
    unsalvageable: tuple[Guid, ...] = ()
    results: tuple[SalvageResult, ...] = ()
    bonus_percent: I32 = 0

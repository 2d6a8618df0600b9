"""The player's own sheet: attributes, vitals, skills, titles and contracts."""

from collections.abc import Mapping
from struct import Struct
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent, ServerMessage
from portalspace.net.messages.codec.errors import MalformedMessage
from portalspace.net.messages.codec.fields import (
    EMPTY,
    F32,
    F64,
    I32,
    I64,
    U8,
    U16,
    U32,
    Ascii,
    Bool,
    Guid,
    If,
    Place,
    Record,
    Str,
    record,
)
from portalspace.net.messages.codec.kinds import (
    WORD,
    Remainder,
)
from portalspace.net.messages.containers import ContainedItem
from portalspace.net.messages.magic import EnchantmentRegistry
from portalspace.net.messages.options import Options


@record(kw_only=True)
class AttributeRecord(Record):
    ranks: U32 = 0
    starting_value: U32 = 0
    experience_spent: U32 = 0


@record(kw_only=True)
class VitalRecord(AttributeRecord):
    current: U32 = 0


@record(kw_only=True)
class SkillRecord(Record):
    """`advancement` is a `names.Advancement`."""

    ranks: U16 = 0
    _version: ClassVar[U16] = 1
    advancement: U32 = 1
    experience_spent: U32 = 0
    starting_value: U32 = 0
    last_resistance: U32 = 0
    last_used: F64 = 0.0


@record(kw_only=True)
class Attributes(Record):
    """In the order of their ids. The game calls willpower Self."""

    _flags: ClassVar[U32]
    strength: Annotated[AttributeRecord | None, If(0x001)] = None
    endurance: Annotated[AttributeRecord | None, If(0x002)] = None
    quickness: Annotated[AttributeRecord | None, If(0x004)] = None
    coordination: Annotated[AttributeRecord | None, If(0x008)] = None
    focus: Annotated[AttributeRecord | None, If(0x010)] = None
    willpower: Annotated[AttributeRecord | None, If(0x020)] = None
    health: Annotated[VitalRecord | None, If(0x040)] = None
    stamina: Annotated[VitalRecord | None, If(0x080)] = None
    mana: Annotated[VitalRecord | None, If(0x100)] = None


@record
class EquippedItem(Record):
    guid: Guid
    equip_mask: U32
    clothing_priority: U32 = 0


class _UpToInventory(Remainder):
    """The original client's window layout, which ACE sends back with no length.

    Its grammar is in the game's data files, so its end is found from the other side: it is the
    first place from which the two lists of items, both plausible, fill the message exactly.
    """

    _LOWEST_GUID = 0x5000_0000
    _pair = Struct("<II")

    def read(self, data: bytes, at: int) -> tuple[bytes, int]:
        for end in range(at, len(data) - 7, 4):
            if self._inventory_starts(data, end):
                return data[at:end], end
        raise MalformedMessage("no inventory follows the window layout")

    def _inventory_starts(self, data: bytes, at: int) -> bool:
        (carried,) = WORD.unpack_from(data, at)
        second = at + 4 + 8 * carried
        if second + 4 > len(data):
            return False
        (equipped,) = WORD.unpack_from(data, second)
        if second + 4 + 12 * equipped != len(data):
            return False
        if equipped and not self._pair.unpack_from(data, second + 4)[1]:
            return False
        items = self._pair.iter_unpack(memoryview(data)[at + 4 : second])
        return all(guid >= self._LOWEST_GUID and slot_type <= 2 for guid, slot_type in items)


@record(kw_only=True)
class SavedOptions(Options):
    window_layout: Annotated[bytes, If(0x200), _UpToInventory()] = b""


@record(kw_only=True)
class PlayerDescription(GameEvent):
    """`spells` is the spell book; its values mean nothing to a client, and ACE sends 2."""

    subtype = 0x0013
    _tables: ClassVar[U32]
    weenie_type: U32 = 10
    ints: Annotated[Mapping[U32, I32], If(0x01)] = EMPTY
    int64s: Annotated[Mapping[U32, I64], If(0x80)] = EMPTY
    bools: Annotated[Mapping[U32, Bool], If(0x02)] = EMPTY
    floats: Annotated[Mapping[U32, F64], If(0x04)] = EMPTY
    strings: Annotated[Mapping[U32, Str], If(0x10)] = EMPTY
    data_ids: Annotated[Mapping[U32, U32], If(0x08)] = EMPTY
    instance_ids: Annotated[Mapping[U32, Guid], If(0x40)] = EMPTY
    positions: Annotated[Mapping[U32, Place], If(0x20)] = EMPTY
    _sections: ClassVar[U32]
    has_health: Bool = True
    attributes: Annotated[Attributes, If(0x001)] = Attributes()
    skills: Annotated[Mapping[U32, SkillRecord], If(0x002)] = EMPTY
    spells: Annotated[Mapping[U32, F32], If(0x100)] = EMPTY
    enchantments: Annotated[EnchantmentRegistry, If(0x200)] = EnchantmentRegistry()
    options: SavedOptions = SavedOptions()
    inventory: tuple[ContainedItem, ...] = ()
    equipped: tuple[EquippedItem, ...] = ()


@record(kw_only=True)
class PrivateUpdateSkill(ServerMessage):
    opcode = 0x02DD
    seq: U8 = 0
    key: U32
    value: SkillRecord


@record(kw_only=True)
class PrivateUpdateAttribute(ServerMessage):
    opcode = 0x02E3
    seq: U8 = 0
    key: U32
    value: AttributeRecord


@record(kw_only=True)
class PrivateUpdateVital(ServerMessage):
    """`key` names the vital's maximum: 1, 3 or 5."""

    opcode = 0x02E7
    seq: U8 = 0
    key: U32
    value: VitalRecord


@record(kw_only=True)
class PrivateUpdateAttribute2ndLevel(ServerMessage):
    """A vital's current level. `key` is 2, 4 or 6."""

    opcode = 0x02E9
    seq: U8 = 0
    key: U32
    value: U32


@record
class RaiseVital(GameAction):
    subtype = 0x0044
    vital: U32
    experience: U32


@record
class RaiseAttribute(GameAction):
    subtype = 0x0045
    attribute: U32
    experience: U32


@record
class RaiseSkill(GameAction):
    subtype = 0x0046
    skill: U32
    experience: U32


@record
class TrainSkill(GameAction):
    subtype = 0x0047
    skill: U32
    credits: I32


@record(kw_only=True)
class CharacterTitle(GameEvent):
    subtype = 0x0029
    version: U32 = 1
    current_title: U32 = 0
    titles: tuple[U32, ...] = ()


@record
class UpdateTitle(GameEvent):
    subtype = 0x002B
    title: U32
    displayed: Bool = False


@record(kw_only=True)
class Contract(Record):
    """Progress in a quest."""

    version: U32 = 0
    contract: U32
    stage: U32 = 1
    time_when_done: F64 = 0.0
    time_when_repeats: F64 = 0.0


@record
class SendClientContractTrackerTable(GameEvent):
    subtype = 0x0314
    contracts: Mapping[U32, Contract] = EMPTY


@record
class SendClientContractTracker(GameEvent):
    subtype = 0x0315
    contract: Contract
    deleted: Bool = False
    displayed: Bool = False


@record
class PublicUpdateVital(ServerMessage):
    opcode = 0x02E8
    seq: U8
    guid: Guid
    key: U32
    value: VitalRecord


@record
class TitleSet(GameAction):
    subtype = 0x002C
    title: U32


@record
class AbandonContract(GameAction):
    subtype = 0x0316
    contract: U32


@record
class QueryAge(GameAction):
    subtype = 0x01C2
    name: Ascii = ""


@record
class QueryAgeResponse(GameEvent):
    subtype = 0x01C3
    name: Str
    age: Str


@record
class QueryBirth(GameAction):
    subtype = 0x01C4
    name: Ascii = ""

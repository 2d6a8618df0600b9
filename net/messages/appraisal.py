"""What a player learns by looking closely at an object."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    EMPTY,
    F32,
    F64,
    I32,
    I64,
    U16,
    U32,
    Bool,
    Guid,
    If,
    Record,
    Str,
    record,
)


@record
class IdentifyObject(GameAction):
    subtype = 0x00C8
    guid: Guid


@record(kw_only=True)
class ArmorProfile(Record):
    """Multipliers of the armour level."""

    slashing: F32 = 1.0
    piercing: F32 = 1.0
    bludgeoning: F32 = 1.0
    cold: F32 = 1.0
    fire: F32 = 1.0
    acid: F32 = 1.0
    nether: F32 = 1.0
    lightning: F32 = 1.0


@record
class Highlights(Record):
    """Masks of the figures that enchantments change, and of those changed for the better."""

    changed: U16
    improved: U16


@record(kw_only=True)
class CreatureAttributes(Record):
    strength: U32
    endurance: U32
    quickness: U32
    coordination: U32
    focus: U32
    willpower: U32
    stamina: U32
    mana: U32
    max_stamina: U32
    max_mana: U32


@record(kw_only=True)
class CreatureProfile(Record):
    """A failed appraisal gives health alone."""

    _flags: ClassVar[U32]
    health: U32
    max_health: U32
    attributes: Annotated[CreatureAttributes | None, If(0x8)] = None
    highlights: Annotated[Highlights | None, If(0x1)] = None


@record(kw_only=True)
class WeaponProfile(Record):
    damage_type: U32 = 0
    speed: U32 = 0
    skill: U32 = 0
    damage: U32 = 0
    damage_variance: F64 = 0.0
    damage_modifier: F64 = 1.0
    length: F64 = 0.0
    max_velocity: F64 = 0.0
    offense: F64 = 1.0
    max_velocity_estimated: U32 = 0


@record(kw_only=True)
class HookProfile(Record):
    flags: U32 = 0
    valid_locations: U32 = 0
    ammo_type: U32 = 0


@record(kw_only=True)
class ArmorLevels(Record):
    head: U32 = 0
    chest: U32 = 0
    abdomen: U32 = 0
    upper_arm: U32 = 0
    lower_arm: U32 = 0
    hand: U32 = 0
    upper_leg: U32 = 0
    lower_leg: U32 = 0
    foot: U32 = 0


@record(kw_only=True)
class IdentifyObjectResponse(GameEvent):
    """A spell with bit 31 set is an enchantment on the item, not one that the item casts."""

    subtype = 0x00C9
    guid: Guid
    _flags: ClassVar[U32]
    success: Bool = True
    ints: Annotated[Mapping[U32, I32], If(0x0001)] = EMPTY
    int64s: Annotated[Mapping[U32, I64], If(0x2000)] = EMPTY
    bools: Annotated[Mapping[U32, Bool], If(0x0002)] = EMPTY
    floats: Annotated[Mapping[U32, F64], If(0x0004)] = EMPTY
    strings: Annotated[Mapping[U32, Str], If(0x0008)] = EMPTY
    data_ids: Annotated[Mapping[U32, U32], If(0x1000)] = EMPTY
    spells: Annotated[tuple[U32, ...], If(0x0010)] = ()
    armor: Annotated[ArmorProfile | None, If(0x0080)] = None
    creature: Annotated[CreatureProfile | None, If(0x0100)] = None
    weapon: Annotated[WeaponProfile | None, If(0x0020)] = None
    hook: Annotated[HookProfile | None, If(0x0040)] = None
    armor_highlights: Annotated[Highlights | None, If(0x0200)] = None
    weapon_highlights: Annotated[Highlights | None, If(0x0800)] = None
    resist_highlights: Annotated[Highlights | None, If(0x0400)] = None
    armor_levels: Annotated[ArmorLevels | None, If(0x4000)] = None


@record
class ItemAppraiseDone(GameEvent):
    subtype = 0x01CB
    error: U32 = 0

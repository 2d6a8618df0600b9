"""Casting, the spell book and enchantments."""

from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    F32,
    F64,
    U16,
    U32,
    Guid,
    If,
    Record,
    record,
)


@record
class MagicCastUntargetedSpell(GameAction):
    subtype = 0x0048
    spell: U32


@record
class MagicCastTargetedSpell(GameAction):
    subtype = 0x004A
    target_guid: Guid
    spell: U32


@record
class MagicUpdateSpell(GameEvent):
    subtype = 0x02C1
    spell: U16
    layer: U16 = 0


@record
class MagicRemoveSpell(GameEvent):
    subtype = 0x01A8
    spell: U16
    layer: U16 = 0


@record
class LayeredSpell(Record):
    """Names one enchantment: the same spell can be on a target in several layers."""

    spell: U16
    layer: U16 = 0


@record(kw_only=True)
class Enchantment(Record):
    """`start_time` is seconds from now, so 0 or less. A `duration` of -1 never ends."""

    spell: U16
    layer: U16 = 1
    category: U16 = 0
    _has_spell_set: ClassVar[U16]
    power: U32 = 0
    start_time: F64 = 0.0
    duration: F64 = -1.0
    caster_guid: Guid = 0
    degrade_modifier: F32 = 0.0
    degrade_limit: F32 = -666.0
    last_time_degraded: F64 = 0.0
    stat_type: U32 = 0
    stat_key: U32 = 0
    stat_value: F32 = 0.0
    spell_set: Annotated[U32 | None, If(0x1)] = None


@record(kw_only=True)
class EnchantmentRegistry(Record):
    _flags: ClassVar[U32]
    multiplicative: Annotated[tuple[Enchantment, ...], If(0x1)] = ()
    additive: Annotated[tuple[Enchantment, ...], If(0x2)] = ()
    cooldowns: Annotated[tuple[Enchantment, ...], If(0x8)] = ()
    vitae: Annotated[Enchantment | None, If(0x4)] = None


@record
class MagicUpdateEnchantment(GameEvent):
    subtype = 0x02C2
    enchantment: Enchantment


@record
class MagicUpdateMultipleEnchantments(GameEvent):
    subtype = 0x02C4
    enchantments: tuple[Enchantment, ...]


@record
class MagicRemoveEnchantment(GameEvent):
    subtype = 0x02C3
    spell: U16
    layer: U16


@record
class MagicRemoveMultipleEnchantments(GameEvent):
    subtype = 0x02C5
    spells: tuple[LayeredSpell, ...]


@record
class MagicDispelEnchantment(GameEvent):
    subtype = 0x02C7
    spell: U16
    layer: U16


@record
class MagicDispelMultipleEnchantments(GameEvent):
    subtype = 0x02C8
    spells: tuple[LayeredSpell, ...]


@record
class MagicPurgeEnchantments(GameEvent):
    subtype = 0x02C6


@record
class MagicPurgeBadEnchantments(GameEvent):
    subtype = 0x0312


@record
class RemoveSpell(GameAction):
    """Takes a spell out of the spell book for good."""

    subtype = 0x01A8
    spell: U32

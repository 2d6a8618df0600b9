"""The sandbox's spells. Their ids and names are the game's; the rest is ours."""

import enum

import attrs

from portalspace.net.names import Attribute, EnchantmentType, Skill

_BONUS = EnchantmentType.ADDITIVE | EnchantmentType.BENEFICIAL


class Effect(enum.Enum):
    STRENGTH = enum.auto()
    ARMOR = enum.auto()
    HEAL = enum.auto()
    BOLT = enum.auto()


# For each lasting effect: its category, the kind of figure that it changes, and that figure's id.
STATS = {
    Effect.STRENGTH: (
        1,
        _BONUS | EnchantmentType.ATTRIBUTE | EnchantmentType.SINGLE_STAT,
        Attribute.STRENGTH.value,
    ),
    Effect.ARMOR: (
        115,
        _BONUS | EnchantmentType.BODY_ARMOR_VALUE | EnchantmentType.MULTIPLE_STAT,
        0,
    ),
}


SCHOOLS = {
    Effect.STRENGTH: Skill.CREATURE_ENCHANTMENT,
    Effect.ARMOR: Skill.LIFE_MAGIC,
    Effect.HEAL: Skill.LIFE_MAGIC,
    Effect.BOLT: Skill.WAR_MAGIC,
}


@attrs.frozen
class Spell:
    id: int
    name: str
    effect: Effect
    amount: int
    on_self: bool = False
    mana: int = 5


SPELLS = {
    spell.id: spell
    for spell in (
        Spell(1, "Strength Other I", Effect.STRENGTH, 10),
        Spell(2, "Strength Self I", Effect.STRENGTH, 10, on_self=True),
        Spell(5, "Heal Other I", Effect.HEAL, 20),
        Spell(6, "Heal Self I", Effect.HEAL, 20, on_self=True),
        Spell(23, "Armor Other I", Effect.ARMOR, 20),
        Spell(24, "Armor Self I", Effect.ARMOR, 20, on_self=True),
        Spell(27, "Flame Bolt I", Effect.BOLT, 14),
    )
}


@attrs.define(eq=False)
class Enchantment:
    spell: Spell
    layer: int
    caster_guid: int
    cast_at: float

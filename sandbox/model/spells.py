"""The sandbox's spells. Their ids and names are the game's; the rest is ours."""

import enum
import functools

import attrs

from portalspace.net.names import Attribute, EnchantmentType, ItemType
from portalspace.sandbox.model import components
from portalspace.world.rules.spells import School, SpellFlags, SpellRule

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

RANGE = 60.0
_DURATION = 1800.0

# For each effect: its school, its family, its kind in the table, and its description.
_ROWS = {
    Effect.STRENGTH: (School.CREATURE, STATS[Effect.STRENGTH][0], 1, "Adds {} to Strength."),
    Effect.ARMOR: (School.LIFE, STATS[Effect.ARMOR][0], 1, "Adds {} to natural armor."),
    Effect.HEAL: (School.LIFE, 67, 3, "Restores {} points of health."),
    Effect.BOLT: (School.WAR, 121, 2, "Shoots a bolt of flame that does {} points of damage."),
}


@attrs.frozen
class Spell:
    id: int
    name: str
    effect: Effect
    amount: int
    on_self: bool = False
    mana: int = 5
    power: int = 1

    @functools.cached_property
    def rule(self) -> SpellRule:
        """Its row in the table of spells."""
        school, family, kind, description = _ROWS[self.effect]
        is_bolt = self.effect is Effect.BOLT
        flags = SpellFlags.RESISTABLE | SpellFlags.PROJECTILE if is_bolt else SpellFlags.BENEFICIAL
        return SpellRule(
            id=self.id,
            name=self.name,
            school=school,
            mana=self.mana,
            power=self.power,
            flags=flags | SpellFlags.SELF_TARGETED if self.on_self else flags,
            target_types=ItemType.CREATURE,
            description=description.format(self.amount),
            family=family,
            kind=kind,
            duration=_DURATION if self.effect in STATS else 0.0,
            base_range=RANGE,
            formula=components.FIRST_LEVEL if self.power == 1 else components.SECOND_LEVEL,
            formula_version=1,
            loss=0.5,
        )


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
        # Nobody knows these until a script teaches them.
        Spell(81, "Flame Bolt II", Effect.BOLT, 24, mana=10, power=50),
        Spell(1157, "Heal Self II", Effect.HEAL, 35, on_self=True, mana=10, power=50),
        Spell(1308, "Armor Self II", Effect.ARMOR, 50, on_self=True, mana=10, power=50),
        Spell(1328, "Strength Self II", Effect.STRENGTH, 15, on_self=True, mana=10, power=50),
    )
}


@attrs.define(eq=False)
class Enchantment:
    spell: Spell
    layer: int
    caster_guid: int
    cast_at: float

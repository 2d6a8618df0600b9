"""The portal file's tables of spells, skills and vitals, which no message carries."""

import enum
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import Malformed

VITAL_TABLE_ID = 0x0E000003
SKILL_TABLE_ID = 0x0E000004
SPELL_TABLE_ID = 0x0E00000E

# The property ids of maximum health, stamina and mana, in the table's order.
_VITAL_IDS = (1, 3, 5)
# Enchantments, summoned portals and fellowship enchantments also say how long they last.
_LIFETIME_SIZES = {1: 16, 7: 8, 12: 16}
_BUCKETS = 64

T = TypeVar("T")


class School(enum.IntEnum):
    NONE = 0
    WAR = 1
    LIFE = 2
    ITEM = 3
    CREATURE = 4
    VOID = 5


class SpellFlags(enum.IntFlag):
    RESISTABLE = 0x1
    BENEFICIAL = 0x4
    SELF_TARGETED = 0x8
    NOT_INDOORS = 0x20
    NOT_OUTDOORS = 0x40
    PROJECTILE = 0x100
    FELLOWSHIP = 0x2000
    FAST_CAST = 0x4000
    DAMAGE_OVER_TIME = 0x10000


class Spell(NamedTuple):
    """`target_types` is a mask of the item types it can be cast on, 0 if it is cast on none."""

    id: int
    name: str
    school: School
    mana: int
    power: int
    flags: SpellFlags
    target_types: int

    @property
    def needs_target(self) -> bool:
        """Whether the caster must choose one."""
        return bool(self.target_types) and SpellFlags.SELF_TARGETED not in self.flags


class Formula(NamedTuple):
    """What attributes give to a skill or a vital: the sum of those with these ids, divided."""

    attributes: tuple[int, ...]
    divisor: int

    def apply(self, values: Mapping[int, int]) -> int:
        """`values` are by attribute id. A half rounds up, as on the server."""
        total = sum(values.get(attribute, 0) for attribute in self.attributes)
        return (2 * total + self.divisor) // (2 * self.divisor)


class Skill(NamedTuple):
    id: int
    name: str
    usable_untrained: bool
    formula: Formula


def parse_spells(cursor: Cursor) -> Mapping[int, Spell]:
    return _rows(cursor, _spell)


def parse_skills(cursor: Cursor) -> Mapping[int, Skill]:
    return _rows(cursor, _skill)


def parse_vitals(cursor: Cursor) -> Mapping[int, Formula]:
    return MappingProxyType({vital: _formula(cursor) for vital in _VITAL_IDS})


def _rows(cursor: Cursor, parse_row: Callable[[int, Cursor], T]) -> Mapping[int, T]:
    (count,) = cursor.unpack("H2x")
    rows = {}
    for _ in range(count):
        key = cursor.u32()
        rows[key] = parse_row(key, cursor)
    return MappingProxyType(rows)


def _spell(spell_id: int, cursor: Cursor) -> Spell:
    name = cursor.text(obfuscated=True)
    cursor.text()  # description
    school, flags, mana, power, kind = cursor.unpack("I8x2I8xI12xI4x")
    if school > max(School):
        raise Malformed(f"spell {spell_id} is of unknown school {school}")
    cursor.take(_LIFETIME_SIZES.get(kind, 0))
    (target_types,) = cursor.unpack("60xI4x")  # after components, effects and display order
    return Spell(spell_id, name, School(school), mana, power, SpellFlags(flags), target_types)


def _skill(skill_id: int, cursor: Cursor) -> Skill:
    cursor.text()  # description
    name = cursor.text()
    (least_training,) = cursor.unpack("20xI")
    formula = _formula(cursor)
    cursor.take(24)  # learning rates
    return Skill(skill_id, name, least_training == 1, formula)


def _formula(cursor: Cursor) -> Formula:
    in_use, divisor, *attributes = cursor.unpack("4xI4x3I")
    if not (in_use and divisor):
        return Formula((), 1)
    return Formula(tuple(filter(None, attributes)), divisor)


def write_spells(pen: Pen, spells: Mapping[int, Spell]) -> None:
    pen.pack("2H", len(spells), _BUCKETS)
    for key, spell in spells.items():
        pen.u32(key)
        pen.text(spell.name, obfuscated=True)
        pen.text("")
        pen.pack("I8x2I8xI12x2I", spell.school, spell.flags, spell.mana, spell.power, 0, key)
        pen.pack("60xI4x", spell.target_types)
    pen.pack("2H", 0, _BUCKETS)  # equipment sets


def write_skills(pen: Pen, skills: Mapping[int, Skill]) -> None:
    pen.pack("2H", len(skills), _BUCKETS)
    for key, skill in skills.items():
        pen.u32(key)
        pen.text("")
        pen.text(skill.name)
        pen.pack("20xI", 1 if skill.usable_untrained else 2)
        _write_formula(pen, skill.formula)
        pen.pack("24x")


def write_vitals(pen: Pen, vitals: Mapping[int, Formula]) -> None:
    for vital in _VITAL_IDS:
        _write_formula(pen, vitals[vital])


def _write_formula(pen: Pen, formula: Formula) -> None:
    first, second, *_ = *formula.attributes, 0, 0
    pen.pack("4x5I", bool(first), bool(second), formula.divisor, first, second)

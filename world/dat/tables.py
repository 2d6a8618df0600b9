"""Reads and writes the tables of skills, vitals, experience, spells and components."""

import itertools
from collections.abc import Callable, Mapping
from typing import TypeVar

from immutables import Map

from portalspace.world.dat import creation
from portalspace.world.dat.container import Container
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import DatError, Malformed
from portalspace.world.rules.components import Component, text_hash
from portalspace.world.rules.experience import Experience, Ladder
from portalspace.world.rules.skills import NOTHING, Formula, Price, SkillRule
from portalspace.world.rules.spells import School, SpellFlags, SpellRule
from portalspace.world.rules.tables import Tables

VITAL_TABLE_ID = 0x0E000003
SKILL_TABLE_ID = 0x0E000004
SPELL_TABLE_ID = 0x0E00000E
COMPONENT_TABLE_ID = 0x0E00000F
EXPERIENCE_TABLE_ID = 0x0E000018
COMPONENT_CLASSES_ID = 0x27000002

_FIELDS = {
    SKILL_TABLE_ID: "skills",
    VITAL_TABLE_ID: "vitals",
    EXPERIENCE_TABLE_ID: "experience",
    SPELL_TABLE_ID: "spells",
    COMPONENT_TABLE_ID: "components",
    COMPONENT_CLASSES_ID: "component_classes",
    creation.CREATION_ID: "creation",
    creation.BANNED_WORDS_ID: "banned_words",
}

# The property ids of maximum health, stamina and mana, in the table's order.
_VITAL_IDS = (1, 3, 5)
# Enchantments, summoned portals and fellowship enchantments also say how long they last.
_LIFETIMES = {1: "d8x", 7: "d", 12: "d8x"}
_FORMULA_SLOTS = 8
_LAST_COMPONENT = 198
_BUCKETS = 64

T = TypeVar("T")


def read_tables(portal: Container, faults: list[str] | None = None) -> Tables:
    """A damaged table raises DatError or, given `faults`, is noted there and left empty."""

    def read(table_id: int, parse: Callable[[Cursor], T]) -> T | None:
        try:
            return portal.parse(table_id, parse)
        except DatError as error:
            if faults is None:
                raise
            faults.append(str(error))
            return None

    return Tables(
        skills=read(SKILL_TABLE_ID, parse_skills) or Map(),
        vitals=read(VITAL_TABLE_ID, parse_vitals) or Map(),
        experience=read(EXPERIENCE_TABLE_ID, parse_experience),
        spells=read(SPELL_TABLE_ID, parse_spells) or Map(),
        components=read(COMPONENT_TABLE_ID, parse_components) or Map(),
        component_classes=read(COMPONENT_CLASSES_ID, parse_classes) or Map(),
        creation=read(creation.CREATION_ID, creation.parse_creation),
        banned_words=read(creation.BANNED_WORDS_ID, creation.parse_banned_words) or (),
    )


def records_of(tables: Tables) -> dict[int, object]:
    """The tables as `write_dat` takes them."""
    return {key: table for key, name in _FIELDS.items() if (table := getattr(tables, name))}


def _rows(cursor: Cursor, parse_row: Callable[[int, Cursor], T]) -> Mapping[int, T]:
    (count,) = cursor.unpack("H2x")
    return Map({(key := cursor.u32()): parse_row(key, cursor) for _ in range(count)})


def _write_rows(pen: Pen, rows: Mapping[int, T], write_row: Callable[[Pen, T], None]) -> None:
    pen.pack("2H", len(rows), _BUCKETS)
    for key, row in rows.items():
        pen.u32(key)
        write_row(pen, row)


# Skills and vitals


def parse_skills(cursor: Cursor) -> Mapping[int, SkillRule]:
    return _rows(cursor, _skill)


def write_skills(pen: Pen, skills: Mapping[int, SkillRule]) -> None:
    _write_rows(pen, skills, _write_skill)


def parse_vitals(cursor: Cursor) -> Mapping[int, Formula]:
    return Map({vital: _formula(cursor) for vital in _VITAL_IDS})


def write_vitals(pen: Pen, vitals: Mapping[int, Formula]) -> None:
    for vital in _VITAL_IDS:
        _write_formula(pen, vitals[vital])


def _skill(skill_id: int, cursor: Cursor) -> SkillRule:
    description, name = cursor.text(), cursor.text()
    train, in_all, least_training = cursor.unpack("4x2i8xI")
    formula = _formula(cursor)
    cursor.take(24)  # learning rates
    price = Price(train, in_all - train)
    return SkillRule(skill_id, name, least_training == 1, formula, price, description)


def _write_skill(pen: Pen, skill: SkillRule) -> None:
    pen.text(skill.description)
    pen.text(skill.name)
    pen.pack("4x2i8xI", skill.price.train, sum(skill.price), 1 if skill.usable_untrained else 2)
    _write_formula(pen, skill.formula)
    pen.pack("24x")


def _formula(cursor: Cursor) -> Formula:
    in_use, divisor, *attributes = cursor.unpack("4xI4x3I")
    return Formula(tuple(filter(None, attributes)), divisor) if in_use and divisor else NOTHING


def _write_formula(pen: Pen, formula: Formula) -> None:
    first, second, *_ = *formula.attributes, 0, 0
    pen.pack("4x5I", bool(first), bool(second), formula.divisor, first, second)


# Experience


def parse_experience(cursor: Cursor) -> Experience:
    tops = cursor.unpack("5I")
    attribute, vital, trained, specialized, level = (
        _ladder(cursor.unpack(f"{top + 1}{code}")) for top, code in zip(tops, "IIIIQ", strict=True)
    )
    granted = cursor.unpack(f"{level.top + 1}I")
    return Experience(attribute, vital, trained, specialized, level, granted)


def write_experience(pen: Pen, table: Experience) -> None:
    ladders = table[:5]
    pen.pack("5I", *(ladder.top for ladder in ladders))
    for ladder, code in zip(ladders, "IIIIQ", strict=True):
        pen.pack(f"{ladder.top + 1}{code}", *ladder.totals)
    pen.pack(f"{table.level.top + 1}I", *table.level_credits)


def _ladder(totals: tuple[int, ...]) -> Ladder:
    if any(later < earlier for earlier, later in itertools.pairwise(totals)):
        raise Malformed("a total of experience is less than the one before it")
    return Ladder(totals)


# Spells and components


def parse_spells(cursor: Cursor) -> Mapping[int, SpellRule]:
    return _rows(cursor, _spell)


def write_spells(pen: Pen, spells: Mapping[int, SpellRule]) -> None:
    _write_rows(pen, spells, _write_spell)
    pen.pack("2H", 0, _BUCKETS)  # equipment sets


def parse_components(cursor: Cursor) -> Mapping[int, Component]:
    return _rows(cursor, _component)


def write_components(pen: Pen, components: Mapping[int, Component]) -> None:
    _write_rows(pen, components, _write_component)


def parse_classes(cursor: Cursor) -> Mapping[int, int]:
    cursor.take(1)
    return Map({cursor.u32(): cursor.u32() for _ in range(cursor.packed_count())})


def write_classes(pen: Pen, classes: Mapping[int, int]) -> None:
    pen.pack("x")
    pen.packed_count(len(classes))
    for pair in classes.items():
        pen.pack("2I", *pair)
    pen.pack("6x")  # three more lists, of names and of the server's ids


def _spell(spell_id: int, cursor: Cursor) -> SpellRule:
    name, description = cursor.text(obfuscated=True), cursor.text(obfuscated=True)
    school, family, flags, mana, reach, per_rank, power = cursor.unpack("I4x3I2fI")
    version, loss, kind = cursor.unpack("4xIfI4x")
    if school > max(School):
        raise Malformed(f"spell {spell_id} is of unknown school {school}")
    (duration,) = cursor.unpack(_LIFETIMES[kind]) if kind in _LIFETIMES else (0.0,)
    key = text_hash(name) + text_hash(description)
    formula = (word - key & 0xFFFF_FFFF for word in cursor.unpack(f"{_FORMULA_SLOTS}I") if word)
    target_types, mana_per_target = cursor.unpack("28x2I")  # after effects and display order
    return SpellRule(
        id=spell_id,
        name=name,
        school=School(school),
        mana=mana,
        power=power,
        flags=SpellFlags(flags),
        target_types=target_types,
        description=description,
        family=family,
        kind=kind,
        duration=duration,
        base_range=reach,
        range_per_rank=per_rank,
        mana_per_target=mana_per_target,
        # A few spells' keys are right only in their low byte.
        formula=tuple(each & 0xFF if each > _LAST_COMPONENT else each for each in formula),
        formula_version=version,
        loss=loss,
    )


def _write_spell(pen: Pen, spell: SpellRule) -> None:
    pen.text(spell.name, obfuscated=True)
    pen.text(spell.description, obfuscated=True)
    pen.pack("I4x3I", spell.school, spell.family, spell.flags, spell.mana)
    pen.pack("2fI", spell.base_range, spell.range_per_rank, spell.power)
    pen.pack("4xIf2I", spell.formula_version, spell.loss, spell.kind, spell.id)
    if spell.kind in _LIFETIMES:
        pen.pack(_LIFETIMES[spell.kind], spell.duration)
    key, used = text_hash(spell.name) + text_hash(spell.description), len(spell.formula)
    pen.pack(f"{used}I{4 * (_FORMULA_SLOTS - used)}x", *(each + key for each in spell.formula))
    pen.pack("28x2I", spell.target_types, spell.mana_per_target)


def _component(component_id: int, cursor: Cursor) -> Component:
    name = cursor.text(obfuscated=True)
    kind, gesture, time = cursor.unpack("8x2If")
    word = cursor.text(obfuscated=True)
    (loss,) = cursor.floats(1)
    return Component(component_id, name, kind, word, loss, gesture, time)


def _write_component(pen: Pen, component: Component) -> None:
    pen.text(component.name, obfuscated=True)
    pen.pack("8x2If", component.kind, component.gesture, component.time)
    pen.text(component.word, obfuscated=True)
    pen.pack("f", component.loss)

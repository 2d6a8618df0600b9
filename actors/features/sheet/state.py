"""The character sheet: the server sends ranks, and the figures are worked out from them."""

import math
from collections.abc import Mapping
from functools import cached_property

import attrs

from portalspace.actors.character.mappings import ByNumber, by_name
from portalspace.actors.features.magic.state import (
    ATTACK_SKILLS,
    ATTRIBUTE,
    DEFENSE_SKILLS,
    SKILL,
    VITAL,
    Effects,
)
from portalspace.actors.features.properties.state import Properties, whole_number
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import Advancement, Attribute, name_of
from portalspace.world.motion import formulas
from portalspace.world.rules.skills import Formula
from portalspace.world.rules.tables import Tables

VITALS: Mapping[int, str] = {
    names.Vital.MAX_HEALTH: "health",
    names.Vital.MAX_STAMINA: "stamina",
    names.Vital.MAX_MANA: "mana",
}


@frozen
class Vital(Value):
    """Health, stamina or mana. `maximum` is 0 until the server has described the character."""

    current: int = 0
    maximum: int = 0

    @property
    def fraction(self) -> float:
        return self.current / self.maximum if self.maximum else 0.0


_S = names.Skill

# Without the game's tables, these standard rules keep a character alive and moving.
_STANDARD_VITALS: Mapping[int, Formula] = {
    names.Vital.MAX_HEALTH: Formula((Attribute.ENDURANCE,), 2),
    names.Vital.MAX_STAMINA: Formula((Attribute.ENDURANCE,), 1),
    names.Vital.MAX_MANA: Formula((Attribute.SELF,), 1),
}
_STANDARD_SKILLS: Mapping[int, Formula] = {
    _S.RUN: Formula((Attribute.QUICKNESS,), 1),
    _S.JUMP: Formula((Attribute.STRENGTH, Attribute.COORDINATION), 2),
}

_MELEE = {
    _S.HEAVY_WEAPONS,
    _S.LIGHT_WEAPONS,
    _S.FINESSE_WEAPONS,
    _S.TWO_HANDED_COMBAT,
    _S.DUAL_WIELD,
}
_BATTLE_MAGIC = {_S.WAR_MAGIC, _S.LIFE_MAGIC, _S.VOID_MAGIC}
_ATTACKS = {*_MELEE, *_BATTLE_MAGIC, _S.MISSILE_WEAPONS}
_DEFENSES = {_S.MELEE_DEFENSE, _S.MISSILE_DEFENSE, _S.MAGIC_DEFENSE, _S.SHIELD}
_AUGMENTED = {
    "augmentation_skilled_melee": _MELEE,
    "augmentation_skilled_missile": {_S.MISSILE_WEAPONS},
    "augmentation_skilled_magic": {*_BATTLE_MAGIC, _S.CREATURE_ENCHANTMENT, _S.ITEM_ENCHANTMENT},
}


@frozen
class Stat(Value):
    """An attribute before and after enchantments."""

    base: int
    current: int


@frozen
class Skill(Value):
    """`base` and `current` are None if they need the DAT files. `ranks` are the points bought."""

    base: int | None
    current: int | None
    training: str
    ranks: int


def bears_on_figures(name: str) -> bool:
    """Whether the sheet needs this property. Most do not, such as the age, which keeps changing."""
    is_a_bonus = name.startswith(("augmentation_", "lum_aug_"))
    return is_a_bonus or name in ("encumbrance_val", "enlightenment", "gear_max_health")


@attrs.frozen
class Sheet:
    """Its `properties` are only those that bear on its figures."""

    tables: Tables | None = attrs.field(default=None, repr=False, eq=False)
    properties: Properties = by_name({})
    attribute_records: ByNumber[m.AttributeRecord] = ByNumber()
    vital_records: ByNumber[m.AttributeRecord] = ByNumber()
    skill_records: ByNumber[m.SkillRecord] = ByNumber()
    effects: Effects = attrs.field(default=Effects(), repr=False, eq=False)

    @cached_property
    def attributes(self) -> Mapping[str, Stat]:
        return by_name(
            {
                name_of(Attribute, key): Stat(self._bases[key], current)
                for key, current in self._currents.items()
            }
        )

    @cached_property
    def skills(self) -> Mapping[str, Skill]:
        return by_name({name_of(_S, key): self.skill(key) for key in sorted(self.skill_records)})

    @cached_property
    def maxima(self) -> Mapping[int, int]:
        return ByNumber((key, self._maximum(key)) for key in self.vital_records)

    @cached_property
    def burden(self) -> float:
        capacity = formulas.carrying_capacity(
            self._currents.get(Attribute.STRENGTH, 0),
            self.number("augmentation_increased_carrying_capacity"),
        )
        return formulas.burden(self.number("encumbrance_val"), capacity) if self._bases else 0.0

    @cached_property
    def abilities(self) -> formulas.Abilities:
        run, jump = (self.skill(key).current or 0 for key in (_S.RUN, _S.JUMP))
        return formulas.Abilities(run, jump, self.burden)

    def number(self, name: str) -> int:
        assert bears_on_figures(name)
        return whole_number(self.properties, name)

    def skill(self, key: int) -> Skill:
        record = self.skill_records.get(key) or m.SkillRecord()
        training = name_of(Advancement, record.advancement)
        formula = self._skill_formula(key, record.advancement)
        if formula is None:
            return Skill(None, None, training, record.ranks)
        own = record.starting_value + record.ranks + self.number("lum_aug_all_skills")
        own += sum(10 * self.number(name) for name, keys in _AUGMENTED.items() if key in keys)
        if record.advancement >= Advancement.TRAINED:
            own += self.number("enlightenment")
        factor, bonus = self.effects.on(SKILL, key, _group_of(key))
        bonus += 5 * self.number("augmentation_jack_of_all_trades")
        if record.advancement == Advancement.SPECIALIZED:
            bonus += 2 * self.number("lum_aug_skilled_spec")
        current = (own + formula.apply(self._currents)) * factor * self.effects.vitae + bonus
        return Skill(own + formula.apply(self._bases), _rounded(current, 0), training, record.ranks)

    @cached_property
    def _bases(self) -> dict[int, int]:
        return {
            key: r.starting_value + r.ranks for key, r in sorted(self.attribute_records.items())
        }

    @cached_property
    def _currents(self) -> dict[int, int]:
        currents = {}
        for key, base in self._bases.items():
            factor, bonus = self.effects.on(ATTRIBUTE, key)
            currents[key] = _rounded(base * factor + bonus, 10 if base >= 10 else 1)
        return currents

    def _maximum(self, key: int) -> int:
        record = self.vital_records[key]
        rules = self.tables.vitals if self.tables and self.tables.vitals else _STANDARD_VITALS
        total = record.starting_value + record.ranks + rules[key].apply(self._currents)
        if key == names.Vital.MAX_HEALTH:
            total += 2 * self.number("enlightenment") + self.number("gear_max_health")
        factor, bonus = self.effects.on(VITAL, key)
        return _rounded(total * factor * self.effects.vitae + bonus, 5 if total >= 5 else 1)

    def _skill_formula(self, key: int, advancement: int) -> Formula | None:
        row = self.tables.skills.get(key) if self.tables else None
        if row is None:
            return _STANDARD_SKILLS.get(key)
        return row.formula_at(advancement)


def _group_of(skill: int) -> int:
    if skill in _ATTACKS:
        return ATTACK_SKILLS
    return DEFENSE_SKILLS if skill in _DEFENSES else 0


def _rounded(value: float, least: int) -> int:
    """Kept within the server's 32 bits, however the enchantments multiply."""
    return math.floor(min(value, 0xFFFF_FFFF) + 0.5) if value > least else least

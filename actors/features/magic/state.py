"""The spells that the character can cast, those that are on it, and what they add up to."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import EnchantmentType
from portalspace.world.rules.tables import Tables

ATTRIBUTE = EnchantmentType.ATTRIBUTE.value
VITAL = EnchantmentType.VITAL.value
SKILL = EnchantmentType.SKILL.value
ATTACK_SKILLS = EnchantmentType.ATTACK_SKILLS.value
DEFENSE_SKILLS = EnchantmentType.DEFENSE_SKILLS.value

_MULTIPLE = EnchantmentType.MULTIPLE_STAT.value
_MULTIPLICATIVE = EnchantmentType.MULTIPLICATIVE.value
_VITAE = EnchantmentType.VITAE.value
_GROUPS = ATTACK_SKILLS | DEFENSE_SKILLS


@frozen(kw_only=True)
class Spell(Value):
    """A spell as it was for this character at the moment of asking."""

    id: int
    name: str
    description: str
    school: str
    family: int
    """The `category` of the enchantment that it leaves. Of one family, the most powerful counts."""
    level: int
    power: int
    beneficial: bool
    needs_target: bool
    duration: float
    mana: int
    """Mana Conversion may save some. A spell for armour costs more for each piece that is worn."""
    range: float
    chance: float
    """That it does not fizzle."""
    known: bool
    words: str
    formula: tuple[str, ...]
    """The components that it takes, given the account and the foci that are carried."""
    lacking: Mapping[str, int]
    """How many more of each component the character needs."""

    @property
    def has_components(self) -> bool:
        return not self.lacking


@frozen
class Enchantment(Value):
    """`name` needs the DAT files. Times are on the bot's clock; `expires_at` may be infinite.

    It is listed until the server removes it, which ACE does up to five seconds late.
    """

    spell: int
    layer: int
    name: str | None
    caster_guid: int
    category: int
    power: int
    started_at: float
    expires_at: float
    stat_type: int
    stat_key: int
    stat_value: float

    @classmethod
    def of(cls, sent: m.Enchantment, now: float, tables: Tables | None) -> "Enchantment":
        spell = tables.spells.get(sent.spell) if tables else None
        start = now + sent.start_time
        return cls(
            sent.spell,
            sent.layer,
            spell.name if spell else None,
            sent.caster_guid,
            sent.category,
            sent.power,
            start,
            start + sent.duration if sent.duration >= 0 else math.inf,
            sent.stat_type,
            sent.stat_key,
            sent.stat_value,
        )

    @property
    def beneficial(self) -> bool:
        return bool(self.stat_type & EnchantmentType.BENEFICIAL)

    @property
    def is_cooldown(self) -> bool:
        """Not a spell, but the wait before an item can be used again."""
        return self.spell > 0x7FFF

    @property
    def changes_figures(self) -> bool:
        return bool(self.stat_type & (ATTRIBUTE | VITAL | SKILL | _VITAE))


class Modifier(NamedTuple):
    factor: float
    bonus: float


class Effects:
    """Of the enchantments in one category, only the strongest counts; of equals, the newest."""

    def __init__(self, enchantments: Iterable[Enchantment] = ()) -> None:
        self.vitae = 1.0
        self._weakest_first: list[Enchantment] = []
        for enchantment in enchantments:
            if not (enchantment.changes_figures and math.isfinite(enchantment.stat_value)):
                continue
            if enchantment.stat_type & _VITAE:
                self.vitae = enchantment.stat_value
            else:
                self._weakest_first.append(enchantment)
        self._weakest_first.sort(key=lambda each: (each.power, each.started_at))

    def on(self, kind: int, key: int, group: int = 0) -> Modifier:
        """For one attribute, vital or skill, which may be in the `group` of attack or defence."""
        strongest = {
            (each.category, each.stat_type & _MULTIPLICATIVE): each.stat_value
            for each in self._weakest_first
            if each.stat_type & kind and (each.stat_key == key or _covers_all(each, group))
        }
        factor, bonus = 1.0, 0.0
        for (_, multiplies), value in strongest.items():
            if multiplies:
                factor *= value
            else:
                bonus += value
        return Modifier(factor, bonus)


def _covers_all(enchantment: Enchantment, group: int) -> bool:
    reach = enchantment.stat_type & _GROUPS
    return not enchantment.stat_key and bool(
        reach & group if reach else enchantment.stat_type & _MULTIPLE
    )

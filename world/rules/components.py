"""The components that a spell needs, which depend on the caster's account and on its foci."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

from portalspace.world.rules.spells import SpellRule

PRISMATIC_TAPER = 188
FIRST_TAPER, TAPERS = 63, 12

_CHORIZITE = 111
# For each scarab, how many prismatic tapers go with it.
_SCARABS = {1: 1, 2: 2, 3: 3, 4: 3, 110: 3, 5: 4, 6: 4, 112: 4, 192: 4, 193: 4}
_SEED_MODULUS = 0x13D573
_WORD = 1 << 32


class ComponentKind(enum.IntEnum):
    SCARAB = 1
    HERB = 2
    POWDER = 3
    POTION = 4
    TALISMAN = 5
    TAPER = 6


class Component(NamedTuple):
    id: int
    name: str
    kind: int
    word: str = ""
    loss: float = 0.0
    gesture: int = 0
    time: float = 0.0

    def burn_chance(self, spell: SpellRule, skill: int) -> float:
        return spell.loss * self.loss * min(1.0, spell.power / max(skill, 1))


def text_hash(text: str) -> int:
    """The game's hash of a name. It takes each byte as signed."""
    value = 0
    for byte in memoryview(text.encode("cp1252", "replace")).cast("b"):
        value = (value << 4) + byte & 0xFFFF_FFFF
        value = (value ^ value >> 28 << 4) & 0x0FFF_FFFF
    return value


def formula_for(spell: SpellRule, account: str, *, focused: bool = False) -> tuple[int, ...]:
    """The one formula that the server accepts. `account` is spelled as the server spells it."""
    if focused:
        kept = tuple(each for each in spell.formula if each in _SCARABS or each == _CHORIZITE)
        return kept + (PRISMATIC_TAPER,) * _SCARABS.get(next(iter(spell.formula), 0), 0)
    choose = _TAPER_RULES.get(spell.formula_version)
    if choose is None:
        return spell.formula
    tapers = choose(spell.formula, text_hash(account))
    return tuple(
        FIRST_TAPER + tapers[slot] % _WORD % TAPERS if slot in tapers else component
        for slot, component in enumerate(spell.formula)
    )


def incantation(formula: Iterable[Component]) -> str:
    """What the caster says."""
    word = {component.kind: component.word for component in formula}
    herb, powder, potion = (
        word.get(kind, "")
        for kind in (ComponentKind.HERB, ComponentKind.POWDER, ComponentKind.POTION)
    )
    second = powder + potion.lower()
    return f"{herb} {second[:1].upper()}{second[1:]}".strip()


def _first_tapers(formula: tuple[int, ...], key: int) -> dict[int, int]:
    slots = (1, 3, 6)[: max(len(formula) - 5, 0)]
    if not slots:
        return {}
    scarab, herb, powder, potion, talisman = (c for at, c in enumerate(formula) if at not in slots)
    total, seed = scarab + herb + powder + potion + talisman, key % _SEED_MODULUS
    values = (
        total + herb,
        (total + powder + potion) * (seed // max(scarab + powder + potion, 1)),
        (total + talisman) * (seed // max(scarab + talisman, 1)),
    )
    return dict(zip(slots, values, strict=False))


def _second_tapers(formula: tuple[int, ...], key: int) -> dict[int, int]:
    a, b, c, _, e, f, _, g = _padded(formula)
    return {
        3: 3 * a + b + c + 2 * e * f + g,
        6: (3 * a * c + e + 2 * f + g) * (key % _SEED_MODULUS // max(b * g + 2 * e, 1)),
    }


def _third_tapers(formula: tuple[int, ...], key: int) -> dict[int, int]:
    moduli = {0: _SEED_MODULUS, 1: 0x4AEFD, 2: 0x96A7F, 4: 0x100A03, 5: 0xEB2EF, 7: 0x121E7D}
    a, b, c, e, f, g = ((_padded(formula)[at] + key % by) % TAPERS for at, by in moduli.items())
    total = a + b + c + e + f
    return {
        3: total + a * b + c * f + g * (e + 1),
        6: total + 5 * a * b + 11 * c * f + g * (e * (a * b * c * f + 7) + 1) + key % 0x65039,
    }


def _padded(formula: tuple[int, ...]) -> tuple[int, ...]:
    return formula + (0,) * (8 - len(formula))


_TAPER_RULES = {1: _first_tapers, 2: _second_tapers, 3: _third_tapers}

"""Each kind of requirement: how it is written in a file, and when it holds."""

import colorsys
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from portalspace.kit.loot import gear, keys
from portalspace.kit.loot.items import CannotJudge, Item, Palette, float32
from portalspace.kit.loot.patterns import Pattern
from portalspace.kit.object_classes import ObjectClass
from portalspace.kit.vtank_lines import VTankLines, signed

Test = Callable[[Item], bool]
ColorGroups = Mapping[str, Sequence[int]]


class Requirement(NamedTuple):
    text: str
    holds: Test
    """It may raise CannotJudge."""
    is_open: Test | None = None
    """Before an appraisal, VTank takes the requirement as open if this holds, and else as false.
    Without it, the requirement is judged as usual."""
    warning: str = ""
    needs_dats: bool = False
    is_slow: bool = False
    """A rule tries these last."""
    kind: int = -1
    """Its number in a file, or -1 if that is unknown."""


def _always(item: Item) -> bool:
    return True


def _never(item: Item) -> bool:
    return False


def _is_magical(item: Item) -> bool:
    return item.is_magical


def _is_one_of(*classes: ObjectClass) -> Test:
    return lambda item: item.object_class in classes


CLASS = 7
"""The kind that asks for an object class."""

DISABLED = Requirement("the rule is enabled", _never, kind=9999)

_MELEE, _MISSILE = ObjectClass.MELEE_WEAPON, ObjectClass.MISSILE_WEAPON

_COMPARISONS: dict[int, tuple[str, Callable[[float, float], bool]]] = {
    2: ("is at most", operator.le),
    3: ("is at least", operator.ge),
    4: ("is at most", operator.le),
    5: ("is at least", operator.ge),
    11: ("has a bit of", lambda value, bits: int(value) & int(bits) > 0),
    12: ("is", operator.eq),
    13: ("is not", operator.ne),
}
_MEASURES: dict[int, tuple[str, Callable[[Item], float], Test]] = {
    8: ("the number of spells", lambda item: len(item.spells), _is_magical),
    10: ("the least damage", gear.least_damage, _is_one_of(_MELEE)),
    2000: ("the buffed mean damage", gear.mean_damage, _is_one_of(_MELEE, _MISSILE)),
    2001: ("the buffed missile damage", gear.missile_damage, _is_one_of(_MISSILE)),
    2006: ("the tinkered damage", gear.tinkered_score, _is_one_of(_MELEE, _MISSILE)),
    2007: ("the total of the ratings", gear.total_ratings, _always),
}


def read_requirement(kind: int, lines: VTankLines, groups: ColorGroups) -> Requirement | None:
    """Gives None for an unknown kind, and then reads nothing."""
    match kind:
        case 1:
            return _string(Pattern(lines.text("a pattern")), lines.integer("a key"))
        case 2 | 3 | 11 | 12 | 13 | 4 | 5 | 2003 | 2005:
            return _number(kind, lines)
        case 0 | 9:
            return _spells(kind, lines)
        case _ if kind == CLASS:
            wanted = lines.integer("an object class")
            name = next((each.name.lower() for each in ObjectClass if each == wanted), wanted)
            return Requirement(f"the class is {name}", lambda item: item.object_class == wanted)
        case _ if kind in _MEASURES:
            (what, measure, is_open), least = _MEASURES[kind], lines.decimal("an amount")
            text = f"{what} is at least {least:g}"
            return Requirement(text, lambda item: measure(item) >= least, is_open, is_slow=True)
        case 2008:
            goals = [lines.decimal(f"the {each}") for each in ("damage", "defense", "attack")]
            return Requirement(
                "tinkers can reach damage {:g}, defense {:g} and attack {:g}".format(*goals),
                lambda item: gear.can_be_tinkered_to(item, *goals),
                _is_one_of(_MELEE),
                is_slow=True,
            )
        case 14 | 15 | 16 | 17:
            text, holds = _palette(lines) if kind == 17 else _colour(kind, lines, groups)
            warning = "the client does not know an item's colours"
            return Requirement(text, holds, warning=warning, is_slow=True)
        case 1000 | 1001 | 1002 | 1003 | 1004:
            return _character(kind, lines)
        case 6:
            lines.decimal("a percentage")
            return Requirement("a damage percentage", _never, warning="VTank has retired it")
        case 9999:
            is_off = lines.text("true or false").strip().lower() == "true"
            return DISABLED if is_off else Requirement("the rule is enabled", _always, _never)
    return None


def unknown_requirement(kind: int) -> Requirement:
    return Requirement(f"a requirement of kind {kind}", _never, warning="that kind is unknown")


def _keyed(table: str, key: int, claim: str, holds: Test, *, buffed: bool = False) -> Requirement:
    name = keys.FIELDS[table].get(key, f"{table} property {key}")
    text = f"{'the buffed' if buffed else 'the'} {name} {claim}"
    if not keys.is_understood(table, key):
        warning = "the meaning of that key is unknown"

        def cannot_judge(item: Item) -> bool:
            raise CannotJudge(warning)

        return Requirement(text, cannot_judge, warning=warning, is_slow=True)
    is_known = key in keys.KNOWN_UNAPPRAISED[table] and not buffed
    return Requirement(text, holds, None if is_known else _always, is_slow=buffed)


def _string(pattern: Pattern, key: int) -> Requirement:
    found = _keyed(
        "string", key, f"matches {pattern}", lambda item: pattern.is_in(item.strings.get(key, ""))
    )
    return found._replace(warning=found.warning or pattern.fault, is_slow=True)


def _number(kind: int, lines: VTankLines) -> Requirement:
    is_int = kind in (2, 3, 11, 12, 13)
    n = signed(lines.integer("a value")) if is_int else lines.decimal("a value")
    key, single = lines.integer("a key"), float32(n)
    words, compare = _COMPARISONS.get(kind, _COMPARISONS[3])
    claim = f"{words} {n:.10g}"
    if is_int:
        return _keyed("int", key, claim, lambda item: compare(item.ints.get(key, 0), n))
    if kind == 2003:
        return _keyed("int", key, claim, lambda item: gear.buffed_int(item, key) >= n, buffed=True)
    if kind == 2005:
        return _keyed(
            "float",
            key,
            claim,
            lambda it: float32(gear.buffed_float(it, key)) >= single,
            buffed=True,
        )
    return _keyed("float", key, claim, lambda item: compare(item.floats32.get(key, 0.0), single))


def _spells(kind: int, lines: VTankLines) -> Requirement:
    wanted, unwanted, least = Pattern(lines.text("a pattern")), None, 1
    if kind == 9:
        exclusion = lines.text("a pattern to exclude")
        unwanted = Pattern(exclusion) if exclusion.strip() else None
        least = max(1, lines.integer("a number of spells"))

    def holds(item: Item) -> bool:
        names = filter(wanted.is_in, item.spell_names)
        return sum(not (unwanted and unwanted.is_in(name)) for name in names) >= least

    text = f"{least} or more spells match {wanted}" + (f" and not {unwanted}" if unwanted else "")
    warning = wanted.fault or (unwanted.fault if unwanted else "")
    return Requirement(text, holds, _is_magical, warning, needs_dats=True, is_slow=True)


def _character(kind: int, lines: VTankLines) -> Requirement:
    n = lines.integer("a skill" if kind == 1004 else "a value")
    if kind == 1001:
        return Requirement(f"{n} or more slots are free", lambda it: it.looter.free_slots >= n)
    if kind == 1002:
        return Requirement(f"the level is at least {n}", lambda item: item.looter.level >= n)
    if kind == 1003:
        return Requirement(f"the level is at most {n}", lambda item: item.looter.level <= n)
    if kind == 1000:
        skill = lines.integer("a skill")
        text = f"buffed skill {skill} is at least {n}"
        return Requirement(text, lambda it: it.skill(skill)[1] >= n, needs_dats=True, is_slow=True)
    low, high = lines.integer("the lowest level"), lines.integer("the highest level")
    text = f"base skill {n} is from {low} to {high}"
    return Requirement(
        text, lambda it: low <= it.skill(n)[0] <= high, needs_dats=True, is_slow=True
    )


def _palette(lines: VTankLines) -> tuple[str, Test]:
    index, wanted = lines.integer("a palette's index"), lines.integer("a palette") & 0xFF_FFFF

    def holds(item: Item) -> bool:
        return any(each.id & 0xFF_FFFF == wanted for each in _chosen(item, [index]))

    return f"palette {index} is 0x{wanted:06X}", holds


def _colour(kind: int, lines: VTankLines, groups: ColorGroups) -> tuple[str, Test]:
    rgb = [lines.integer("a colour", 0, 255) for _ in range(3)]
    hue_limit, shade_limit = lines.decimal("a limit of hue"), lines.decimal("a limit of shade")
    indexes: Sequence[int] | None = None
    if kind == 15:
        indexes = groups.get(lines.text("a group of palettes"), ())
    elif kind == 16:
        indexes = [lines.integer("a palette's index")]
    hue, *shade = _hsv(rgb)

    def is_similar(palette: Palette) -> bool:
        its_hue, *its_shade = _hsv(palette.rgb)
        return abs(its_hue - hue) <= hue_limit and math.dist(its_shade, shade) <= shade_limit

    text = f"a colour is near #{bytes(rgb).hex()}"
    return text, lambda item: any(map(is_similar, _chosen(item, indexes)))


def _chosen(item: Item, indexes: Sequence[int] | None) -> list[Palette]:
    return [each for i, each in enumerate(item.palettes) if indexes is None or i in indexes]


def _hsv(rgb: Sequence[int]) -> tuple[float, float, float]:
    hue, saturation, value = colorsys.rgb_to_hsv(*(each / 255 for each in rgb))
    return hue * 360, saturation, value

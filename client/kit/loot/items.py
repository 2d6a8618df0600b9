"""An item and its looter, as a profile's requirements see them."""

import functools
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from portalspace import Appraisal, Client, Entity
from portalspace.kit.loot import keys
from portalspace.kit.object_classes import ObjectClass, object_class
from portalspace.kit.vtank_lines import signed
from portalspace.net.messages import WeenieDesc

_MAIN_PACK_SLOTS = 102
_ICON_PREFIX = 0x0600_0000
_LARGEST_FLOAT32 = 3.4e38


class CannotJudge(Exception):
    """A requirement needs something that is not known. The text says what."""


class Palette(NamedTuple):
    id: int
    rgb: tuple[int, int, int]


class Looter(NamedTuple):
    """`skill` gives a skill's base and buffed level. Both functions give None without DAT files."""

    level: int
    free_slots: int
    skill: Callable[[int], tuple[int, int] | None]
    spell_name: Callable[[int], str | None]

    @classmethod
    def of(cls, client: Client) -> "Looter":
        character = client.character

        def skill(number: int) -> tuple[int, int] | None:
            found = character.skill_by_id(number)
            return None if found.base is None else (found.base, found.current or 0)

        free = _MAIN_PACK_SLOTS - _slots_taken(client.contents(client.player))
        return cls(character.level, free, skill, character.spell_name)


def room_in_packs(client: Client) -> int:
    """The free slots of the main pack and the side packs together."""
    packed = client.inventory
    side_slots = sum(each.description.item_capacity or 0 for each in packed)
    return _MAIN_PACK_SLOTS + side_slots - _slots_taken(packed)


def _slots_taken(items: list[Entity]) -> int:
    """Side packs and foci have slots of their own."""
    apart = ObjectClass.CONTAINER, ObjectClass.FOCUS
    return sum(object_class(each.description) not in apart for each in items)


class Item:
    """The three tables are by a profile's keys. A value that is absent counts as 0 or empty."""

    def __init__(
        self,
        description: WeenieDesc,
        appraisal: Appraisal | None = None,
        looter: Looter | None = None,
        palettes: Sequence[Palette] | None = None,
    ) -> None:
        self.object_class = object_class(description)
        self.is_appraised = appraisal is not None
        self.is_magical = bool((description.ui_effects or 0) & 1)
        self.spells = appraisal.spells if appraisal else ()
        self._looter, self._palettes = looter, palettes
        ints = _fields(description, keys.DESCRIBED_INTS)
        ints |= {key: ints[key] & ~_ICON_PREFIX for key in keys.ICONS if key in ints}
        self.floats: dict[int, float] = _fields(description, keys.DESCRIBED_FLOATS)
        self.strings: dict[int, str] = _fields(description, keys.DESCRIBED_STRINGS)
        if appraisal is not None:
            ints |= appraisal.by_id("int") | _fields(appraisal.weapon, keys.WEAPON_INTS)
            self.floats |= appraisal.by_id("float") | _fields(appraisal.weapon, keys.WEAPON_FLOATS)
            self.floats |= _fields(appraisal.armor, keys.ARMOR_FLOATS)
            self.strings |= appraisal.by_id("string")
        self.ints = {key: signed(value) for key, value in ints.items()}
        self.floats32 = {key: float32(value) for key, value in self.floats.items()}

    @property
    def looter(self) -> Looter:
        if self._looter is None:
            raise CannotJudge("it needs a client, to see the character")
        return self._looter

    @property
    def palettes(self) -> Sequence[Palette]:
        if self._palettes is None:
            raise CannotJudge("the client does not know an item's colours")
        return self._palettes

    @functools.cached_property
    def spell_names(self) -> list[str]:
        names = [self.looter.spell_name(spell) for spell in self.spells]
        if None in names:
            raise CannotJudge("the names of spells need the DAT files")
        return list(filter(None, names))

    def skill(self, number: int) -> tuple[int, int]:
        if (levels := self.looter.skill(number)) is None:
            raise CannotJudge("the levels of skills need the DAT files")
        return levels


def float32(number: float) -> float:
    """VTank compares in single precision, in which 1.1 + 0.05 is 1.15."""
    within = max(-_LARGEST_FLOAT32, min(number, _LARGEST_FLOAT32))
    return float(struct.unpack("f", struct.pack("f", within))[0])


def _fields(record: object, names: Mapping[int, str]) -> dict[int, Any]:
    found = {key: getattr(record, name, None) for key, name in names.items()}
    return {key: value for key, value in found.items() if value is not None}

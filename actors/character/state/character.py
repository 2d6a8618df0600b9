"""Everything that the server has said about the character."""

import enum
from collections.abc import Mapping
from typing import NamedTuple

import attrs

from portalspace.actors.character.state.appraisal import Appraisal
from portalspace.actors.character.state.commerce import Trade, Vendor
from portalspace.actors.character.state.company import Allegiance, Fellowship, Person
from portalspace.actors.character.state.enchantments import Enchantment
from portalspace.actors.character.state.mappings import EMPTY
from portalspace.actors.character.state.properties import Properties
from portalspace.actors.character.state.sheet import Sheet, Skill, Stat
from portalspace.actors.events.objects import Question
from portalspace.net import names

VITALS: Mapping[int, str] = {
    names.Vital.MAX_HEALTH: "health",
    names.Vital.MAX_STAMINA: "stamina",
    names.Vital.MAX_MANA: "mana",
}


class CombatMode(enum.StrEnum):
    PEACE = "peace"
    MELEE = "melee"
    MISSILE = "missile"
    MAGIC = "magic"


COMBAT_MODES: Mapping[int, CombatMode] = dict(zip(names.CombatMode, CombatMode, strict=True))


class Vital(NamedTuple):
    """Health, stamina or mana. `maximum` is 0 until the server has described the character."""

    current: int = 0
    maximum: int = 0

    @property
    def fraction(self) -> float:
        return self.current / self.maximum if self.maximum else 0.0


@attrs.frozen(repr=False)
class CharacterState:
    """It never changes: read `bot.character` again for a newer one."""

    sheet: Sheet = Sheet()
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital = Vital()
    spells: frozenset[int] = frozenset()
    enchantments: tuple[Enchantment, ...] = ()
    options: frozenset[str] = frozenset()
    combat_mode: CombatMode = CombatMode.PEACE
    fallen: frozenset[int] = frozenset()
    """The GUIDs of creatures that have died and are not yet gone."""
    unpacking: bool = False
    """Whether some of the possessions that the server listed at login have yet to be spawned."""
    appraisals: Mapping[int, Appraisal] = EMPTY
    questions: tuple[Question, ...] = ()
    open_container: int | None = None
    vendor: Vendor | None = None
    trade: Trade | None = None
    rooms: Mapping[str, int] = EMPTY
    """The number of each chat room that the character may speak in."""
    friends: Mapping[int, Person] = EMPTY
    fellowship: Fellowship | None = None
    allegiance: Allegiance | None = None

    @property
    def properties(self) -> Properties:
        return self.sheet.properties

    @property
    def name(self) -> str:
        return str(self.properties.get("name", ""))

    @property
    def level(self) -> int:
        return self.sheet.number("level")

    @property
    def experience(self) -> int:
        return self.sheet.number("total_experience")

    @property
    def pyreals(self) -> int:
        return self.sheet.number("coin_value")

    @property
    def attributes(self) -> Mapping[str, Stat]:
        return self.sheet.attributes

    @property
    def skills(self) -> Mapping[str, Skill]:
        return self.sheet.skills

    @property
    def burden(self) -> float:
        """1 is a full load, from where the character slows; at 3 it can carry no more."""
        return self.sheet.burden

    @property
    def dead(self) -> bool:
        return self.health.maximum > 0 and self.health.current == 0

    @property
    def missing(self) -> tuple[str, ...]:
        """A sentence for each table of the DAT files that was not given, and what it costs."""
        tables = self.sheet.tables
        return tuple(
            f"Without the {name} table of client_portal.dat, {cost}."
            for name, present, cost in (
                ("spell", tables and tables.spells, "spells have numbers but no names"),
                ("skill", tables and tables.skills, "only run and jump have skill levels"),
                ("vital", tables and tables.vitals, "maximum vitals follow the standard rules"),
            )
            if not present
        )

    def __repr__(self) -> str:
        health = f"{self.health.current}/{self.health.maximum}"
        return f"<character {self.name!r}, level {self.level}, health {health}>"

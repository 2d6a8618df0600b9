"""Everything that the server has said about the character, gathered from all the features."""

from collections.abc import Mapping

import attrs

from portalspace.actors.character.mappings import ByNumber, Numbers, by_name
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.magic.state import Enchantment
from portalspace.actors.features.properties.state import Properties, whole_number
from portalspace.actors.features.sheet import growth
from portalspace.actors.features.sheet.state import Sheet, Skill, Stat, Vital
from portalspace.actors.features.trade.state import Trade
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.vendors.state import Vendor
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.world.motion.formulas import Abilities
from portalspace.world.navigation.atlas import Atlas
from portalspace.world.navigation.route import Route
from portalspace.world.rules.tables import Tables


@frozen(repr=False)
class CharacterState(Value):
    """It never changes: read `bot.character` again for a newer one."""

    sheet: Sheet = attrs.field(default=Sheet(), repr=False)
    properties: Properties = by_name({})
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital = Vital()
    spells: Numbers = Numbers()
    enchantments: tuple[Enchantment, ...] = ()
    options: frozenset[str] = frozenset()
    combat_mode: CombatMode = CombatMode.PEACE
    fallen: Numbers = Numbers()
    """The GUIDs of creatures that have died and are not yet gone."""
    unpacking: bool = False
    """Whether some of the possessions that the server listed at login have yet to be spawned."""
    appraisals: ByNumber[Appraisal] = ByNumber()
    questions: tuple[Question, ...] = ()
    open_container: int | None = None
    vendor: Vendor | None = None
    trade: Trade | None = None
    rooms: Mapping[str, int] = by_name({})
    """The number of each chat room that the character may speak in."""
    squelched: tuple[str, ...] = ()
    """The names of the players whose lines the server keeps from the character."""
    friends: ByNumber[Person] = ByNumber()
    fellowship: Fellowship | None = None
    allegiance: Allegiance | None = None
    fog: str = "clear"
    """The fog that the server has put round the character."""
    route: Route | None = None
    """What is left of the route that is being walked, from the start of the present leg."""
    atlas: Atlas = attrs.field(default=Atlas(), metadata={"lasts": True})
    """The portals and recalls that it knows. Unlike all else here, they outlast a login."""

    @property
    def name(self) -> str:
        return str(self.properties.get("name", ""))

    @property
    def level(self) -> int:
        return whole_number(self.properties, "level")

    @property
    def experience(self) -> int:
        return whole_number(self.properties, "total_experience")

    @property
    def unspent_experience(self) -> int:
        return whole_number(self.properties, "available_experience")

    @property
    def skill_credits(self) -> int:
        return whole_number(self.properties, "available_skill_credits")

    @property
    def pyreals(self) -> int:
        return whole_number(self.properties, "coin_value")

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
    def vitae(self) -> float:
        """What deaths have left of the vitals and skills: 1, or for example 0.95."""
        return round(self.sheet.effects.vitae, 4)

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

    @property
    def abilities(self) -> Abilities | None:
        """What the body needs to know to run and jump, once the server has described it."""
        if not self.sheet.attribute_records:
            return None
        abilities = self.sheet.abilities
        return abilities if self.stamina.current else attrs.evolve(abilities, stamina=0)

    def cost_of(self, name: str, ranks: int = 1) -> int | None:
        """The experience that so many more ranks of an attribute, vital or skill would take.

        None past the highest rank, or for a skill that is not trained. Like the next two, it
        raises ConfigError without the DAT files.
        """
        if ranks < 1:
            raise ValueError(f"ranks must be 1 or more, not {ranks}")
        return growth.Trait(self.sheet, growth.to_name(name)).cost(ranks)

    def credits_to_train(self, skill: str) -> int | None:
        """None if it is trained already, or cannot be."""
        return growth.credits_to_train(self.sheet, growth.to_skill_name(skill))

    def experience_to_level(self) -> int | None:
        """What is left to earn before the next level. None at the highest."""
        totals = growth.experience_table(self.sheet).level.totals
        return totals[self.level + 1] - self.experience if self.level + 1 < len(totals) else None

    def skill_by_id(self, number: int) -> Skill:
        return self.sheet.skill(number)

    def spell_name(self, spell: int) -> str | None:
        """None without the DAT files, or for a spell that they lack."""
        tables = self.sheet.tables
        row = tables.spells.get(spell) if tables else None
        return row.name if row else None

    def with_tables(self, tables: Tables | None) -> "CharacterState":
        return attrs.evolve(self, sheet=attrs.evolve(self.sheet, tables=tables))

    def _members(self) -> dict[str, object]:
        members = super()._members()
        del members["sheet"], members["abilities"]  # The other members show what these hold.
        return members

    def __repr__(self) -> str:
        health = f"{self.health.current}/{self.health.maximum}"
        return f"<character {self.name!r}, level {self.level}, health {health}>"

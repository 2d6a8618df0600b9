"""Works out from the game's tables what the character can cast."""

from collections import Counter

from portalspace.actors.character.mappings import by_name
from portalspace.actors.errors import ConfigError
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.magic.state import Spell
from portalspace.actors.snapshot import Snapshot
from portalspace.net import messages as m
from portalspace.world.rules.components import formula_for, incantation
from portalspace.world.rules.spells import SpellFlags, SpellRule


class Spellbook:
    """The spells as of one snapshot. Raises ConfigError without the table of spells."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._character, self._account = snapshot.character, snapshot.session.account
        tables = self._character.sheet.tables
        if not (tables and tables.spells):
            raise ConfigError(
                "without client_portal.dat a spell has only its number: pass dats= to know more"
            )
        self._tables = tables
        self._carried: Counter[int] = Counter()
        self._in_main_pack: set[int] = set()
        for item in possessions.inventory(snapshot.world):
            self._carried[item.wcid] += item.stack_size
            if item.container_guid == snapshot.world.player_guid:
                self._in_main_pack.add(item.wcid)

    def find(self, spell: Spell | int | str) -> SpellRule:
        """Of spells with one name, one that the character knows. Raises ValueError for none."""
        rules = self._tables.spells
        if isinstance(spell, str):
            wanted = " ".join(spell.casefold().split())
            named = sorted(rule.id for rule in rules.values() if rule.name.casefold() == wanted)
            if not named:
                raise ValueError(f"no spell is called {spell!r}")
            return rules[max(named, key=lambda number: number in self._character.spells)]
        number = spell.id if isinstance(spell, Spell) else spell
        if number not in rules:
            raise ValueError(f"no spell has the number {number!r}")
        return rules[number]

    def known(self) -> list[SpellRule]:
        rules = self._tables.spells
        return [rules[number] for number in sorted(self._character.spells) if number in rules]

    def strongest(self, like: SpellRule, least_chance: float) -> Spell | None:
        alike = (self.describe(rule) for rule in self.known() if rule.is_like(like))
        usable = (each for each in alike if each.has_components and each.chance >= least_chance)
        # A family can hold bolts, arcs and streaks of one power, which only their names tell apart.
        stem = like.name.rpartition(" ")[0]
        return max(usable, key=lambda each: (each.power, each.name.startswith(stem)), default=None)

    def describe(self, rule: SpellRule) -> Spell:
        character, components = self._character, self._tables.components
        record = character.sheet.skill_records.get(rule.school.skill) or m.SkillRecord()
        formula = formula_for(rule, self._account, focused=self._has_focus(rule))
        needs_any = character.properties.get("spell_components_required", True)
        lacking = self._tables.lacking(formula, self._carried) if needs_any else {}
        return Spell(
            id=rule.id,
            name=rule.name,
            description=rule.description,
            school=rule.school.name.lower(),
            family=rule.family,
            level=rule.level,
            power=rule.power,
            beneficial=SpellFlags.BENEFICIAL in rule.flags,
            needs_target=rule.needs_target,
            duration=rule.duration,
            mana=rule.cost(len(character.fellowship.members) if character.fellowship else 1),
            range=rule.range(record.starting_value + record.ranks),
            chance=rule.chance(character.skill_by_id(rule.school.skill).current or 0),
            known=rule.id in character.spells,
            words=incantation(components[each] for each in rule.formula if each in components),
            formula=tuple(map(self._name_of, formula)),
            lacking=by_name({self._name_of(each): count for each, count in lacking.items()}),
        )

    def _has_focus(self, rule: SpellRule) -> bool:
        infused = f"augmentation_infused_{rule.school.name.lower()}_magic"
        return rule.school.focus in self._in_main_pack or self._character.sheet.number(infused) > 0

    def _name_of(self, component: int) -> str:
        row = self._tables.components.get(component)
        return row.name if row else f"component {component}"

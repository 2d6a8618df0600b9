"""The game's tables, which are in the portal file and in no message."""

from collections.abc import Mapping

from immutables import Map

from portalspace.classes import frozen
from portalspace.world.rules.components import Component
from portalspace.world.rules.creation import Creation, Flaw, Form, flaws
from portalspace.world.rules.experience import Experience
from portalspace.world.rules.skills import Formula, SkillRule
from portalspace.world.rules.spells import SpellRule


@frozen(eq=False, repr=False, kw_only=True)
class Tables:
    """A table that the file lacks is empty or None."""

    skills: Mapping[int, SkillRule] = Map()
    vitals: Mapping[int, Formula] = Map()
    """By the ids of maximum health, stamina and mana: 1, 3 and 5."""
    experience: Experience | None = None
    spells: Mapping[int, SpellRule] = Map()
    components: Mapping[int, Component] = Map()
    component_classes: Mapping[int, int] = Map()
    """The class of item that each component is."""
    creation: Creation | None = None
    banned_words: tuple[str, ...] = ()
    """Patterns in which `*` stands for anything."""

    def flaw_in(self, form: Form) -> Flaw | None:
        """The reason, if these tables show one, why ACE would not make the character."""
        if self.creation is None:
            return None
        return next(flaws(form, self.creation, self.skills, self.banned_words), None)

    def lacking(self, formula: tuple[int, ...], carried: Mapping[int, int]) -> dict[int, int]:
        """How many more of each component it takes. `carried` counts items by class."""
        short = {
            each: formula.count(each) - carried.get(self.component_classes[each], 0)
            for each in formula
            if each in self.component_classes
        }
        return {component: count for component, count in short.items() if count > 0}

"""What it costs to raise or to train a part of the sheet."""

from typing import NamedTuple

from portalspace.actors.character.arguments import choose
from portalspace.actors.errors import ConfigError
from portalspace.actors.features.sheet.state import VITALS, Sheet
from portalspace.net import messages as m
from portalspace.net.names import Advancement, Attribute, Skill, name_of
from portalspace.world.rules.experience import Experience, Ladder

SKILLS = {name_of(Skill, key): int(key) for key in Skill}
ATTRIBUTES = {name_of(Attribute, key): int(key) for key in Attribute}
_VITALS = {name: int(key) for key, name in VITALS.items()}
_NAMES = {name: name for name in (*ATTRIBUTES, *_VITALS, *SKILLS)}


def to_name(name: str) -> str:
    return choose("attribute, vital or skill", name, _NAMES)


def to_skill_name(name: str) -> str:
    return choose("skill", name, {name: name for name in SKILLS})


def experience_table(sheet: Sheet) -> Experience:
    if sheet.tables is None or sheet.tables.experience is None:
        raise ConfigError("what a rank or a level costs is in client_portal.dat: pass dats=")
    return sheet.tables.experience


def credits_to_train(sheet: Sheet, name: str) -> int | None:
    """None if it is trained already, or if the game has no such skill to train."""
    if Trait(sheet, name).can_be_raised:
        return None
    if not (sheet.tables and sheet.tables.skills):
        raise ConfigError("what a skill costs is in client_portal.dat: pass dats=")
    rule = sheet.tables.skills.get(SKILLS[name])
    return rule.price.train if rule else None


class Trait(NamedTuple):
    """The attribute, vital or skill of that `name` on a sheet."""

    sheet: Sheet
    name: str

    @property
    def record(self) -> m.AttributeRecord | m.SkillRecord | None:
        if self.name in ATTRIBUTES:
            return self.sheet.attribute_records.get(ATTRIBUTES[self.name])
        if self.name in _VITALS:
            return self.sheet.vital_records.get(_VITALS[self.name])
        return self.sheet.skill_records.get(SKILLS[self.name])

    @property
    def spent(self) -> int:
        return self.record.experience_spent if self.record else 0

    @property
    def can_be_raised(self) -> bool:
        if isinstance(record := self.record, m.SkillRecord):
            return record.advancement >= Advancement.TRAINED
        return record is not None

    @property
    def ladder(self) -> Ladder | None:
        """None if it cannot be raised. Raises ConfigError without the table of experience."""
        table, record = experience_table(self.sheet), self.record
        if isinstance(record, m.SkillRecord):
            return table.of_skill(record.advancement)
        if record is None:
            return None
        return table.attribute if self.name in ATTRIBUTES else table.vital

    def cost(self, ranks: int) -> int | None:
        return self.ladder.cost(self.spent, ranks) if self.ladder else None

    def request(self, experience: int) -> m.ClientMessage:
        if self.name in ATTRIBUTES:
            return m.RaiseAttribute(ATTRIBUTES[self.name], experience)
        if self.name in _VITALS:
            return m.RaiseVital(_VITALS[self.name], experience)
        return m.RaiseSkill(SKILLS[self.name], experience)

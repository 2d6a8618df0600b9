"""The tables of game data that no message carries."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from portalspace.world.dat.tables import Formula, Skill, Spell


class Tables(Protocol):
    @property
    def spells(self) -> Mapping[int, Spell]: ...

    @property
    def skills(self) -> Mapping[int, Skill]: ...

    @property
    def vitals(self) -> Mapping[int, Formula]: ...


class CopiedTables(NamedTuple):
    """Tables that are held in memory, and so can be pickled."""

    spells: Mapping[int, Spell]
    skills: Mapping[int, Skill]
    vitals: Mapping[int, Formula]

    @classmethod
    def of(cls, tables: Tables) -> "CopiedTables":
        return cls(dict(tables.spells), dict(tables.skills), dict(tables.vitals))

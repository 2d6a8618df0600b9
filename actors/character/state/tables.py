"""The tables of game data that no message carries."""

from collections.abc import Mapping
from typing import Protocol

from portalspace.world.dat.tables import Formula, Skill, Spell


class Tables(Protocol):
    @property
    def spells(self) -> Mapping[int, Spell]: ...

    @property
    def skills(self) -> Mapping[int, Skill]: ...

    @property
    def vitals(self) -> Mapping[int, Formula]: ...

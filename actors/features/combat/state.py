"""The combat modes, and the result of an attack."""

import enum
from collections.abc import Mapping

from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import names


class CombatMode(enum.StrEnum):
    PEACE = "peace"
    MELEE = "melee"
    MISSILE = "missile"
    MAGIC = "magic"


COMBAT_MODES: Mapping[int, CombatMode] = dict(zip(names.CombatMode, CombatMode, strict=True))


@frozen
class AttackResult(Value):
    """`damage` leaves out a killing blow, whose size the server does not tell."""

    hits: int = 0
    misses: int = 0
    damage: int = 0
    killed: bool = False

    def plus(self, later: "AttackResult") -> "AttackResult":
        return AttackResult(
            self.hits + later.hits,
            self.misses + later.misses,
            self.damage + later.damage,
            later.killed,
        )

"""Stances, attacks, blows and deaths."""

from portalspace.actors.features.combat.actions import Attack
from portalspace.actors.features.combat.stances import SetCombatMode
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.api.verbs.base import Base, Thing, check_range, choose
from portalspace.net.names import AttackHeight


class CombatVerbs(Base):
    async def set_combat_mode(
        self, mode: CombatMode | str, *, timeout: float | None = None
    ) -> None:
        """Takes the stance "peace", "melee", "missile" or "magic"."""
        await self._perform(SetCombatMode(choose("combat mode", mode, CombatMode)), timeout)

    async def attack(
        self,
        target: Thing,
        *,
        power: float = 0.5,
        height: str = "medium",
        timeout: float | None = None,
    ) -> AttackResult:
        """Takes the stance for the weapon in hand, and strikes or shoots once.

        `power`, which is accuracy for a missile, is 0 to 1; `height` is "high", "medium" or "low".
        """
        return await self._attack(target, power, height, False, timeout)

    async def kill(
        self,
        target: Thing,
        *,
        power: float = 0.5,
        height: str = "medium",
        timeout: float | None = None,
    ) -> AttackResult:
        """Attacks until the target is dead. Raises ActionRefused if the character dies first."""
        return await self._attack(target, power, height, True, timeout)

    async def _attack(
        self, target: Thing, power: float, height: str, to_the_death: bool, timeout: float | None
    ) -> AttackResult:
        check_range("power", power, 0, 1)
        aim = choose("height", height, AttackHeight)
        action = Attack(self._target(target), power, aim, to_the_death)
        result: AttackResult = await self._perform(action, timeout)
        return result

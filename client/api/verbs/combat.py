"""Stances, attacks, blows and deaths."""

from collections.abc import Callable

from portalspace.actors.character.arguments import Thing
from portalspace.actors.errors import ActionError
from portalspace.actors.features.combat.actions import FIGHT_DEADLINE, Attack, Kill, SetCombatMode
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.api.verbs.base import Base, plain_test


class CombatVerbs(Base):
    async def set_combat_mode(
        self, mode: CombatMode | str, *, timeout: float | None = None
    ) -> None:
        """Takes the stance "peace", "melee", "missile" or "magic"."""
        await self._do(SetCombatMode(mode), timeout)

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
        return await self._do(Attack(target, power, height), timeout)

    async def kill(
        self,
        target: Thing,
        *,
        power: float = 0.5,
        height: str = "medium",
        until: Callable[[], object] | None = None,
        timeout: float | None = None,
    ) -> AttackResult:
        """Attacks until the target is dead, or `until()`, which is asked before each blow, is true.

        Other actions get in between the blows. Raises ActionRefused if the character dies first.
        """
        if until is None:
            return await self._do(Kill(target, power, height), timeout)
        foe, is_enough = self._target(target), plain_test(until)
        blow, total = Kill(foe, power, height, pause=True), AttackResult()
        due = self.now + (FIGHT_DEADLINE if timeout is None else timeout)
        try:
            while not (total.killed or is_enough()):
                total = total.plus(await self._do(blow, max(due - self.now, 0)))
                if foe.guid in self.snapshot.character.fallen:
                    total = total.plus(AttackResult(killed=True))
        except ActionError as error:
            if total == AttackResult():
                raise
            last = error.partial if isinstance(error.partial, AttackResult) else AttackResult()
            raise error.ending(True, total.plus(last)) from None
        return total

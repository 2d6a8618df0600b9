"""Stances, attacks and spells."""

from portalspace.actors.character.actions import combat, stances
from portalspace.actors.character.actions.combat import AttackResult
from portalspace.actors.character.state.character import CombatMode
from portalspace.api.verbs.base import Thing, check_range, checked, choose
from portalspace.api.verbs.reading import Reading
from portalspace.net.names import AttackHeight


class Fighting(Reading):
    async def set_combat_mode(
        self, mode: CombatMode | str, *, timeout: float | None = None
    ) -> None:
        """Takes the stance "peace", "melee", "missile" or "magic"."""
        await self._perform(stances.SetCombatMode(choose("combat mode", mode, CombatMode)), timeout)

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

    async def cast(
        self, spell: int | str, target: Thing | None = None, *, timeout: float | None = None
    ) -> None:
        """Casts on `target`, or else on the character. A name needs the DAT files.

        Raises ActionRefused if the spell fizzles or is resisted. A bolt may still be in flight.
        """
        number = self.spell_id(spell) if isinstance(spell, str) else checked("spell", spell, int)
        await self._perform(combat.Cast(number, self._optional(target)), timeout)

    async def _attack(
        self, target: Thing, power: float, height: str, to_the_death: bool, timeout: float | None
    ) -> AttackResult:
        check_range("power", power, 0, 1)
        aim = choose("height", height, AttackHeight)
        action = combat.Attack(self._target(target), power, aim, to_the_death)
        result: AttackResult = await self._perform(action, timeout)
        return result

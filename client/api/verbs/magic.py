"""Spells and enchantments."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.magic.actions import Cast
from portalspace.actors.features.magic.state import Spell
from portalspace.api.verbs.reading import Reading


class MagicVerbs(Reading):
    async def cast(
        self, spell: Spell | int | str, target: Thing | None = None, *, timeout: float | None = None
    ) -> None:
        """Casts on `target`, or else on the character. A name needs the DAT files.

        Raises ActionRefused if the spell fizzles or is resisted. A bolt may still be in flight.
        """
        if isinstance(spell, str):
            spell = self.spell_id(spell)
        number = spell.id if isinstance(spell, Spell) else spell
        await self._do(Cast(number, target), timeout)

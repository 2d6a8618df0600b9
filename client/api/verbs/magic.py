"""Spells and enchantments."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.magic.actions import Cast
from portalspace.actors.features.magic.spellbook import Spellbook
from portalspace.actors.features.magic.state import Spell
from portalspace.api.verbs.reading import Reading


class MagicVerbs(Reading):
    def spell(self, spell: Spell | int | str) -> Spell:
        """Its description, cost, range, chance and formula as they are now. Needs the DAT files."""
        book = Spellbook(self.snapshot)
        return book.describe(book.find(spell))

    def known_spells(self) -> list[Spell]:
        """All that the spell book holds. Needs the DAT files."""
        book = Spellbook(self.snapshot)
        return [book.describe(rule) for rule in book.known()]

    def strongest(self, like: Spell | int | str, *, chance: float = 0.5) -> Spell | None:
        """The most powerful spell of that family and aim that the character can cast, if any.

        It must know the spell, carry its components, and have at least that `chance` of success.
        """
        if not 0 <= chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {chance}")
        book = Spellbook(self.snapshot)
        return book.strongest(book.find(like), chance)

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

"""Keeping spells on the character."""

from functools import partial

import attrs
from attrs.validators import ge

from portalspace import ActionRefused, CharacterDead, Client, Died, Event, SpellFizzled, TooBusy
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.parts import common

_AFTER_A_REFUSAL = 60.0
_SHORTEST_BUFF = 1800.0
"""How long a spell is taken to last if it leaves nothing on the character, as a bane does."""


@attrs.define
class Buffing(Part):
    """Casts each of the `spells` when it is missing, or has under `early` seconds left."""

    listens_to = (Died,)

    spells: tuple[int | str, ...] = attrs.field(converter=common.to_spells)
    early: float = attrs.field(default=120.0, validator=ge(0.0), kw_only=True)
    _families: dict[int | str, int] = attrs.field(factory=dict, init=False)
    _shunned: common.Shunned = attrs.field(factory=common.Shunned, init=False)

    def prepare(self, client: Client) -> None:
        for spell in self.spells:
            if isinstance(spell, str):
                self._families[spell] = client.spell(common.spell_number(client, spell)).family

    def notice(self, client: Client, event: Event) -> None:
        self._shunned = common.Shunned()

    def chore(self, client: Client) -> Chore | None:
        for spell in self.spells:
            left = self._seconds_left(client, spell)
            if left <= self.early and not self._shunned.has(client, spell):
                why = f"it has {left:.0f} s left" if left else "it is missing"
                name = spell if isinstance(spell, str) else client.character.spell_name(spell)
                what = f"casting {name or f'spell {spell}'}"
                return Chore(what, why, partial(self._cast, client, spell))
        return None

    def _seconds_left(self, client: Client, spell: int | str) -> float:
        now, family = client.now, self._families.get(spell)
        enchantments = client.character.enchantments
        ends = (it.expires_at for it in enchantments if it.spell == spell or it.category == family)
        return max([now, *ends]) - now

    async def _cast(self, client: Client, spell: int | str) -> None:
        try:
            await common.cast(client, spell)
        except (CharacterDead, SpellFizzled, TooBusy):
            raise
        except ActionRefused:
            self._shunned.add(client, spell, _AFTER_A_REFUSAL)  # The others get their turn.
            raise
        # A spell that lasts less than `early` would otherwise be cast without end.
        left = self._seconds_left(client, spell)
        pause = min(left / 2, self.early) if left else _SHORTEST_BUFF - self.early
        self._shunned.add(client, spell, pause)

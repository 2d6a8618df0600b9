"""Emptying the corpses of the character's own kills."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from portalspace import (
    ActionError,
    CharacterDead,
    Client,
    Entity,
    Event,
    Killed,
    NotInWorld,
    TooBusy,
)
from portalspace.kit.arbiter import TICK, Chore, Part
from portalspace.kit.loot.profile import LootProfile
from portalspace.kit.loot.rules import LootAction
from portalspace.kit.parts.common import Shunned
from portalspace.kit.parts.haul import Haul

_DONE_WITH = 900.0
"""Longer than a monster's corpse lasts."""

_FALLING_TIME = 4.0


class Looting(Part):
    """Takes what the `profile` says, or everything without one, from corpses `within` metres.

    Its `haul` records what may be sold or salvaged, which is never anything named in `keep`.
    """

    listens_to = (Killed,)

    def __init__(
        self,
        profile: LootProfile | None = None,
        *,
        keep: str | Iterable[str] = (),
        within: float = 20.0,
    ) -> None:
        self.profile, self.within, self.haul = profile, within, Haul(keep)
        self._done, self._failed_once = Shunned(), Shunned()
        self._corpse_due = -math.inf

    def notice(self, client: Client, event: Event) -> None:
        self._corpse_due = event.time + _FALLING_TIME

    def chore(self, client: Client) -> Chore | None:
        self.haul.review(client)
        own = f"Corpse of {client.character.name}"
        for corpse in client.find(kind="corpse", within=self.within):
            if corpse.name != own and not self._done.has(client, corpse.guid):
                run = partial(self._loot, client, corpse)
                return Chore(f"looting {corpse.name}", "it has not been looked at", run)
        if client.now < self._corpse_due and client.character.fallen:
            return Chore("waiting for a corpse", "it has just killed", partial(client.sleep, TICK))
        return None

    async def choose(self, items: Sequence[Entity], client: Client) -> list[Entity]:
        """Notes the items before they are taken, since the taking may be interrupted."""
        profile = self.profile
        chosen = await profile.choose(items, client) if profile else list(items)
        for item in chosen:
            action = profile.explain(item, client).action if profile else LootAction.KEEP
            self.haul.note(client, item, action)
        return chosen

    async def _loot(self, client: Client, corpse: Entity) -> None:
        try:
            if await _is_own_kill(client, corpse):
                await client.loot(corpse, self)
        except (CharacterDead, NotInWorld, TooBusy):
            raise
        except ActionError:
            has_failed = self._failed_once.has(client, corpse.guid)
            (self._done if has_failed else self._failed_once).add(client, corpse.guid, _DONE_WITH)
            raise
        self._done.add(client, corpse.guid, _DONE_WITH)


async def _is_own_kill(client: Client, corpse: Entity) -> bool:
    """ACE names the killer in a corpse's description, without an admin's plus sign."""
    name = client.character.name.lstrip("+")
    description = (await client.appraise(corpse)).properties.get("long_desc", "")
    return str(description).startswith(f"Killed by {name}.")

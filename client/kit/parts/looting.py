"""Emptying the corpses of the character's own kills."""

import logging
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
    Updated,
)
from portalspace.kit.arbiter import TICK, Chore, Part
from portalspace.kit.loot.items import room_in_packs
from portalspace.kit.loot.profile import LootProfile
from portalspace.kit.loot.rules import LootAction
from portalspace.kit.parts.common import Shunned
from portalspace.kit.parts.haul import Haul

logger = logging.getLogger("portalspace.kit")

_DONE_WITH = 900.0
"""Longer than a monster's corpse lasts."""

_FALLING_TIME = 4.0

_SPARE_SLOTS = 2
"""What is held must be packed before anything else is taken up: at most a weapon and a shield."""


class Looting(Part):
    """Takes what the `profile` says, or everything without one, from corpses `within` metres.

    Its `haul` records what may be sold or salvaged, which is never anything named in `keep`.
    """

    listens_to = Killed, Updated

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
        if not isinstance(event, Updated):
            self._corpse_due = event.time + _FALLING_TIME
        elif event.entity.wielder_guid:
            self.haul.forget(event.entity)  # It may be off again by the next `chore`.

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
        # The taking stops at a refusal, so a second try begins from the other end.
        if any(self._failed_once.has(client, item.container_guid) for item in chosen):
            chosen.reverse()
        room = max(room_in_packs(client) - _SPARE_SLOTS, 0)
        for item in chosen[room:]:
            logger.warning("%r is left, since the packs are full", item.name)
        del chosen[room:]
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

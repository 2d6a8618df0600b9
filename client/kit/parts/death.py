"""Fetching the character's corpse, and knowing when to stop."""

import contextlib
import logging
from collections import deque
from functools import partial

import attrs
from attrs.validators import ge, gt

from portalspace import (
    ActionError,
    ActionRefused,
    ActionTimedOut,
    CharacterDead,
    Client,
    Died,
    EnteredPortalSpace,
    Event,
    NotInWorld,
    Position,
    Spawned,
)
from portalspace.kit.arbiter import Chore, Finished, Part
from portalspace.kit.parts.common import Shunned

logger = logging.getLogger("portalspace.kit")

_TRIES = 5
_NEAR = 15.0
_TIME_TO_APPEAR = 5.0
_EMPTIED = 3600.0

_CHOICES = {
    1 << 16: "wrist_wear_left",
    1 << 17: "wrist_wear_right",
    1 << 18: "finger_wear_left",
    1 << 19: "finger_wear_right",
    1 << 21: "shield",
}
"""The slots for which an item may have an alternative, by the game's bits."""


@attrs.define(eq=False)
class _Grave:
    at: Position
    worn: dict[int, int]
    """The slot of each GUID."""
    failures: int = 0


@attrs.define(kw_only=True)
class Recovering(Part):
    """After a death it goes back, empties its corpse, and puts on again what it wore.

    It ends the bot when the character has died `deaths` times `within` so many seconds.
    """

    listens_to = Died, Spawned, EnteredPortalSpace

    deaths: int = attrs.field(default=3, validator=ge(1))
    within: float = attrs.field(default=3600.0, validator=gt(0.0))
    _times: deque[float] = attrs.field(factory=deque, init=False)
    _graves: list[_Grave] = attrs.field(factory=list, init=False)
    _emptied: Shunned = attrs.field(factory=Shunned, init=False)
    _lying_in: _Grave | None = attrs.field(default=None, init=False)

    def notice(self, client: Client, event: Event) -> None:
        if isinstance(event, Died):
            self._note_death(client, event)
        elif not isinstance(event, Spawned):
            self._lying_in = None
        elif self._lying_in and event.entity.name == _corpse_name(client):
            # On a bad link the news of the death may have come with the teleport.
            self._lying_in.at = event.entity.position or self._lying_in.at

    def _note_death(self, client: Client, event: Died) -> None:
        logger.warning("the character died: %s", event.text)
        self._times.append(event.time)
        while event.time - self._times[0] > self.within:
            self._times.popleft()
        if len(self._times) >= self.deaths:
            raise Finished(f"the character has died {len(self._times)} times in {self.within:g} s")
        # It lies where it fell for a few seconds, and still wears everything.
        if position := client.player.position:
            worn = {it.guid: it.description.wielded_location or 0 for it in client.equipment}
            self._lying_in = _Grave(position, worn)
            self._graves.append(self._lying_in)

    def chore(self, client: Client) -> Chore | None:
        if not self._graves:
            return None
        run = partial(self._recover, client, self._graves[-1])
        return Chore("fetching its corpse", "it died", run)

    async def _recover(self, client: Client, grave: _Grave) -> None:
        try:
            await self._empty_corpses(client, grave.at)
            await _dress(client, grave.worn)
        except (CharacterDead, NotInWorld):
            raise
        except ActionError as error:
            grave.failures += 1
            if grave.failures < _TRIES:
                raise
            logger.warning("its corpse at %s is left: %s", grave.at.loc, error)
        self._graves.remove(grave)

    async def _empty_corpses(self, client: Client, at: Position) -> None:
        find = partial(
            client.find,
            _corpse_name(client),
            where=lambda corpse: (
                corpse.position
                and corpse.position.distance_to(at) < _NEAR
                and not self._emptied.has(client, corpse.guid)
            ),
        )
        if not find():
            await client.go_to(at, within=2.0)
            with contextlib.suppress(ActionTimedOut):
                await client.wait_until(find, timeout=_TIME_TO_APPEAR)
        if not (corpses := find()):
            logger.warning("no corpse of its own is left at %s", at.loc)
        for corpse in corpses:
            taken = await client.loot(corpse)
            self._emptied.add(client, corpse.guid, _EMPTIED)
            logger.info("took %d things back from its corpse", len(taken))


def _corpse_name(client: Client) -> str:
    return f"Corpse of {client.character.name}"


async def _dress(client: Client, worn: dict[int, int]) -> None:
    for item in client.inventory:
        if slot := worn.get(item.guid):
            with contextlib.suppress(ActionRefused):  # Vitae may put it beyond the character.
                await client.equip(item, _CHOICES.get(slot))

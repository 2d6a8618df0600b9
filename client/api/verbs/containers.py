"""Chests and corpses."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.entity import Entity
from portalspace.actors.features.containers.actions import (
    Close,
    ListConsents,
    Loot,
    Open,
    Permit,
    RemoveConsent,
)
from portalspace.api.chooser import Chooser
from portalspace.api.verbs.base import Base, plain_test
from portalspace.api.verbs.finding import Where


class ContainersVerbs(Base):
    async def open(self, container: Thing, *, timeout: float | None = None) -> list[Entity]:
        """Opens a chest or a corpse, and returns what is in it."""
        return await self._do(Open(container), timeout)

    async def close_container(self, *, timeout: float | None = None) -> None:
        """Closes the open container, if there is one."""
        await self._do(Close(), timeout)

    async def loot(
        self,
        container: Thing,
        where: Where | Chooser | None = None,
        *,
        timeout: float | None = None,
    ) -> list[Entity]:
        """Opens a container, takes all that `where` accepts, closes it, and returns the haul.

        It stops at the first refusal, and an error's `partial` is the haul so far. `timeout` is for
        the opening, and again for the rest.
        """
        wanted = where if isinstance(where, Chooser) else plain_test(where or bool)
        target = self._target(container)
        found = await self._do(Open(target, to_loot=True), timeout)
        if isinstance(wanted, Chooser):
            return await self._do(Loot(target, await wanted.choose(found, self)), timeout)
        return await self._do(Loot(target, (item for item in found if wanted(item))), timeout)

    async def permit(
        self, name: str, allowed: bool = True, *, timeout: float | None = None
    ) -> None:
        """Lets a player loot one of the character's corpses within the hour, or takes that back."""
        await self._do(Permit(name, allowed), timeout)

    async def consents(self, *, timeout: float | None = None) -> list[str]:
        """The names of the players who have permitted the character to loot a corpse of theirs."""
        return await self._do(ListConsents(), timeout)

    async def remove_consent(
        self, name: str | None = None, *, timeout: float | None = None
    ) -> None:
        """Gives up the right to loot one player's corpse, or without a name everyone's."""
        await self._do(RemoveConsent(name), timeout)

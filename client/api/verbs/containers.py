"""Chests and corpses."""

from typing import cast

from portalspace.actors.entity import Entity
from portalspace.actors.features.containers.actions import Close, Loot, Open
from portalspace.api.verbs.base import Base, Thing
from portalspace.api.verbs.finding import Where


class ContainersVerbs(Base):
    async def open(self, container: Thing, *, timeout: float | None = None) -> list[Entity]:
        """Opens a chest or a corpse, and returns what is in it."""
        action = Open(self._target(container))
        return cast("list[Entity]", await self._perform(action, timeout))

    async def close_container(self, *, timeout: float | None = None) -> None:
        """Closes the open container, if there is one."""
        await self._perform(Close(), timeout)

    async def loot(
        self, container: Thing, where: Where | None = None, *, timeout: float | None = None
    ) -> list[Entity]:
        """Opens a container, takes all that `where` accepts, closes it, and returns the haul.

        It stops at the first refusal. `timeout` is for the opening, and again for the rest.
        """
        target = self._target(container)
        found: list[Entity] = await self._perform(Open(target), timeout)
        wanted = tuple(item.guid for item in found if where is None or where(item))
        return cast("list[Entity]", await self._perform(Loot(target, wanted), timeout))

"""Items and containers. Each verb first walks within reach of what it is aimed at."""

from typing import cast

from portalspace.actors.character.actions import containers, items
from portalspace.actors.entity import Entity
from portalspace.api.verbs.base import Base, Thing, check_amount, checked, choose
from portalspace.api.verbs.finding import Where
from portalspace.net.names import EquipMask


class Handling(Base):
    async def pick_up(
        self, item: Thing, into: Thing | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Takes an item from the ground or the open container, into a pack that has room."""
        action = items.MoveItem(self._target(item), self._optional(into))
        return cast(Entity, await self._perform(action, timeout))

    async def move_item(
        self, item: Thing, container: Thing, *, timeout: float | None = None
    ) -> None:
        """Puts an item in a side pack, the open container, or the main pack, which is `player`."""
        await self.pick_up(item, container, timeout=timeout)

    async def drop(
        self, item: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> None:
        """Drops an item, or `amount` of a stack."""
        check_amount(amount)
        await self._perform(items.Drop(self._target(item), amount), timeout)

    async def give(
        self, item: Thing, to: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> None:
        """Returns when a player or a creature has taken the item, or `amount` of a stack."""
        check_amount(amount)
        await self._perform(items.Give(self._target(item), self._target(to), amount), timeout)

    async def equip(
        self, item: Thing, slot: str | None = None, *, timeout: float | None = None
    ) -> None:
        """Wears or holds an item, after packing away what is in its place.

        `slot` is for a choice, such as "finger_wear_right", or "shield" for a second weapon.
        """
        mask = None if slot is None else choose("slot", slot, EquipMask).value
        await self._perform(items.Equip(self._target(item), mask), timeout)

    async def unequip(self, item: Thing, *, timeout: float | None = None) -> None:
        """Puts what is worn or held into a pack that has room."""
        await self.pick_up(item, timeout=timeout)

    async def split(self, stack: Thing, amount: int, *, timeout: float | None = None) -> Entity:
        """Returns a new stack of `amount`, in a pack that has room."""
        check_amount(amount)
        checked("amount", amount, int)
        return cast(Entity, await self._perform(items.Split(self._target(stack), amount), timeout))

    async def merge(
        self, stack: Thing, into: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Moves all of `stack` or `amount` of it, as far as it fits; returns how many moved."""
        check_amount(amount)
        action = items.Merge(self._target(stack), self._target(into), amount)
        return cast(int, await self._perform(action, timeout))

    async def open(self, container: Thing, *, timeout: float | None = None) -> list[Entity]:
        """Opens a chest or a corpse, and returns what is in it."""
        action = containers.Open(self._target(container))
        return cast("list[Entity]", await self._perform(action, timeout))

    async def close_container(self, *, timeout: float | None = None) -> None:
        """Closes the open container, if there is one."""
        await self._perform(containers.Close(), timeout)

    async def loot(
        self, container: Thing, where: Where | None = None, *, timeout: float | None = None
    ) -> list[Entity]:
        """Opens a container, takes all that `where` accepts, closes it, and returns the haul.

        It stops at the first refusal. `timeout` is for the opening, and again for the rest.
        """
        target = self._target(container)
        found: list[Entity] = await self._perform(containers.Open(target), timeout)
        wanted = tuple(item.guid for item in found if where is None or where(item))
        return cast("list[Entity]", await self._perform(containers.Loot(target, wanted), timeout))

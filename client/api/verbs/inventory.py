"""What the character carries, wears, gains and loses."""

from typing import cast

from portalspace.actors.entity import Entity
from portalspace.actors.features.inventory.actions import Drop, Equip, Give, Merge, MoveItem, Split
from portalspace.api.verbs.base import Base, Thing, check_amount, checked, choose
from portalspace.net.names import EquipMask


class InventoryVerbs(Base):
    async def pick_up(
        self, item: Thing, into: Thing | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Takes an item from the ground or the open container, into a pack that has room."""
        action = MoveItem(self._target(item), self._optional(into))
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
        await self._perform(Drop(self._target(item), amount), timeout)

    async def give(
        self, item: Thing, to: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> None:
        """Returns when a player or a creature has taken the item, or `amount` of a stack."""
        check_amount(amount)
        await self._perform(Give(self._target(item), self._target(to), amount), timeout)

    async def equip(
        self, item: Thing, slot: str | None = None, *, timeout: float | None = None
    ) -> None:
        """Wears or holds an item, after packing away what is in its place.

        `slot` is for a choice, such as "finger_wear_right", or "shield" for a second weapon.
        """
        mask = None if slot is None else choose("slot", slot, EquipMask).value
        await self._perform(Equip(self._target(item), mask), timeout)

    async def unequip(self, item: Thing, *, timeout: float | None = None) -> None:
        """Puts what is worn or held into a pack that has room."""
        await self.pick_up(item, timeout=timeout)

    async def split(self, stack: Thing, amount: int, *, timeout: float | None = None) -> Entity:
        """Returns a new stack of `amount`, in a pack that has room."""
        check_amount(amount)
        checked("amount", amount, int)
        return cast(Entity, await self._perform(Split(self._target(stack), amount), timeout))

    async def merge(
        self, stack: Thing, into: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Moves all of `stack` or `amount` of it, as far as it fits; returns how many moved."""
        check_amount(amount)
        action = Merge(self._target(stack), self._target(into), amount)
        return cast(int, await self._perform(action, timeout))

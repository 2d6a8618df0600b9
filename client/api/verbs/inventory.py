"""What the character carries, wears, gains and loses."""

from portalspace.actors.character.arguments import Thing, to_target
from portalspace.actors.entity import Entity
from portalspace.actors.features.inventory.actions import (
    Drop,
    Equip,
    Give,
    Merge,
    MoveItem,
    Split,
    Stack,
)
from portalspace.actors.features.using.state import Reaction
from portalspace.api.verbs.base import Base


class InventoryVerbs(Base):
    async def pick_up(
        self, item: Thing, into: Thing | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Takes an item from the ground or the open container, into a pack that has room."""
        return await self._do(MoveItem(item, into), timeout)

    async def move_item(
        self, item: Thing, container: Thing, *, timeout: float | None = None
    ) -> None:
        """Puts an item in a side pack, the open container, or the main pack, which is `player`."""
        await self._do(MoveItem(item, to_target(container)), timeout)

    async def drop(
        self, item: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> None:
        """Drops an item, or `amount` of a stack."""
        await self._do(Drop(item, amount), timeout)

    async def give(
        self, item: Thing, to: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> Reaction:
        """Hands over an item, or `amount` of a stack, and returns what the taker said and did.

        Raises PartlyDone if fewer are taken. An NPC that only examines the item has `taken` 0.
        """
        return await self._do(Give(item, to, amount), timeout)

    async def equip(
        self, item: Thing, slot: str | None = None, *, timeout: float | None = None
    ) -> None:
        """Wears or holds an item, after packing away what clashes with it.

        `slot` is for a choice, such as "finger_wear_right", or "shield" for a second weapon.
        If the item does not go on, what was packed away is put back.
        """
        await self._do(Equip(item, slot), timeout)

    async def unequip(self, item: Thing, *, timeout: float | None = None) -> None:
        """Puts what is worn or held into a pack that has room."""
        await self._do(MoveItem(item), timeout)

    async def split(self, stack: Thing, amount: int, *, timeout: float | None = None) -> Entity:
        """Returns a new stack of `amount`, in a pack that has room."""
        return await self._do(Split(stack, amount), timeout)

    async def merge(
        self, stack: Thing, into: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Moves all of `stack` or `amount` of it, as far as it fits; returns how many moved."""
        return await self._do(Merge(stack, into, amount), timeout)

    async def stack(self, *, timeout: float | None = None) -> int:
        """Merges all the stacks in the packs, and returns how many slots that freed."""
        return await self._do(Stack(), timeout)

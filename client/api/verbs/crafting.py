"""Salvage, recipes, tinkering and the mana of items."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.entity import Entity
from portalspace.actors.features.crafting.actions import (
    Craft,
    Drain,
    ItemMana,
    Recharge,
    Salvage,
    Tinker,
)
from portalspace.actors.features.crafting.state import Crafted
from portalspace.api.verbs.base import Base


class CraftingVerbs(Base):
    async def salvage(
        self, *items: Thing, spill: bool = False, timeout: float | None = None
    ) -> list[Entity]:
        """Salvages items with the character's Ust, or combines bags, and returns the new bags.

        ACE destroys what overflows when bags are combined, so that is refused without `spill`.
        """
        return await self._do(Salvage(items, spill), timeout)

    async def craft(
        self, tool: Thing, target: Thing, *, min_chance: float = 0.0, timeout: float | None = None
    ) -> Crafted:
        """Uses one item on another by a recipe, unless the odds are below `min_chance`.

        Only a recipe's own words tell a failure from a success, so look at what was `made`.
        """
        return await self._do(Craft(tool, target, min_chance), timeout)

    async def tinker(
        self, bag: Thing, item: Thing, *, min_chance: float = 1.0, timeout: float | None = None
    ) -> Crafted:
        """Applies a bag of salvage to an item, unless the odds are below `min_chance`.

        A failure destroys both, and raises SkillCheckFailed.
        """
        return await self._do(Tinker(bag, item, min_chance), timeout)

    async def item_mana(self, item: Thing, *, timeout: float | None = None) -> float | None:
        """How full of mana a carried item is, from 0 to 1. None if it holds no mana."""
        return await self._do(ItemMana(item), timeout)

    async def recharge(
        self, stone: Thing, item: Thing | None = None, *, timeout: float | None = None
    ) -> int:
        """Empties a charged mana stone into an item, or into all that is worn.

        Returns the points given. If nothing needs mana that is 0, and the stone keeps its charge.
        """
        return await self._do(Recharge(stone, item), timeout)

    async def drain(self, stone: Thing, item: Thing, *, timeout: float | None = None) -> int:
        """Charges an empty mana stone by destroying an item, and returns the points gained."""
        return await self._do(Drain(stone, item), timeout)

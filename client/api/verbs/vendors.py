"""Buying and selling."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.entity import Entity
from portalspace.actors.features.vendors.actions import Browse, Buy, Sell
from portalspace.actors.features.vendors.state import Vendor, Ware
from portalspace.api.verbs.base import Base


class VendorsVerbs(Base):
    async def browse(self, vendor: Thing, *, timeout: float | None = None) -> Vendor:
        """Walks to a vendor, and returns its stock and prices."""
        return await self._do(Browse(vendor), timeout)

    async def buy(
        self, vendor: Thing, ware: str | Ware, amount: int = 1, *, timeout: float | None = None
    ) -> list[Entity]:
        """Walks to a vendor, buys by name or from `browse`, and returns the new items."""
        return await self._do(Buy(vendor, ware, amount), timeout)

    async def sell(self, vendor: Thing, *items: Thing, timeout: float | None = None) -> int:
        """Walks to a vendor, sells whole stacks, and returns the pyreals gained.

        If the vendor turns some down, the rest are still sold and this raises PartlyDone. Nothing
        is sold if one of the items is worn or held.
        """
        return await self._do(Sell(vendor, items), timeout) if items else 0

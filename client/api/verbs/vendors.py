"""Buying and selling."""

from typing import cast

from portalspace.actors.entity import Entity
from portalspace.actors.features.vendors.actions import Browse, Buy, Sell
from portalspace.actors.features.vendors.state import Vendor, Ware
from portalspace.api.verbs.base import Base, Thing, check_amount, checked


class VendorsVerbs(Base):
    async def browse(self, vendor: Thing, *, timeout: float | None = None) -> Vendor:
        """Walks to a vendor, and returns its stock and prices."""
        return cast(Vendor, await self._perform(Browse(self._target(vendor)), timeout))

    async def buy(
        self, vendor: Thing, ware: str | Ware, amount: int = 1, *, timeout: float | None = None
    ) -> list[Entity]:
        """Walks to a vendor, buys by name or from `browse`, and returns the new items."""
        check_amount(amount)
        checked("amount", amount, int)
        wanted = ware if isinstance(ware, str) else ware.guid
        action = Buy(self._target(vendor), wanted, amount)
        return cast("list[Entity]", await self._perform(action, timeout))

    async def sell(self, vendor: Thing, *items: Thing, timeout: float | None = None) -> int:
        """Walks to a vendor, sells whole stacks, and returns the pyreals gained.

        If the vendor turns one item down this raises ActionRefused, and the rest are still sold.
        """
        if not items:
            return 0
        action = Sell(self._target(vendor), tuple(map(self._target, items)))
        return cast(int, await self._perform(action, timeout))

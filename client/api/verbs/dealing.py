"""Vendors and secure trade."""

from typing import cast

from portalspace.actors.character.actions import commerce
from portalspace.actors.character.state.commerce import Vendor, Ware
from portalspace.actors.entity import Entity
from portalspace.api.verbs.base import Base, Thing, check_amount, checked


class Dealing(Base):
    async def browse(self, vendor: Thing, *, timeout: float | None = None) -> Vendor:
        """Walks to a vendor, and returns its stock and prices."""
        return cast(Vendor, await self._perform(commerce.Browse(self._target(vendor)), timeout))

    async def buy(
        self, vendor: Thing, ware: str | Ware, amount: int = 1, *, timeout: float | None = None
    ) -> list[Entity]:
        """Walks to a vendor, buys by name or from `browse`, and returns the new items."""
        check_amount(amount)
        checked("amount", amount, int)
        wanted = ware if isinstance(ware, str) else ware.guid
        action = commerce.Buy(self._target(vendor), wanted, amount)
        return cast("list[Entity]", await self._perform(action, timeout))

    async def sell(self, vendor: Thing, *items: Thing, timeout: float | None = None) -> int:
        """Walks to a vendor, sells whole stacks, and returns the pyreals gained.

        If the vendor turns one item down this raises ActionRefused, and the rest are still sold.
        """
        if not items:
            return 0
        action = commerce.Sell(self._target(vendor), tuple(map(self._target, items)))
        return cast(int, await self._perform(action, timeout))

    async def open_trade(self, player: Thing, *, timeout: float | None = None) -> None:
        """Walks to a player and opens a secure trade, which `character.trade` then shows."""
        await self._perform(commerce.OpenTrade(self._target(player)), timeout)

    async def offer(self, item: Thing, *, timeout: float | None = None) -> None:
        """Adds an item to the character's side of the trade."""
        await self._perform(commerce.Offer(self._target(item)), timeout)

    async def accept_trade(self, *, timeout: float | None = None) -> list[Entity]:
        """Accepts the trade as it stands, waits for the partner, and returns what was gained.

        Raises ActionRefused if the partner changes or declines it. Giving up declines it.
        """
        trade = self.snapshot.character.trade
        action = commerce.AcceptTrade(trade.theirs if trade else ())
        return cast("list[Entity]", await self._perform(action, timeout))

    async def close_trade(self, *, timeout: float | None = None) -> None:
        """Closes the trade, if there is one."""
        await self._perform(commerce.CloseTrade(), timeout)

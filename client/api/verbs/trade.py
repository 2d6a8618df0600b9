"""Secure trade with another player."""

from collections.abc import Iterable, Mapping

from portalspace.actors.character.arguments import Thing
from portalspace.actors.entity import Entity
from portalspace.actors.features.trade.actions import (
    AcceptTrade,
    CloseTrade,
    DeclineTrade,
    Offer,
    OpenTrade,
    ResetTrade,
)
from portalspace.api.verbs.base import Base


class TradeVerbs(Base):
    async def open_trade(self, player: Thing, *, timeout: float | None = None) -> None:
        """Walks to a player and opens a secure trade, which `character.trade` then shows."""
        await self._do(OpenTrade(player), timeout)

    async def offer(self, item: Thing, *, timeout: float | None = None) -> None:
        """Adds an item to the character's side of the trade."""
        await self._do(Offer(item), timeout)

    async def accept_trade(
        self,
        *,
        expect: Mapping[str, int] | Iterable[Thing] | None = None,
        timeout: float | None = None,
    ) -> list[Entity]:
        """Accepts the trade as it stands, waits for the partner, and returns what was gained.

        `expect` is exactly what the partner must offer: amounts by name, or the items themselves.
        Raises ActionRefused if the partner changes or declines it. Giving up declines it.
        """
        if not (expect is None or isinstance(expect, Mapping)):
            return await self._do(AcceptTrade(expect), timeout)
        trade = self.snapshot.character.trade
        return await self._do(AcceptTrade(trade.theirs if trade else (), expect), timeout)

    async def decline_trade(self, *, timeout: float | None = None) -> None:
        """Withdraws the character's acceptance, and tells the partner. The offers stay."""
        await self._do(DeclineTrade(), timeout)

    async def reset_trade(self, *, timeout: float | None = None) -> None:
        """Takes everything off both sides of the trade, which stays open."""
        await self._do(ResetTrade(), timeout)

    async def close_trade(self, *, timeout: float | None = None) -> None:
        """Closes the trade, if there is one."""
        await self._do(CloseTrade(), timeout)

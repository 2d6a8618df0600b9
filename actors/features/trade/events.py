"""Changes to a secure trade."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.trade.state import Trade


@attrs.frozen
class TradeChanged(Event):
    """`trade` is None once the trade is closed."""

    trade: Trade | None


@attrs.frozen
class TradeCompleted(Event):
    """What `trade` lists has changed hands. The trade stays open, and empty."""

    trade: Trade

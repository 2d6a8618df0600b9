"""Changes to a secure trade."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.trade.state import Trade
from portalspace.classes import frozen


@frozen
class TradeChanged(Event):
    """`trade` is None once the trade is closed."""

    trade: Trade | None


@frozen
class TradeOpened(Event):
    """Another player has opened a trade with the character. It follows the `TradeChanged`."""

    addressed = True

    partner_guid: int


@frozen
class TradeCompleted(Event):
    """What `trade` lists has changed hands. The trade stays open, and empty."""

    trade: Trade

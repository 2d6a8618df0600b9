"""Possessions, containers, vendors and trade."""

import attrs

from portalspace.actors.character.state.commerce import Trade, Vendor
from portalspace.actors.entity import Entity
from portalspace.actors.events.base import Event


@attrs.frozen
class ItemReceived(Event):
    """An object is newly the character's. What it had at login is not announced."""

    item: Entity


@attrs.frozen
class ItemLost(Event):
    """An object was dropped, given, sold, merged away or used up. A pack takes its contents."""

    item: Entity


@attrs.frozen
class GiftReceived(Event):
    """Follows the item's `ItemReceived`. `giver_guid` is 0 if the giver is not in view."""

    item: Entity
    giver: str
    giver_guid: int


@attrs.frozen
class ContainerOpened(Event):
    """The objects that `item_guids` names may be spawned a moment later."""

    guid: int
    item_guids: tuple[int, ...]


@attrs.frozen
class ContainerClosed(Event):
    """The open container was closed, or is gone."""

    guid: int


@attrs.frozen
class VendorOpened(Event):
    """A vendor shows its stock, as it does again after each sale."""

    vendor: Vendor


@attrs.frozen
class TradeChanged(Event):
    """`trade` is None once the trade is closed."""

    trade: Trade | None


@attrs.frozen
class TradeCompleted(Event):
    """What `trade` lists has changed hands. The trade stays open, and empty."""

    trade: Trade

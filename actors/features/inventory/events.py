"""Items gained and lost."""

from portalspace.actors.entity import Entity
from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class ItemReceived(Event):
    """An object is newly the character's. What it had at login is not announced."""

    item: Entity


@frozen
class ItemLost(Event):
    """An object was dropped, given, sold, merged away or used up. A pack takes its contents."""

    item: Entity


@frozen
class GiftReceived(Event):
    """Follows the item's `ItemReceived`. `giver_guid` is 0 if the giver is not in view."""

    addressed = True
    item: Entity
    giver: str
    giver_guid: int

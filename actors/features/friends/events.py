"""Changes to the list of friends."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.friends.state import Person
from portalspace.classes import frozen


@frozen
class FriendChanged(Event):
    """A friend was added or removed, or logged in or out."""

    friend: Person
    removed: bool = False

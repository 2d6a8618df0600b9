"""Changes to the list of friends."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.friends.state import Person


@attrs.frozen
class FriendChanged(Event):
    """A friend was added or removed, or logged in or out."""

    friend: Person
    removed: bool = False

"""Friends, the fellowship and the allegiance."""

import attrs

from portalspace.actors.character.state.company import Allegiance, Fellowship, Person
from portalspace.actors.events.base import Event


@attrs.frozen
class FriendChanged(Event):
    """A friend was added or removed, or logged in or out."""

    friend: Person
    removed: bool = False


@attrs.frozen
class FellowshipChanged(Event):
    """`fellowship` is None once the character is out of it."""

    fellowship: Fellowship | None


@attrs.frozen
class AllegianceChanged(Event):
    allegiance: Allegiance | None

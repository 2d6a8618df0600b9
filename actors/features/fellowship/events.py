"""Changes to the fellowship."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.fellowship.state import Fellowship


@attrs.frozen
class FellowshipChanged(Event):
    """`fellowship` is None once the character is out of it."""

    fellowship: Fellowship | None

"""Changes to the allegiance."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.allegiance.state import Allegiance


@attrs.frozen
class AllegianceChanged(Event):
    allegiance: Allegiance | None

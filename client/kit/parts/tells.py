"""Standing still when a player speaks to the character."""

import logging
import math
from functools import partial

import attrs
from attrs.validators import ge

from portalspace import Client, Event, Tell
from portalspace.kit.arbiter import Chore, Part

logger = logging.getLogger("portalspace.kit")

_PLAYER_GUIDS = range(0x5000_0001, 0x6000_0000)


@attrs.define
class Pausing(Part):
    """Holds up the later parts for so many `seconds` after a tell from a player."""

    listens_to = (Tell,)

    seconds: float = attrs.field(default=300.0, validator=ge(0.0))
    _until: float = attrs.field(default=-math.inf, init=False)
    _sender: str = attrs.field(default="", init=False)

    def notice(self, client: Client, event: Event) -> None:
        assert isinstance(event, Tell)
        if event.sender_guid in _PLAYER_GUIDS and not event.own:  # Vendors send tells too.
            logger.warning("%r sent a tell, so the bot pauses", event.sender)
            self._until, self._sender = event.time + self.seconds, event.sender

    def chore(self, client: Client) -> Chore | None:
        if (left := self._until - client.now) <= 0:
            return None
        return Chore("pausing", f"{self._sender} sent a tell", partial(client.sleep, left))

"""Messages that came before the object that they need."""

import itertools
from collections import OrderedDict
from typing import NamedTuple

from portalspace.net.messages import ServerMessage
from portalspace.world.stamps import is_newer

PARKING_LIMIT = 1_024
"""Past this many, the oldest is dropped."""

PARKING_SECONDS = 25.0


class _Parked(NamedTuple):
    awaited: int
    subject: int
    instance: int | None
    message: ServerMessage
    until: float


class Parking:
    """It needs no timer: what has waited too long is dropped when it is next looked at."""

    def __init__(self) -> None:
        self._parked: OrderedDict[int, _Parked] = OrderedDict()
        self._by_guid: dict[int, dict[int, None]] = {}
        self._tickets = itertools.count()

    def __len__(self) -> int:
        return len(self._parked)

    def park(
        self, message: ServerMessage, subject: int, instance: int | None, awaited: int, now: float
    ) -> None:
        """Keeps a message about `subject` until there is a new record for `awaited`."""
        while self._parked:
            oldest = next(iter(self._parked))
            if len(self._parked) < PARKING_LIMIT and self._parked[oldest].until > now:
                break
            self._take(oldest)
        ticket = next(self._tickets)
        self._parked[ticket] = _Parked(awaited, subject, instance, message, now + PARKING_SECONDS)
        for guid in (subject, awaited):
            self._by_guid.setdefault(guid, {})[ticket] = None

    def release(self, guid: int, now: float) -> list[ServerMessage]:
        """What was waiting for `guid`, oldest first."""
        tickets = [t for t in self._by_guid.get(guid, ()) if self._parked[t].awaited == guid]
        return [parked.message for parked in map(self._take, tickets) if parked.until > now]

    def purge(self, subject: int, instance: int) -> None:
        """That instance is deleted. Only what is for a newer one is still worth keeping."""
        for ticket in list(self._by_guid.get(subject, ())):
            parked = self._parked[ticket]
            is_for_newer = parked.instance is not None and is_newer(parked.instance, instance)
            if parked.subject == subject and not is_for_newer:
                self._take(ticket)

    def _take(self, ticket: int) -> _Parked:
        parked = self._parked.pop(ticket)
        for guid in {parked.subject, parked.awaited}:
            del self._by_guid[guid][ticket]
            if not self._by_guid[guid]:
                del self._by_guid[guid]
        return parked

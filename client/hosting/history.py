"""The recent events of one client, for `wait_for` to look back over."""

import heapq
import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from portalspace.actors.events.base import Event

HISTORY_SECONDS = 60.0
HISTORY_LIMIT = 4096
"""Ordinary events are kept until they pass either of these."""

ADDRESSED_LIMIT = 1024
"""So many tells, gifts and questions are kept, however old they are."""

Kinds = tuple[type[Event], ...]


class Start(NamedTuple):
    """Where a look back begins: just after these sequence numbers."""

    ordinary: int
    addressed: int

    def of(self, kind: type[Event]) -> int:
        return self.addressed if kind.addressed else self.ordinary


class Gap(NamedTuple):
    """Wanted events are no longer kept. They were among so `many` events of all types."""

    many: int
    crowded_out: bool
    """False if they were merely old."""


class EventHistory:
    def __init__(self) -> None:
        self._ordinary: deque[Event] = deque()
        self._addressed: deque[Event] = deque()
        self._last_aged: dict[type[Event], int] = {}
        self._last_crowded_out: dict[type[Event], int] = {}

    def add(self, event: Event) -> None:
        kept = self._addressed if event.addressed else self._ordinary
        kept.append(event)
        if len(kept) > (ADDRESSED_LIMIT if event.addressed else HISTORY_LIMIT):
            oldest = kept.popleft()
            self._last_crowded_out[type(oldest)] = oldest.sequence
        self.age(event.time)

    def age(self, now: float) -> None:
        while self._ordinary and self._ordinary[0].time < now - HISTORY_SECONDS:
            oldest = self._ordinary.popleft()
            self._last_aged[type(oldest)] = oldest.sequence

    def since(self, start: Start, kinds: Kinds) -> list[Event]:
        both = _after(self._ordinary, start.ordinary), _after(self._addressed, start.addressed)
        merged = heapq.merge(*both, key=lambda event: event.sequence)
        return [event for event in merged if isinstance(event, kinds)]

    def gap(self, start: Start, kinds: Kinds) -> Gap | None:
        for dropped in self._last_crowded_out, self._last_aged:
            spans = (last - start.of(k) for k, last in dropped.items() if issubclass(k, kinds))
            if (many := max(spans, default=0)) > 0:
                return Gap(many, dropped is self._last_crowded_out)
        return None


def _after(events: deque[Event], sequence: int) -> Iterator[Event]:
    later = itertools.takewhile(lambda event: event.sequence > sequence, reversed(events))
    return reversed(list(later))

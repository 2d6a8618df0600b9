"""Where each task's `wait_for` starts to look, so that no event is skipped or returned twice."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import attrs

from portalspace.actors.events.base import Event
from portalspace.classes import define
from portalspace.hosting.history import (
    ADDRESSED_LIMIT,
    HISTORY_SECONDS,
    EventHistory,
    Gap,
    Kinds,
    Start,
)
from portalspace.hosting.waiting import current_caller

K = TypeVar("K")

WAITS_REMEMBERED = 64
"""So many different waits of one task are remembered. The least recent makes room."""


@define
class Bookmark:
    """One task's place among the events, by their sequence numbers."""

    mark: int
    """Where its last action began, or its last wait returned."""
    is_own: bool = False
    """False until the task has acted or a wait has returned. Until then `mark` is borrowed."""
    warned: int = 0
    """The newest event when it was last told that it had fallen behind."""
    reached: dict[Hashable, int] = attrs.Factory(dict)
    """For each wait that it has made, the last event that the wait looked at."""
    returned: dict[int, int] = attrs.Factory(dict)
    """The addressed events that it has been given."""

    def look_back(
        self, history: EventHistory, wait: Hashable, kinds: Kinds, now: float
    ) -> tuple[list[Event], Gap | None]:
        """The earlier events that a wait may return, and whether any that it might are gone.

        A repeated wait takes up addressed events where it left off, whatever came between.
        """
        history.age(now)
        reached = self.reached.get(wait, self.mark)
        events = history.since(Start(self.mark, min(self.mark, reached)), kinds)
        unseen = max(reached, self.warned)
        gap = history.gap(Start(max(self.mark, unseen), unseen), kinds)
        if wait not in self.reached:
            recent = [event for event in events if event.time >= now - HISTORY_SECONDS]
            if len(recent) < len(events):
                events, gap = recent, gap or Gap(len(events) - len(recent), crowded_out=False)
        return events, gap if self.is_own else None

    def advance(self, sequence: int) -> None:
        self.mark, self.is_own = max(sequence, self.mark if self.is_own else 0), True

    def note_wait(self, wait: Hashable, reached: int, found: Event | None) -> None:
        _remember(self.reached, wait, reached, WAITS_REMEMBERED)
        if found is not None:
            self.advance(found.sequence)
            if found.addressed:
                _remember(self.returned, found.sequence, 0, ADDRESSED_LIMIT)


class Bookmarks:
    """Those of all the tasks and threads that use one client."""

    def __init__(self) -> None:
        self._by_caller: weakref.WeakKeyDictionary[Any, Bookmark] = weakref.WeakKeyDictionary()
        self._latest = 0
        self._read: dict[int, int] = {}
        self._caught_up: set[type[Event]] | None = None

    def mine(self) -> Bookmark:
        """A task that has no place yet starts from the latest action of any task."""
        bookmark = self._by_caller.setdefault(current_caller(), Bookmark(0))
        if not bookmark.is_own:
            bookmark.mark = self._latest
        return bookmark

    def mark(self, sequence: int) -> None:
        self.mine().advance(sequence)
        self._latest = max(sequence, self._latest)

    def note_read(self, event: Event) -> None:
        if event.addressed:
            _remember(self._read, event.sequence, 0, ADDRESSED_LIMIT)

    def offer_unread(self) -> None:
        """The next reader of each type of addressed event first gets those that nobody has read."""
        self._caught_up = set()

    def take_unread(self, addressed: Callable[[], list[Event]], kinds: Kinds) -> list[Event]:
        if (caught_up := self._caught_up) is None:
            return []
        done = tuple(caught_up)
        caught_up.update(kinds)
        return [e for e in addressed() if e.sequence not in self._read and not isinstance(e, done)]


def _remember(entries: dict[K, int], key: K, value: int, limit: int) -> None:
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > limit:
        del entries[next(iter(entries))]

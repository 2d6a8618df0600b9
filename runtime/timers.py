"""Timers: messages that an actor sends to its later self."""

import heapq
import itertools
from typing import TYPE_CHECKING

import attrs

from portalspace.runtime.address import Address

if TYPE_CHECKING:
    from portalspace.runtime.actor import Actor


@attrs.define(eq=False)
class Timer:
    due: float
    owner: Address
    message: object
    pending: bool = True

    def cancel(self) -> None:
        """From the owner's own turn this is absolute: the message will not arrive."""
        self.pending = False


class TimerHeap:
    """Pending timers, earliest first; ties fire in the order they were set."""

    _SWEEP_FLOOR = 64

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Timer]] = []
        self._order = itertools.count()
        self._sweep_at = self._SWEEP_FLOOR

    def add(self, timer: Timer) -> None:
        heapq.heappush(self._heap, (timer.due, next(self._order), timer))
        if len(self._heap) > self._sweep_at:
            self._sweep()

    def next_due(self) -> float | None:
        heap = self._heap
        while heap and not heap[0][2].pending:
            heapq.heappop(heap)
        return heap[0][0] if heap else None

    def pop_due(self, now: float) -> Timer | None:
        due = self.next_due()
        return heapq.heappop(self._heap)[2] if due is not None and due <= now else None

    def pending(self) -> list[Timer]:
        return [timer for _, _, timer in sorted(self._heap) if _is_live(timer)]

    def _sweep(self) -> None:
        self._heap = [entry for entry in self._heap if _is_live(entry[2])]
        heapq.heapify(self._heap)
        self._sweep_at = max(self._SWEEP_FLOOR, 2 * len(self._heap))


def _is_live(timer: Timer) -> bool:
    return timer.pending and timer.owner.actor is not None


class Alarm:
    """One timer for a deadline that keeps changing.

    It may ring early, since a later deadline leaves the timer alone; its handler sets it again.
    """

    __slots__ = ("_actor", "_message", "_timer")

    def __init__(self, actor: "Actor", message: object) -> None:
        self._actor = actor
        self._message = message
        self._timer: Timer | None = None

    def ring_by(self, due: float | None) -> None:
        """`None` switches it off."""
        timer = self._timer
        if timer is not None and timer.pending:
            if due is not None and timer.due <= due:
                return
            timer.cancel()
        self._timer = None if due is None else self._actor.at(due, self._message)

"""Timers: messages that an actor sends to its later self."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import Protocol

import attrs

from portalspace.runtime.address import Address


@attrs.define(eq=False)
class Timer:
    due: float
    owner: Address
    message: object
    pending: bool = True

    def cancel(self) -> None:
        """From the owner's own turn this is absolute: the message will not arrive."""
        self.pending = False


def cancel(timer: Timer | None) -> None:
    if timer is not None:
        timer.cancel()


class TimerHeap:
    """Pending timers, earliest first; ties fire in the order they were set."""

    _SWEEP_FLOOR = 64

    def __init__(self, order: Iterator[int] | None = None) -> None:
        self._heap: list[tuple[float, int, Timer]] = []
        self._order = order or itertools.count()
        self._sweep_at = self._SWEEP_FLOOR

    def __iter__(self) -> Iterator[Timer]:
        """In no particular order."""
        return (timer for _, _, timer in self._heap if _is_live(timer))

    def add(self, timer: Timer) -> None:
        heapq.heappush(self._heap, (timer.due, next(self._order), timer))
        if len(self._heap) > self._sweep_at:
            self._sweep()

    def first(self) -> tuple[float, int, Timer] | None:
        heap = self._heap
        while heap and not _is_live(heap[0][2]):
            heapq.heappop(heap)
        return heap[0] if heap else None

    def next_due(self) -> float | None:
        first = self.first()
        return first[0] if first else None

    def may_be_due(self, now: float) -> bool:
        return bool(self._heap) and self._heap[0][0] <= now

    def pop(self) -> Timer:
        return heapq.heappop(self._heap)[2]

    def pop_due(self, now: float, limit: float = math.inf) -> list[Timer]:
        heap = self._heap
        due: list[Timer] = []
        while heap and heap[0][0] <= now and len(due) < limit:
            if _is_live(timer := heapq.heappop(heap)[2]):
                due.append(timer)
        return due

    def _sweep(self) -> None:
        self._heap = [entry for entry in self._heap if _is_live(entry[2])]
        heapq.heapify(self._heap)
        self._sweep_at = max(self._SWEEP_FLOOR, 2 * len(self._heap))


def _is_live(timer: Timer) -> bool:
    return timer.pending and not timer.owner.stopped


class _SetsTimers(Protocol):
    def at(self, due: float, message: object) -> Timer: ...


class Alarm:
    """One timer for a deadline that keeps changing.

    It may ring early, since a later deadline leaves the timer alone; its handler sets it again.
    """

    __slots__ = ("_actor", "_message", "_timer")

    def __init__(self, actor: _SetsTimers, message: object) -> None:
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

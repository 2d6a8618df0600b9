"""One run queue and one timer heap, advanced by whoever calls `pump`."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable

from portalspace.runtime.address import MAILBOX_LIMIT, Address
from portalspace.runtime.dispatcher import Call, Dispatcher, Errand
from portalspace.runtime.timers import Timer, TimerHeap

BATCH = 4_096
LONGEST_TIMER_WAIT = 16
"""Pumps in a row that leave timers waiting, at most."""


class ManualDispatcher(Dispatcher):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.on_lateness: Callable[[float], None] | None = None
        """Hears, for each timer, how many seconds after its due time it fired.

        Under trio it also hears how long input was held back.
        """
        self._clock = clock
        self._queue: deque[tuple[Address | None, Address, object]] = deque()
        self._timers = TimerHeap()
        self._pumps_behind = 0
        self._starting: set[Address] = set()
        """The actors whose `on_start` is still queued."""
        self._pumping_thread: int | None = None
        self._wake: Callable[[], None] | None = None
        """Set while whoever pumps is asleep."""

    def now(self) -> float:
        return self._clock()

    def post(self, sender: Address, to: Address, message: object) -> None:
        # No mailbox is deeper than the queue is long, and the length is the cheaper to find.
        if len(self._queue) >= MAILBOX_LIMIT and self._is_refused(to, message):
            return
        to.posted += 1
        self._queue.append((sender, to, message))
        if (wake := self._wake) is not None:
            wake()

    def _is_refused(self, to: Address, message: object) -> bool:
        return (to.stopped or to.depth >= MAILBOX_LIMIT) and self._overflows(to, message)

    def _take_in(self, to: Address, message: object) -> None:
        self._queue.append((None, to, message))
        if wake := self._wake:
            wake()

    def runs_here(self, address: Address) -> bool:
        return threading.get_ident() == self._pumping_thread

    def _run_next(self, address: Address, hook: Callable[[], None]) -> None:
        if address.stopped and self.runs_here(address) and address not in self._starting:
            hook()
        elif address.stopped:
            self._take_in(address, Call(hook))
        else:
            self._starting.add(address)
            self._queue.appendleft((None, address, Call(lambda: self._start(address, hook))))
            if wake := self._wake:
                wake()

    def _start(self, address: Address, on_start: Callable[[], None]) -> None:
        self._starting.remove(address)
        on_start()

    def schedule(self, timer: Timer) -> None:
        self._timers.add(timer)
        if wake := self._wake:
            wake()

    def next_due(self) -> float | None:
        """When the next timer wants a `pump`."""
        return self._timers.next_due()

    def pump(self, limit: int = BATCH) -> bool:
        """Fires up to `limit` due timers, then delivers up to `limit` messages. True if more wait.

        A timer set during a pump waits for the next, however soon it is due. While more than
        `limit` messages wait, so do timers: they would add work faster than it is done.
        """
        outer, self._pumping_thread = self._pumping_thread, threading.get_ident()
        try:
            timers_left = self._fire_timers(limit)
            self._deliver_messages(limit)
        finally:
            self._pumping_thread = outer
        return timers_left or bool(self._queue)

    def _fire_timers(self, limit: int) -> bool:
        now = self._clock()
        if len(self._queue) <= limit and not self._timers.may_be_due(now):
            self._pumps_behind = 0
            return False
        behind = len(self._queue) > limit and self._pumps_behind < LONGEST_TIMER_WAIT
        self._pumps_behind = self._pumps_behind + 1 if behind else 0
        due = [] if behind else self._timers.pop_due(now, limit)
        timers_left = len(due) == limit and (at := self.next_due()) is not None and at <= now
        for timer in due:
            if self.on_lateness is not None and timer.pending:
                self.on_lateness(self._clock() - timer.due)
            self.fire(timer)
        return timers_left

    def _deliver_messages(self, limit: int) -> None:
        queue, actors = self._queue, self._actors
        for _ in itertools.repeat(None, limit):
            if not queue:
                break
            sender, to, message = queue.popleft()
            if self.observers or (sender is None and isinstance(message, Errand)):
                self.deliver(sender, to, message)
                continue
            # The common case of `deliver`, inline: this loop is the hottest in the process.
            try:
                actor = actors[to]
            except KeyError:
                continue
            to.delivered += 1
            to.in_turn = True
            to.turn_time = None
            actor.sender = sender
            try:
                actor.on_receive(message)
            except Exception as error:
                self._fail(to, message, error)
            to.in_turn = False

"""One run queue and one timer heap, advanced by whoever calls `pump`."""

import time
from collections import deque
from collections.abc import Callable

from portalspace.runtime.address import INTAKE_LIMIT, MAILBOX_LIMIT, Address, Failed, MailboxFull
from portalspace.runtime.dispatcher import Dispatcher
from portalspace.runtime.timers import Timer, TimerHeap

BATCH = 4_096


class ManualDispatcher(Dispatcher):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._clock = clock
        self._queue: deque[tuple[Address | None, Address, object]] = deque()
        self._timers = TimerHeap()

    def now(self) -> float:
        return self._clock()

    def post(self, sender: Address, to: Address, message: object) -> None:
        if to.depth >= MAILBOX_LIMIT and not isinstance(message, Failed):
            self.report(to, message, MailboxFull(to.name))
            return
        to.depth += 1
        self._queue.append((sender, to, message))

    def tell(self, to: Address, message: object) -> bool:
        if to.actor is None or to.depth >= INTAKE_LIMIT:
            return False
        to.depth += 1
        self._queue.append((None, to, message))
        return True

    def schedule(self, timer: Timer) -> None:
        self._timers.add(timer)

    def next_due(self) -> float | None:
        """When the next timer wants a `pump`."""
        return self._timers.next_due()

    def pump(self, limit: int = BATCH) -> bool:
        """Fires due timers and delivers up to `limit` messages. True if more are waiting."""
        now = self.now()
        while timer := self._timers.pop_due(now):
            self.fire(timer)
        queue, deliver = self._queue, self.deliver
        for _ in range(limit):
            if not queue:
                return False
            sender, to, message = queue.popleft()
            to.depth -= 1
            deliver(sender, to, message)
        return bool(queue)

"""The manual dispatcher's queue and heap, drained by one trio task."""

import contextlib
import math
import threading
from typing import NoReturn

import trio

from portalspace.runtime.address import Address
from portalspace.runtime.manual import ManualDispatcher

BATCH = 512
"""Turns between two looks at the sockets."""

ROOM = 3 * BATCH
"""Input is let into a longer queue than timers are: a late step catches up in one go."""

_SHORTEST_SLEEP = 0.001
_LONGEST_INPUT_WAIT = 8
"""Batches that input waits for at most, so that a queue which never shortens cannot shut it out."""


class TrioDispatcher(ManualDispatcher):
    """Make it inside `trio.run`, and give `run` to a nursery.

    Timers fire on a grid of `coalesce` seconds, so that many clients share one wake-up.
    """

    def __init__(self, coalesce: float = 0.02) -> None:
        super().__init__(trio.lowlevel.current_clock().current_time)
        self._coalesce = coalesce
        self._token = trio.lowlevel.current_trio_token()
        self._thread = threading.get_ident()
        self._work = trio.Event()
        self._running = False

    async def run(self) -> NoReturn:
        """Delivers until cancelled."""
        if self._running:
            raise RuntimeError("this dispatcher is already running")
        self._running = True
        try:
            while True:
                with trio.CancelScope() as alarm:
                    await self._deliver_until(alarm)
        finally:
            self._running, self._wake = False, None

    def runs_here(self, address: Address) -> bool:
        return threading.get_ident() == self._thread

    async def make_room(self, waiting_since: float) -> None:
        """Holds input back while the queue is long, which counts as lateness.

        Work is then finished in the order begun. Shared out evenly, all of it might time out.
        """
        if len(self._queue) > ROOM:
            for _ in range(_LONGEST_INPUT_WAIT):
                await trio.lowlevel.checkpoint()
                if len(self._queue) <= ROOM:
                    break
            if self.on_lateness is not None:
                self.on_lateness(self._clock() - waiting_since)

    async def _deliver_until(self, alarm: trio.CancelScope) -> NoReturn:
        """One scope serves every sleep until a timer is due: it costs more than most turns do."""
        self._wake = None
        while True:
            began = self._clock()
            if self.pump(BATCH):
                await trio.lowlevel.checkpoint()
                continue
            if (deadline := self._deadline(began)) != alarm.deadline:
                alarm.deadline = deadline
            await self._sleep()

    def _deadline(self, last_pump: float) -> float:
        due = self.next_due()
        if due is None:
            return math.inf
        # Time must pass even for a timer that keeps setting itself for now.
        if due <= last_pump:
            due = last_pump + _SHORTEST_SLEEP
        grid = self._coalesce
        return max(due, math.ceil(due / grid - 1e-6) * grid) if grid else due

    async def _sleep(self) -> None:
        self._work = trio.Event()
        self._wake = self._rouse
        # Another thread may have queued something just before `_wake` was set.
        if self._queue:
            self._work.set()
        await self._work.wait()
        self._wake = None

    def _rouse(self) -> None:
        if threading.get_ident() == self._thread:
            self._wake = None
            self._work.set()
        else:
            with contextlib.suppress(trio.RunFinishedError):
                self._token.run_sync_soon(self._rouse, idempotent=True)

"""A user's bot, in a trio run on a thread of its own, where blocking holds up nobody else."""

import logging
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

import trio

from portalspace.api.client import Bot, Client
from portalspace.hosting.waiting import Bell, in_this_trio_thread

logger = logging.getLogger("portalspace.headless")

BLOCKED_AFTER = 5.0
"""Seconds without an `await` that draw a warning."""

GRACE = 2.0
"""Seconds that a cancelled bot has to clean up, while its character is still in the world."""


async def run_apart(bot: Bot, name: str, client: Client) -> None:
    """Returns or raises as the bot does. Cancelled, it leaves behind a bot that will not stop."""
    thread = _BotThread(bot, name, client)
    thread.start()
    try:
        await _watch(thread)
    finally:
        thread.cancelled.ring()
        with trio.move_on_after(GRACE, shield=True) as grace:
            await thread.ended.wait(0)
        if grace.cancelled_caught:
            logger.warning("%s did not stop, and is left behind%s", name, thread.whereabouts())
    if thread.error is not None:
        raise thread.error


def whereabouts(bot: Bot, frames: Iterable[tuple[FrameType, int]]) -> str:
    """Names the innermost of the frames, outermost first, that is in the bot's own file."""
    file = getattr(getattr(bot, "__code__", None), "co_filename", "")
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return f" ({Path(file).name}, line {lines[-1]})" if lines else ""


class _BotThread(threading.Thread, trio.abc.Instrument):
    def __init__(self, bot: Bot, name: str, client: Client) -> None:
        super().__init__(name=name, daemon=True)
        self.cancelled, self.ended = Bell(), Bell()
        self.error: Exception | None = None
        self.busy_since: float | None = None
        self._bot, self._client = bot, client

    def run(self) -> None:
        try:
            trio.run(self._play, instruments=[self])
        except Exception as error:
            self.error = error
        except BaseException as error:  # `sys.exit` must not end the other sessions
            self.error = RuntimeError(f"a bot ends by returning, and not by {error!r}")
        self.ended.ring()

    def before_task_step(self, task: trio.lowlevel.Task) -> None:
        self.busy_since = time.monotonic()

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        self.busy_since = None

    def whereabouts(self) -> str:
        frame = sys._current_frames().get(self.ident or 0)
        return whereabouts(self._bot, reversed(list(traceback.walk_stack(frame)))) if frame else ""

    async def _play(self) -> None:
        scope = trio.CancelScope()
        with scope, self.cancelled.waking(in_this_trio_thread(scope.cancel), 0):
            await self._bot(self._client)


async def _watch(thread: _BotThread) -> None:
    reported = None
    while not thread.ended.rings:
        with trio.move_on_after(BLOCKED_AFTER / 4):
            await thread.ended.wait(0)
        since = thread.busy_since
        if since is not None and since != reported and time.monotonic() - since > BLOCKED_AFTER:
            reported = since
            logger.warning(
                "%s has blocked for %g s%s", thread.name, BLOCKED_AFTER, thread.whereabouts()
            )

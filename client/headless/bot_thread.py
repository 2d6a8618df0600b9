"""A user's bot, in a trio run on a thread of its own, where blocking holds up nobody else."""

import contextvars
import functools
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
from portalspace.api.stopping import StopRequest
from portalspace.hosting.waiting import Bell

logger = logging.getLogger("portalspace.headless")

BLOCKED_AFTER = 5.0
"""Seconds without an `await` that draw a warning."""

_CLEAN_UP = 2.0
"""Seconds for the `finally` blocks of a bot that has used up its grace and been cancelled."""


class CutOff(Exception):
    """A bot was asked to stop, and did not finish in time."""


class BotThread(threading.Thread, trio.abc.Instrument):
    """One run of the bot that is written in `file`."""

    def __init__(self, bot: Bot, file: Path, client: Client, grace: float) -> None:
        super().__init__(name=f"{client.account}: the bot", daemon=True)
        self.task: trio.lowlevel.Task | None = None
        self._bot, self._file = functools.partial(bot, client), file
        self._variables = contextvars.copy_context()
        self._request, self._ended = StopRequest(grace), Bell()
        self._error: Exception | None = None
        self._busy_since: float | None = None

    async def play(self) -> None:
        """Returns or raises as the bot does, even after a cancellation has asked it to stop."""
        self.start()
        try:
            await self._warn_of_blocking()
        finally:
            request = self._request
            request.made.ring()
            seconds = request.grace + (_CLEAN_UP if request.is_expected else 0)
            with trio.move_on_after(seconds, shield=True):
                await self._ended.wait(0)
            if request.has_cut_off or not self._ended.rings:
                where = whereabouts(self._file, self.running_frames())
                raise CutOff(f"{request.describe_cut_off()}{where}")
            if self._error is not None:
                raise self._error

    def running_frames(self) -> list[tuple[FrameType, int]]:
        """The stack, outermost first, of a bot that is not at an `await`."""
        frame = sys._current_frames().get(self.ident or 0)
        if frame is None or self._busy_since is None:
            return []
        return list(traceback.walk_stack(frame))[::-1]

    def run(self) -> None:
        try:
            self._variables.run(lambda: trio.run(self._main, instruments=[self]))
        except Exception as error:
            self._error = error
        except BaseException as error:  # `sys.exit` must not end the other sessions
            self._error = RuntimeError(f"a bot ends by returning, and not by {error!r}")
        self._ended.ring()

    def before_task_step(self, task: trio.lowlevel.Task) -> None:
        self._busy_since = time.monotonic()

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        self._busy_since = None

    async def _main(self) -> None:
        self.task = trio.lowlevel.current_task()
        await self._request.run(self._bot)

    async def _warn_of_blocking(self) -> None:
        reported = None
        while not self._ended.rings:
            with trio.move_on_after(BLOCKED_AFTER / 4):
                await self._ended.wait(0)
            since = self._busy_since
            if since is not None and since != reported and time.monotonic() - since > BLOCKED_AFTER:
                reported = since
                where = whereabouts(self._file, self.running_frames())
                logger.warning("the bot has blocked for %g s%s", BLOCKED_AFTER, where)


def whereabouts(file: Path, frames: Iterable[tuple[FrameType, int]]) -> str:
    """Names the innermost of the frames, which come outermost first, that is in the file."""
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(file)]
    return f" ({file.name}, line {lines[-1]})" if lines else ""

"""Asking a bot to stop, and giving it time to finish."""

import contextvars
from collections.abc import Awaitable, Callable

import trio

from portalspace.hosting.waiting import Bell, in_this_trio_thread

GRACE = 10.0
"""Seconds that a bot has to finish, unless the command line gives another time."""

_current: contextvars.ContextVar["StopRequest"] = contextvars.ContextVar("stop request")


async def stop_requested() -> None:
    """Returns when `portalspace run` or `run_script` wants this bot to finish and return.

    A bot that has called it is given time to do so, and any other is cancelled at once. In a bot
    that was started in some other way, it never returns.
    """
    request = _current.get(None) or StopRequest(GRACE)
    request.is_expected = True
    await request.made.wait(0)


class StopRequest:
    """Belongs to one run of one bot. Ring `made`, from any thread, to stop it."""

    def __init__(self, grace: float) -> None:
        self.made = Bell()
        self.grace = grace
        self.is_expected = False
        self.has_cut_off = False
        """Whether the bot was given its time, and was cancelled at the end of it."""

    async def run(self, bot: Callable[[], Awaitable[object]]) -> None:
        scope = trio.CancelScope()

        def stop() -> None:
            scope.deadline = trio.current_time() + (self.grace if self.is_expected else 0)

        outer = _current.set(self)
        try:
            with scope, self.made.waking(in_this_trio_thread(stop), 0):
                await bot()
        finally:
            _current.reset(outer)
        self.has_cut_off = self.is_expected and scope.cancelled_caught

    def describe_cut_off(self) -> str:
        return f"did not finish within {self.grace:g} s of being asked to stop"

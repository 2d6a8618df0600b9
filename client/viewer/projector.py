"""Plays a recording against the wall clock."""

import trio

from portalspace.actors.errors import Error
from portalspace.api.replay import Replay

TOP_SPEED = 64

_TICK = 1 / 30
_LONGEST_TICK = 0.25
"""A machine that cannot keep up plays more slowly, and does not fall ever further behind."""


class Projector:
    """It waits for its first `audience`, so that nobody misses the beginning."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.playing = True
        self.speed = 1.0
        self.failure: Error | None = None
        self.audience = trio.Event()

    @property
    def finished(self) -> bool:
        return self.replay.finished or self.failure is not None

    async def run(self) -> None:
        await self.audience.wait()
        elapsed = 0.0
        while True:
            began = trio.current_time()
            try:
                self.replay.advance(elapsed * self.speed * self.playing)
            except Error as error:
                self.failure = error
            if self.finished:
                return
            await trio.sleep(_TICK)
            elapsed = min(trio.current_time() - began, _LONGEST_TICK)

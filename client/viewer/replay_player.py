"""Plays a recording against the wall clock, from any moment.

Actors only run forwards. To go back, the file is opened again and played up to that moment at full
speed, and meanwhile the page is shown the index's nearest still.
"""

from typing import Any

import trio

from portalspace.actors.errors import Error
from portalspace.api.replay import Replay
from portalspace.viewer.replay_index import ReplayIndex, in_slices, warnings_of
from portalspace.viewer.shown_session import ShownSession

TOP_SPEED = 64

_TICK = 1 / 30
_LONGEST_TICK = 0.25
"""A machine that cannot keep up plays more slowly, and does not fall ever further behind."""
_LONGEST_LEAD_IN = 5.0
"""If more than so many seconds come before the first login, play starts at that login."""


class ReplayPlayer:
    """It waits until `watched` is set, so that nobody misses the beginning."""

    def __init__(self, replay: Replay) -> None:
        self.playing = True
        self.speed = 1.0
        self.watched = trio.Event()
        self._original = self._replay = replay
        self.session = self._played = ShownSession.attached_to(replay.client)
        self._index = ReplayIndex()
        self._goal: float | None = None
        """The moment that is being sought."""
        self._may_skip_lead_in = True
        self._failure = ""

    def seek(self, seconds: float) -> None:
        if not self._index.can_reopen:
            return
        self._goal = min(max(seconds, 0.0), self._length)
        self._may_skip_lead_in = False
        still = self._index.still_at(self._goal)
        if still is not self.session.still:
            self.session = ShownSession(self._played.client, self._played.host, still)

    def describe(self) -> dict[str, Any]:
        is_seeking, index = self._goal is not None, self._index
        return {
            "playing": self.playing,
            "speed": self.speed,
            "seconds": round(self._replay.time if self._goal is None else self._goal, 1),
            "length": round(self._length, 1),
            "reading": not index.is_complete,
            "seeking": is_seeking,
            "finished": self._has_ended and not is_seeking,
            "failure": self._failure,
        }

    def describe_file(self) -> dict[str, Any]:
        own = warnings_of(self._replay) if self._replay.finished else []
        warnings = dict.fromkeys([*self._index.warnings, *own])
        return {"marks": list(self._index.marks), "warnings": list(warnings)}

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._index.read, self._original)
            await self.watched.wait()
            elapsed = 0.0
            while True:
                try:
                    self._skip_lead_in()
                    if self._goal is not None:
                        await in_slices(self._approach_goal)
                    elif not self._failure:
                        self._replay.advance(elapsed * self.speed * self.playing)
                except Error as error:
                    self._failure = str(error)
                    self._arrive()
                began = trio.current_time()
                await trio.sleep(_TICK)
                elapsed = min(trio.current_time() - began, _LONGEST_TICK)

    def close(self) -> None:
        """The replay that it was given stays open, since that is the caller's."""
        if self._replay is self._original:
            self._replay.client.detach(self._played.host.address)
        else:
            self._replay.close()

    @property
    def _length(self) -> float:
        return max(self._index.length, self._replay.time)

    @property
    def _has_ended(self) -> bool:
        return self._replay.finished or bool(self._failure)

    def _skip_lead_in(self) -> None:
        if self._may_skip_lead_in and self._index.marks:
            self._may_skip_lead_in = False
            if (login := self._index.marks[0].time) > self._replay.time + _LONGEST_LEAD_IN:
                self.seek(login - 1)

    def _approach_goal(self) -> bool:
        assert self._goal is not None
        if self._goal < self._replay.time:
            self._start_again()
        left = self._goal - self._replay.time
        if not self._has_ended:
            self._replay.advance(min(left, self._index.spacing))
        if self._has_ended or left <= self._index.spacing:
            self._arrive()
        return self._goal is not None

    def _start_again(self) -> None:
        replay = self._original.reopen()
        self.close()
        self._replay, self._played = replay, ShownSession.attached_to(replay.client)
        self._failure = ""

    def _arrive(self) -> None:
        self._goal, self.session = None, ShownSession(self._played.client, self._played.host)

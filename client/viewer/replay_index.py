"""Reads a recording ahead of its player, for its length, its marks and stills to scrub through."""

import bisect
import time
from collections.abc import Callable
from typing import NamedTuple

import attrs
import trio

from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace
from portalspace.actors.events.session import Disconnected
from portalspace.actors.features.combat.events import Died
from portalspace.api.replay import Replay
from portalspace.viewer.host import HostState, ViewerHost

_STILLS_KEPT = 1000
_MARKS_KEPT = 500
_SLICE = 0.02
"""Seconds of work between two pauses, in which the page is served."""


class Mark(NamedTuple):
    time: float
    kind: str


class _MarkingHost(ViewerHost):
    draws_frames = False

    def __init__(self, mark: Callable[[str], None]) -> None:
        super().__init__()
        self._mark, self._is_in_world = mark, False

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        match event:
            case Arrived() if not self._is_in_world:
                self._is_in_world = True
                self._mark("login")
            case Disconnected() if self._is_in_world:
                self._is_in_world = False
                self._mark("logout")
            case EnteredPortalSpace() if self._is_in_world:
                self._mark("teleport")
            case Died():
                self._mark("death")


class ReplayIndex:
    """All of it is as far as the file has been read, until `is_complete`."""

    def __init__(self) -> None:
        self.length = 0.0
        self.is_complete = False
        self.can_reopen = True
        """False for a pipe, of which there is then no index."""
        self.marks: list[Mark] = []
        self.warnings: list[str] = []
        self.spacing = 0.5
        """Seconds between two stills. It doubles whenever there are too many."""
        self._stills = [(0.0, HostState())]

    def still_at(self, seconds: float) -> HostState:
        return self._stills[bisect.bisect(self._stills, seconds, key=lambda each: each[0]) - 1][1]

    async def read(self, original: Replay) -> None:
        try:
            with original.reopen() as replay:
                await self._read(replay)
        except Error as error:
            self.can_reopen = not isinstance(error, ConfigError)
            self.warnings = [str(error)]
        self.is_complete = True

    async def _read(self, replay: Replay) -> None:
        def mark(kind: str) -> None:
            if len(self.marks) < _MARKS_KEPT and not self.is_complete:
                self.marks.append(Mark(round(replay.time, 2), kind))

        def step() -> bool:
            replay.advance(self.spacing)
            self.length = replay.time
            state = attrs.evolve(host.state, snapshot=host.snapshot)
            self._stills.append((replay.time, state))
            if len(self._stills) > _STILLS_KEPT:
                self._stills, self.spacing = self._stills[::2], 2 * self.spacing
            return not replay.finished

        replay.client.attach(host := _MarkingHost(mark))
        await in_slices(step)
        self.warnings, self.is_complete = warnings_of(replay), True


def warnings_of(replay: Replay) -> list[str]:
    return [*replay.warnings, *map(str, filter(None, [replay.divergence]))]


async def in_slices(step: Callable[[], bool]) -> None:
    """Calls `step` until it returns False, and lets other tasks run now and then."""
    began = time.perf_counter()
    while step():
        if time.perf_counter() - began > _SLICE:
            await trio.sleep(_SLICE / 10)
            began = time.perf_counter()

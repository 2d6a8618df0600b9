"""One client of a crowd."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import cast

import trio

from portalspace.actors.errors import (
    ActionError,
    ConnectionFailed,
    ConnectionLost,
    Error,
    ServerSilent,
    first_of,
)
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Arrived
from portalspace.actors.events.session import (
    CharacterSelected,
    Connected,
    Connecting,
    Disconnecting,
)
from portalspace.api.client import Bot, Client
from portalspace.swarm.measurements import Measurements

RESTART_PAUSE = 1.0
"""Seconds before a behaviour that an action's error has ended is called again."""

_UNANSWERED = ConnectionLost, ServerSilent


class Member:
    """Follows one client. `on_login` hears how its first login ended."""

    def __init__(
        self,
        client: Client,
        measurements: Measurements,
        behaviour: Bot,
        on_login: Callable[[Error | None], None],
    ) -> None:
        self._client, self._measurements = client, measurements
        self._behaviour, self._on_login = behaviour, on_login
        self._events = client.events(
            Connecting, Connected, CharacterSelected, Arrived, Disconnecting
        )
        self._stage: str | None = "login"
        self._stage_began = client.now
        self._in_world = self._has_entered = self._has_dropped = False

    async def watch(self, nursery: trio.Nursery) -> None:
        try:
            async for event in self._events:
                self._hear(event)
                if self._in_world and not self._has_entered:
                    self._has_entered = True
                    self._measurements.counts.entered += 1
                    self._on_login(None)
                    nursery.start_soon(self._behave)
        except Error as error:
            if self._has_entered:
                self._leave(error)
                self._note("gave up", error)
            else:
                self._measurements.counts.failed += 1
                self._note("login", error)
                self._on_login(error)
        finally:
            self._end_stage(self._stage)  # a login that is still unanswered counts with its age

    def _hear(self, event: Event) -> None:
        match event:
            case Connecting():
                self._stage, self._stage_began = "login", self._client.now
            case Connected():
                self._end_stage("login", then="enter_world")
            case CharacterSelected(created=True):
                self._end_stage("create_character", then="enter_world")
            case Arrived() if not self._in_world:
                self._end_stage("enter_world")
                self._in_world = True
                self._measurements.counts.in_world += 1
            case Disconnecting(error):
                self._end_stage(self._stage if isinstance(error, _UNANSWERED) else None)
                self._leave(error)

    def _end_stage(self, name: str | None, then: str | None = None) -> None:
        now = self._client.now
        if name is not None:
            self._measurements.latencies.record(name, now - self._stage_began)
        self._stage, self._stage_began = then, now

    def _leave(self, error: Error | None) -> None:
        """A client that leaves without an error was told to by its behaviour, and is no drop."""
        if not self._in_world:
            return
        counts, self._in_world = self._measurements.counts, False
        counts.in_world -= 1
        if error is not None:
            counts.drops += 1
            counts.dropped += not self._has_dropped
            self._has_dropped = True
            self._note("dropped", error)

    async def _behave(self) -> None:
        while await self._is_back():
            if await self._play():
                return
            await trio.sleep(RESTART_PAUSE)

    async def _is_back(self) -> bool:
        try:
            await self._client.ready()
        except Error:
            return False
        return True

    async def _play(self) -> bool:
        """Runs the behaviour once. Returns False if the game interrupted it."""
        over = True
        try:
            await self._behaviour(self._measurements.timed(self._client))
        except* ConnectionFailed:
            over = False
        except* ActionError as errors:
            over, error = False, cast(ActionError, first_of(errors))
            self._measurements.note_failure("behaviour", error, self._client.account)
        except* Exception as crashes:
            over = True
            self._measurements.counts.crashed += 1
            crash = first_of(crashes)
            self._note(f"behaviour{_origin(crash)}", crash)
        return over

    def _note(self, doing: str, error: BaseException) -> None:
        self._measurements.note(doing, error, self._client.account)


def _origin(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    return f", at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""

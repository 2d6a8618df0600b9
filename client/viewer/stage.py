"""The sessions on show, each with a host of the viewer's attached."""

import contextlib
import itertools
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeAlias

import attrs
import trio

from portalspace.actors.errors import Error
from portalspace.actors.protocol.hosts import Action
from portalspace.api.base_client import BaseClient
from portalspace.api.replay import Replay
from portalspace.api.runtime import Runtime
from portalspace.hosting.background import open_background
from portalspace.runtime import Authority
from portalspace.runtime.search import Playback
from portalspace.viewer.host import Command, ViewerHost
from portalspace.viewer.projector import Projector

Sessions: TypeAlias = BaseClient | Iterable[BaseClient] | Runtime | Replay
Subject: TypeAlias = Sessions | Playback

_ROLL_CALL = 0.25
_PARTING = 1.0


@attrs.frozen(eq=False)
class Seat:
    number: int
    client: BaseClient
    host: ViewerHost

    def command(self, generation: int, action: Action) -> None:
        command = Command(Authority.of(generation=generation), action)
        self.host.dispatcher.tell(self.host.address, command)


class Stage:
    def __init__(self, sessions: Sessions) -> None:
        self.seats: dict[BaseClient, Seat] = {}
        self.projector = Projector(sessions) if isinstance(sessions, Replay) else None
        self._clients = _roll_of(sessions)
        self._numbers = itertools.count(1)

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator["Stage"]:
        try:
            self._call_roll()
            async with open_background() as background:
                background.start(self._follow)
                if self.projector:
                    background.start(self.projector.run)
                yield self
        finally:
            await self._leave()

    def seat(self, number: int) -> Seat | None:
        """That session, or the oldest if it is gone."""
        seats = self.seats.values()
        return next((seat for seat in seats if seat.number == number), next(iter(seats), None))

    async def _follow(self) -> None:
        while True:
            await trio.sleep(_ROLL_CALL)
            self._call_roll()

    def _call_roll(self) -> None:
        """A client that has closed has stopped its hosts itself."""
        seats = {
            client: self.seats.get(client) or self._attach(client) for client in self._clients()
        }
        self.seats = {client: seat for client, seat in seats.items() if seat}

    def _attach(self, client: BaseClient) -> Seat | None:
        try:
            client.attach(host := ViewerHost())
        except Error:  # it is closed
            return None
        return Seat(next(self._numbers), client, host)

    async def _leave(self) -> None:
        # The last tab's keys were released a moment ago, and its host must pass that on first.
        with trio.move_on_after(_PARTING, shield=True):
            for seat in () if self.projector else self.seats.values():
                while seat.host.address.depth:  # noqa: ASYNC110 (it may be on another thread)
                    await trio.sleep(0.01)
        for client, seat in self.seats.items():
            client.detach(seat.host.address)


def _roll_of(sessions: Sessions) -> Callable[[], Iterable[BaseClient]]:
    if isinstance(sessions, Runtime):
        runtime = sessions
        return lambda: runtime.clients
    if isinstance(sessions, Replay):
        sessions = sessions.client
    clients = list(sessions) if isinstance(sessions, Iterable) else [sessions]
    if not all(isinstance(client, BaseClient) for client in clients):
        raise TypeError(f"there is nothing to view in {sessions!r}")
    return lambda: clients

"""The sessions that the viewer shows, kept up to date as clients come and go."""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeAlias

import trio

from portalspace.actors.errors import Error
from portalspace.api.base_client import BaseClient
from portalspace.api.replay import Replay
from portalspace.api.runtime import Runtime
from portalspace.hosting.background import open_background
from portalspace.runtime.search import Playback
from portalspace.viewer.replay_player import ReplayPlayer
from portalspace.viewer.shown_session import ShownSession

Clients: TypeAlias = BaseClient | Iterable[BaseClient] | Runtime
Subject: TypeAlias = Clients | Replay | Playback

_REFRESH_INTERVAL = 0.25
_LEAVING_TIME = 1.0


class Sessions:
    def __init__(self, subject: Clients | Replay) -> None:
        self.player = ReplayPlayer(subject) if isinstance(subject, Replay) else None
        self._clients = _lister_of(() if isinstance(subject, Replay) else subject)
        self._live: dict[BaseClient, ShownSession] = {}

    @property
    def shown(self) -> list[ShownSession]:
        """Oldest first."""
        return [self.player.session] if self.player else list(self._live.values())

    def find(self, key: str | None) -> ShownSession | None:
        """The newest session with that key. Without a key, the oldest of all."""
        if key is None:
            return next(iter(self.shown), None)
        return next((each for each in reversed(self.shown) if each.key == key), None)

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator["Sessions"]:
        try:
            self._refresh()
            async with open_background() as background:
                background.start(self.player.run if self.player else self._follow)
                yield self
        finally:
            await self._leave()

    async def _follow(self) -> None:
        while True:
            await trio.sleep(_REFRESH_INTERVAL)
            self._refresh()

    def _refresh(self) -> None:
        """A client that has closed has stopped its hosts itself."""
        live = {}
        for client in self._clients():
            with contextlib.suppress(Error):  # it is closed
                live[client] = self._live.get(client) or ShownSession.attached_to(client)
        self._live = live

    async def _leave(self) -> None:
        # The last tab's keys were released a moment ago, and its host must pass that on first.
        with trio.move_on_after(_LEAVING_TIME, shield=True):
            for session in self._live.values():
                while session.host.address.depth:  # noqa: ASYNC110 (it may be on another thread)
                    await trio.sleep(0.01)
        for client, session in self._live.items():
            client.detach(session.host.address)
        if self.player:
            self.player.close()


def _lister_of(subject: Clients) -> Callable[[], Iterable[BaseClient]]:
    if isinstance(subject, Runtime):
        return lambda: subject.clients
    clients = list(subject) if isinstance(subject, Iterable) else [subject]
    if not all(isinstance(client, BaseClient) for client in clients):
        raise TypeError(f"there is nothing to view in {subject!r}")
    return lambda: clients

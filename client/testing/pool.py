"""Clients that stay logged in to a real server from one test to the next."""

import contextlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar

import trio

from portalspace.actors.errors import Error
from portalspace.api.client import Client
from portalspace.api.runtime import Runtime
from portalspace.net.passwords import concealed

T = TypeVar("T")

LOGIN_LIMIT = 120.0


class Pool:
    """Its runtime has a thread of its own, so the clients stay alive between tests."""

    def __init__(self, server: str, password: str, prefix: str) -> None:
        self._server, self._password, self._prefix = server, concealed(password), prefix
        self._clients: dict[str, Client] = {}
        self._refusal: Error | None = None
        self._stack = contextlib.ExitStack()
        self._runtime = self._stack.enter_context(Runtime())

    def close(self) -> None:
        """Logs all the clients off together."""
        self._stack.close()

    async def lend(self, names: Sequence[str]) -> list[Client]:
        """Clients in the world, none of which will hear of anything from an earlier test."""
        __tracebackhide__ = True
        if self._refusal is not None:
            raise self._refusal  # each further test would wait as long to learn the same
        self._clients = {n: c for n, c in self._clients.items() if c in self._runtime.clients}
        used = list(self._clients.values())
        # The first round ends what each client had sent, and the second what the others heard.
        for _ in range(2):
            await together(_quieten, used)
        try:
            await together(self._log_in, names)
        except Error as error:
            self._refusal = error
            raise
        return [fresh_handle(self._clients[name]) for name in names]

    async def _log_in(self, name: str) -> None:
        if (client := self._clients.get(name)) is not None:
            with contextlib.suppress(Error):  # an earlier test may have had it thrown out for good
                await client.ready(timeout=LOGIN_LIMIT)
                return
            await client.close()
        character = f"{self._prefix}{name}".capitalize()
        client = self._clients[name] = self._runtime.launch(
            self._server,
            account=f"pytest{character.lower()}",
            password=self._password,
            create=character,
        )
        await client.ready(timeout=LOGIN_LIMIT)


def fresh_handle(client: Client) -> Client:
    """Another handle on the same client, whose waits look back no further than this moment."""
    handle = Client(client._assembly)
    handle._bookmarks.mark(client._outbox.published)
    return handle


async def together(call: Callable[[T], Awaitable[object]], subjects: Iterable[T]) -> None:
    """Raises the first error as it is, and not in a group."""
    __tracebackhide__ = True
    try:
        async with trio.open_nursery() as nursery:
            for subject in subjects:
                nursery.start_soon(call, subject)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None


async def _quieten(client: Client) -> None:
    """The server answers an appraisal only after all that came before it, and nobody else sees."""
    with contextlib.suppress(Error):
        await client.stop()
    with contextlib.suppress(Error):
        await client.appraise(client.player)

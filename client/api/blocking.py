"""The client for plain scripts, threads and the REPL. Each action is the async one, waited for."""

import atexit
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar, Unpack, overload

from portalspace.actors.events.base import Event
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.api.base_client import BaseClient
from portalspace.api.blocking_calls import BlockingCalls, block
from portalspace.api.client import STREAM_LIMIT, Client
from portalspace.api.connecting import Server
from portalspace.api.jobs import block_on
from portalspace.api.runtime import Runtime
from portalspace.api.verbs.finding import Finding
from portalspace.hosting.options import Options, conceal_password

E = TypeVar("E", bound=Event)


class BlockingClient(BaseClient, Finding, BlockingCalls):
    """A `Client` whose calls block. Any number of threads may share it, and Ctrl-C stops an action.

    The thread that turns the runtime, which includes a host's handlers, must not call it.
    """

    def __init__(self, client: Client) -> None:
        super().__init__(client._assembly)
        self._client, self._activities = client, client._activities
        self._owned = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Logs off for good, and stops the runtime if it came with the client."""
        with self._owned:
            block(self._client.close())

    @overload
    def events(self, *, limit: int = ...) -> Iterator[Event]: ...
    @overload
    def events(self, kind: type[E], /, *kinds: type[E], limit: int = ...) -> Iterator[E]: ...
    def events(self, *kinds: type[Event], limit: int = STREAM_LIMIT) -> Iterator[Event]:
        """The events of these types, or all, from this call on."""
        stream = self._client.events(*kinds, limit=limit)

        async def read() -> Event | None:
            return await anext(stream, None)

        return iter(lambda: block(read()), None)

    async def _perform(self, action: Action, timeout: float | None) -> Any:
        return await self._client._perform(action, timeout)

    async def _until(self, condition: Callable[[Snapshot], object], timeout: float | None) -> Any:
        return await self._client._until(condition, timeout)


def connect_blocking(
    server: Server, *, runtime: Runtime | None = None, **options: Unpack[Options]
) -> BlockingClient:
    """As `connect`, and returns in the world. It logs off at `close`, or when Python exits."""
    conceal_password(options)
    with contextlib.ExitStack() as on_failure:
        running = runtime or on_failure.enter_context(Runtime())
        client = BlockingClient(running.launch(server, **options))
        on_failure.callback(lambda: block_on(client._client._close()))
        client.ready()
        client._owned = on_failure.pop_all()
    if runtime is None:
        atexit.register(client.close)
        client._owned.callback(atexit.unregister, client.close)
    return client

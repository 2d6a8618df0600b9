"""The client for plain scripts, threads and the REPL. Each action is the async one, waited for."""

import atexit
import contextlib
import functools
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack, overload

import trio

from portalspace.actors.events.base import Event
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.api.base_client import BaseClient
from portalspace.api.client import STREAM_LIMIT, Client
from portalspace.api.connecting import Server
from portalspace.api.runtime import Runtime
from portalspace.api.verbs.finding import Finding
from portalspace.hosting.options import Options
from portalspace.hosting.waiting import block_on

P = ParamSpec("P")
T = TypeVar("T")
E = TypeVar("E", bound=Event)


def _block(coroutine: Coroutine[Any, Any, T]) -> T:
    if trio.lowlevel.in_trio_run():
        coroutine.close()
        raise RuntimeError("a blocking call would stop this trio run; await the Client instead")
    return block_on(coroutine)


def _blocking(
    method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["BlockingClient", P], T]:
    def call(self: "BlockingClient", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return _block(method(self._client, *arguments, **keywords))

    return functools.update_wrapper(call, method)


class BlockingClient(BaseClient, Finding):
    """A `Client` whose calls block. Any number of threads may share it, and Ctrl-C stops an action.

    The thread that turns the runtime, which includes a host's handlers, must not call it.
    """

    def __init__(self, client: Client) -> None:
        super().__init__(client._assembly)
        self._client = client
        self._owned = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Logs off for good, and stops the runtime if it came with the client."""
        with self._owned:
            _block(self._client.close())

    @overload
    def events(self, *, limit: int = ...) -> Iterator[Event]: ...
    @overload
    def events(self, kind: type[E], /, *kinds: type[E], limit: int = ...) -> Iterator[E]: ...
    def events(self, *kinds: type[Event], limit: int = STREAM_LIMIT) -> Iterator[Event]:
        """The events of these types, or all, from this call on."""
        stream = self._client.events(*kinds, limit=limit)

        async def read() -> Event | None:
            return await anext(stream, None)

        return iter(lambda: _block(read()), None)

    wait_for = _blocking(Client.wait_for)
    wait_until = _blocking(Client.wait_until)
    wait_closed = _blocking(Client.wait_closed)
    sleep = _blocking(Client.sleep)
    ready = _blocking(Client.ready)
    reconnect = _blocking(Client.reconnect)

    move_to = _blocking(Client.move_to)
    turn_to = _blocking(Client.turn_to)
    follow = _blocking(Client.follow)
    jump = _blocking(Client.jump)
    stop = _blocking(Client.stop)
    hold_keys = _blocking(Client.hold_keys)
    set_position = _blocking(Client.set_position)

    say = _blocking(Client.say)
    emote = _blocking(Client.emote)
    tell = _blocking(Client.tell)
    say_on = _blocking(Client.say_on)
    command = _blocking(Client.command)
    create_fellowship = _blocking(Client.create_fellowship)
    recruit = _blocking(Client.recruit)
    quit_fellowship = _blocking(Client.quit_fellowship)
    add_friend = _blocking(Client.add_friend)
    remove_friend = _blocking(Client.remove_friend)

    use = _blocking(Client.use)
    use_on = _blocking(Client.use_on)
    appraise = _blocking(Client.appraise)
    confirm = _blocking(Client.confirm)
    recall = _blocking(Client.recall)
    set_option = _blocking(Client.set_option)

    pick_up = _blocking(Client.pick_up)
    move_item = _blocking(Client.move_item)
    drop = _blocking(Client.drop)
    give = _blocking(Client.give)
    equip = _blocking(Client.equip)
    unequip = _blocking(Client.unequip)
    split = _blocking(Client.split)
    merge = _blocking(Client.merge)
    open = _blocking(Client.open)
    close_container = _blocking(Client.close_container)
    loot = _blocking(Client.loot)

    browse = _blocking(Client.browse)
    buy = _blocking(Client.buy)
    sell = _blocking(Client.sell)
    open_trade = _blocking(Client.open_trade)
    offer = _blocking(Client.offer)
    accept_trade = _blocking(Client.accept_trade)
    close_trade = _blocking(Client.close_trade)

    set_combat_mode = _blocking(Client.set_combat_mode)
    attack = _blocking(Client.attack)
    kill = _blocking(Client.kill)
    cast = _blocking(Client.cast)

    async def _perform(self, action: Action, timeout: float | None) -> Any:
        return await self._client._perform(action, timeout)

    async def _until(self, condition: Callable[[Snapshot], object], timeout: float | None) -> Any:
        return await self._client._until(condition, timeout)


def connect_blocking(
    server: Server, *, runtime: Runtime | None = None, **options: Unpack[Options]
) -> BlockingClient:
    """As `connect`, and returns in the world. It logs off at `close`, or when Python exits."""
    with contextlib.ExitStack() as on_failure:
        running = runtime or on_failure.enter_context(Runtime())
        client = BlockingClient(running.launch(server, **options))
        on_failure.callback(lambda: block_on(client._client.close()))
        client.ready()
        client._owned = on_failure.pop_all()
    if runtime is None:
        atexit.register(client.close)
        client._owned.callback(atexit.unregister, client.close)
    return client

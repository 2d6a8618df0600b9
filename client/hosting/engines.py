"""What runs the actors, reads the sockets and does the slow work."""

import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Iterator

import attrs

from portalspace.classes import frozen
from portalspace.hosting.background import open_background
from portalspace.hosting.links import pollers
from portalspace.hosting.links.link import Network
from portalspace.hosting.links.udp import UdpLink
from portalspace.hosting.thread_pool import ThreadPool
from portalspace.runtime import Dispatcher, ManualDispatcher, TrioDispatcher
from portalspace.runtime.workers import SlicedPool, WorkPool

PUMP_ROUNDS = 8
"""A pump gives up after this many full batches, so that a flood cannot freeze a frame."""

PUMP_WORK = 0.002
"""A pump starts no further slice of slow work after this many seconds of it."""


@frozen
class Engine:
    """With a `pump`, nothing happens between two calls of it."""

    dispatcher: Dispatcher
    network: Network
    pump: Callable[[], None] | None = None
    pool: WorkPool = attrs.Factory(WorkPool)


@contextlib.asynccontextmanager
async def trio_engine(
    *, threads: bool, on_crash: Callable[[Exception], None]
) -> AsyncIterator[Engine]:
    """Trio reads the sockets; it runs the actors too, unless they have `threads` of their own."""
    with contextlib.ExitStack() as stack:
        async with open_background(on_crash) as background:
            dispatcher: Dispatcher
            make_room = None
            if threads:
                from portalspace.runtime import ThreadDispatcher

                dispatcher = stack.enter_context(ThreadDispatcher())
            else:
                dispatcher = TrioDispatcher()
                make_room = dispatcher.make_room
                background.start(dispatcher.run)
            poller: pollers.Poller
            if pollers.SELECTOR_IS_WAITABLE:
                poller = pollers.SelectorPoller()
                background.start(poller.run, make_room)
            else:
                poller = pollers.TaskPoller(background.start)
            stack.callback(poller.close)
            yield Engine(
                dispatcher, functools.partial(UdpLink, poller), pool=ThreadPool(background.start)
            )


@contextlib.contextmanager
def manual_engine() -> Iterator[Engine]:
    dispatcher, pool = ManualDispatcher(), SlicedPool()
    with contextlib.closing(pollers.SelectorPoller()) as poller:

        def pump() -> None:
            poller.drain()
            pool.pump(PUMP_WORK)
            for _ in range(PUMP_ROUNDS):
                if not dispatcher.pump():
                    break

        yield Engine(dispatcher, functools.partial(UdpLink, poller), pump, pool)

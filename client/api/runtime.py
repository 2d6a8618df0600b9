"""The runtime that any number of clients share."""

import contextlib
import threading
import time
from collections.abc import Coroutine
from typing import Any, Literal, Self, TypeVar, Unpack

import attrs

from portalspace.actors.errors import RuntimeFailure
from portalspace.actors.hosts.headless import Close
from portalspace.api.client import Client
from portalspace.api.jobs import Job, block_on
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.assembly import Assembly
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.engines import Engine, manual_engine, trio_engine
from portalspace.hosting.links.link import Recording
from portalspace.hosting.options import (
    Options,
    Plan,
    conceal_password,
    default_dats,
    geometry_of,
    load_dats,
    read_dats_ahead,
    tables_of,
)
from portalspace.hosting.paths import AnyPath
from portalspace.hosting.waiting import in_trio
from portalspace.runtime import Dispatcher
from portalspace.world.geometry import Geometry

T = TypeVar("T")

DispatcherName = Literal["trio", "threads", "manual"]

_CLOSING_FRAME = 0.01


class Runtime:
    """One dispatcher, one socket poller and one copy of the game's data. Leaving logs everyone off.

    `async with` runs it in the caller's trio run; under asyncio, with `own_thread` or with a plain
    `with`, it has a thread of its own. A "manual" one has none, and runs only within `pump`.
    """

    def __init__(
        self,
        dispatcher: DispatcherName | Engine = "trio",
        *,
        dats: AnyPath | None = None,
        geometry: Geometry | None = None,
        own_thread: bool = False,
    ) -> None:
        if not isinstance(dispatcher, Engine) and dispatcher not in ("trio", "threads", "manual"):
            raise ValueError(f"a dispatcher is 'trio', 'threads' or 'manual', not {dispatcher!r}")
        self._kind, self._own_thread = dispatcher, own_thread
        self._dats, self._geometry = load_dats(dats), geometry
        self._engine: Engine | None = None
        self._stack = contextlib.AsyncExitStack()
        self._lock = threading.RLock()
        self._clients: dict[Client, Assembly] = {}
        self._jobs: list[Job[Any]] = []

    @property
    def dispatcher(self) -> Dispatcher:
        return self._running_engine().dispatcher

    @property
    def clients(self) -> list[Client]:
        """Those not yet closed, oldest first."""
        return list(self._clients)

    async def __aenter__(self) -> Self:
        if self._kind in ("trio", "threads") and in_trio() and not self._own_thread:
            self._check_unused()
            self._engine = await self._stack.enter_async_context(self._trio_engine())
            return self
        return self.__enter__()

    async def __aexit__(self, *exception: Any) -> None:
        if self._kind == "manual":
            return self.__exit__()
        try:
            await self._log_off()
        finally:
            self._dismantle()
            await self._stack.__aexit__(*exception)

    def __enter__(self) -> Self:
        self._check_unused()
        if isinstance(self._kind, Engine):
            self._engine = self._kind
        elif self._kind == "manual":
            self._engine = self._stack.enter_context(manual_engine())
        else:
            self._engine = self._stack.enter_context(
                on_own_thread(self._trio_engine(), "portalspace runtime")
            )
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._running_engine().pump is None:
                block_on(self._log_off())
            else:
                self._pump_until_logged_off()
        finally:
            self._dismantle()
            block_on(self._stack.aclose())

    def launch(self, server: str | tuple[str, int], **options: Unpack[Options]) -> Client:
        """Starts logging in and returns at once, save for looking up a name or opening `dats`.

        The options are those of `connect`. The client is yours to `close`.
        """
        conceal_password(options)
        given = ServerAddress.parse(server)
        return self._launch(given.resolve(), Plan(**options), given)

    def pump(self) -> None:
        """Does all that is due in a "manual" runtime, without waiting. Call it once a frame."""
        pump = self._running_engine().pump
        if pump is None:
            raise RuntimeError("only a 'manual' runtime is pumped")
        pump()
        for job in list(self._jobs):
            job.step()
        self._jobs = [job for job in self._jobs if not job.done]

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Job[T]:
        """Starts an action, or a coroutine made of them, which `pump` then carries on."""
        if self._running_engine().pump is None:
            coroutine.close()
            raise RuntimeError("only a 'manual' runtime starts jobs; await or block instead")
        job = Job(coroutine)
        self._jobs.append(job)
        job.step()
        return job

    async def _prepare(self, plan: Plan) -> None:
        """Reads what `_launch` will need, without holding up the clients that are running."""
        if plan.dats or not (self._dats or plan.geometry or self._geometry):
            await read_dats_ahead(plan.dats, self._running_engine().pool)

    def _launch(
        self, server: ServerAddress, plan: Plan, given: ServerAddress | None = None
    ) -> Client:
        geometry = plan.geometry or self._geometry
        dats = load_dats(plan.dats) or self._dats or (None if geometry else default_dats())
        iterations = (dats.portal_iteration, dats.cell_iteration) if dats else ()
        tables = tables_of(dats, geometry)
        login = attrs.evolve(plan.login, iterations=iterations, build=plan.build(tables))
        with self._lock, contextlib.ExitStack() as on_failure:
            engine = self._running_engine()
            recording = Recording(plan.record, engine.dispatcher.now) if plan.record else None
            link = engine.network(server, recording)
            link.named = given if given and not given.is_numeric else None
            on_failure.callback(link.close)
            geometry, journal = geometry or geometry_of(dats), None
            if plan.journal:
                from portalspace.hosting.journal.opening import Journal

                journal = Journal(plan.journal, plan.journal_limit, login, geometry, dats)
            assembly = Assembly(
                engine.dispatcher,
                geometry=geometry,
                tables=tables,
                step=plan.step,
                link=link,
                login=login,
                backoff=plan.backoff,
                hosts=plan.hosts,
                pool=engine.pool,
                journal=journal,
            )
            on_failure.pop_all()
            if recording is not None:
                assembly.files.append(recording.file)
            client = Client(assembly)
            self._clients[client] = assembly
            assembly.on_dismantled.callback(self._clients.pop, client)
        return client

    def _trio_engine(self) -> contextlib.AbstractAsyncContextManager[Engine]:
        return trio_engine(threads=self._kind == "threads", on_crash=self._on_crash)

    def _running_engine(self) -> Engine:
        if self._engine is None:
            raise RuntimeError("a Runtime runs only inside its `with` block")
        return self._engine

    def _check_unused(self) -> None:
        if self._engine is not None:
            raise RuntimeError("this Runtime is already running")

    async def _log_off(self) -> None:
        """All at once, since a server takes seconds over each."""
        clients = dict(self._clients)
        for assembly in clients.values():
            assembly.tell(Close())
        for client in clients:
            await client._close()
        for assembly in clients.values():
            assembly.check_files()

    def _pump_until_logged_off(self) -> None:
        for job in list(self._jobs):
            job.cancel()
        logging_off = self.start(self._log_off())
        while not logging_off.done:
            time.sleep(_CLOSING_FRAME)
            self.pump()
        logging_off.result()

    def _dismantle(self) -> None:
        with self._lock:
            self._engine = None
            for assembly in list(self._clients.values()):
                assembly.dismantle()

    def _on_crash(self, crash: Exception) -> None:
        for assembly in list(self._clients.values()):
            assembly.outbox.end(
                RuntimeFailure(f"the runtime failed: {type(crash).__name__}: {crash}")
            )
            assembly.dismantle()

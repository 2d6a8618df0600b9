"""Whole clients against the sandbox, on virtual time, once for each seed."""

import contextlib
import functools
import inspect
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Unpack

import trio
import trio.testing

from portalspace.api.client import Bot, Client
from portalspace.api.connecting import connect
from portalspace.api.runtime import Runtime
from portalspace.hosting.background import open_background
from portalspace.hosting.engines import Engine
from portalspace.hosting.links.memory import ADDRESS, MemoryLink, SandboxActor
from portalspace.hosting.options import Choices
from portalspace.sandbox import Sandbox, Settings
from portalspace.testing.deviations import Deviations
from portalspace.testing.invariants import PermittedSends
from portalspace.testing.ordering import ShufflingDispatcher, repeatable_tasks
from portalspace.testing.report import History
from portalspace.testing.seeds import Seeds, listed, run_seeds
from portalspace.testing.shrinking import Attempt

Test = Callable[..., Awaitable[object]]

PASSWORD = "practice"
LIMIT = 3600.0


class Simulation:
    """`server` is the sandbox, to script and to inspect.

    Code that calls `connect` itself reaches it with `runtime=` this `runtime`, at `address`.
    """

    address = str(ADDRESS)

    def __init__(self, seed: int, server: Sandbox, runtime: Runtime, history: History) -> None:
        self.seed, self.server, self.runtime = seed, server, runtime
        self.failures = history.failures
        """What actors have raised. Any that are left here at the end fail the test."""
        self._history = history

    @contextlib.asynccontextmanager
    async def connect(
        self, account: str = "alice", password: str = PASSWORD, **choices: Unpack[Choices]
    ) -> AsyncIterator[Client]:
        """As `portalspace.connect`. A new account "alice" has the character "Alice"."""
        async with connect(
            ADDRESS, account=account, password=password, runtime=self.runtime, **choices
        ) as client:
            with self._history.pinning():
                yield client

    def launch(
        self, account: str = "alice", password: str = PASSWORD, **choices: Unpack[Choices]
    ) -> Client:
        """Starts a login without waiting for it. The client is closed when the test ends."""
        return self.runtime.launch(ADDRESS, account=account, password=password, **choices)


def simulated(
    seeds: Seeds = 1, *, limit: float = LIMIT, **settings: Any
) -> Callable[[Test], Callable[..., None]]:
    """Makes `async def test(sim, ...)` a plain test that runs once for each seed.

    `seeds` is a count or the seeds themselves. `settings` are those of the sandbox, such as `loss`
    and `world`. A run that takes more than `limit` seconds of game time fails.
    """
    if callable(seeds):
        raise TypeError("write @simulated(), with parentheses")
    chosen = listed(seeds)

    def decorate(test: Test) -> Callable[..., None]:
        signature = inspect.signature(test)
        if "sim" not in signature.parameters:
            raise TypeError(f"{test.__name__} needs a parameter named sim")

        @functools.wraps(test)
        def run(*arguments: Any, **fixtures: Any) -> None:
            __tracebackhide__ = True
            simulate(
                test.__qualname__,
                lambda sim: test(*arguments, sim=sim, **fixtures),
                chosen,
                limit,
                settings,
            )

        others = [each for each in signature.parameters.values() if each.name != "sim"]
        vars(run)["__signature__"] = signature.replace(parameters=others)
        return run

    return decorate


def run_bot(
    bot: Bot,
    seeds: Seeds = 1,
    *,
    seconds: float | None = None,
    **settings: Any,
) -> None:
    """Runs `async def bot(client)` once for each seed, and raises what it raises.

    It must return within an hour of game time; or with `seconds`, it is stopped after so many.
    """
    __tracebackhide__ = True

    async def play(sim: Simulation) -> None:
        async with sim.connect() as client:
            with trio.move_on_after(float("inf") if seconds is None else seconds):
                await bot(client)

    simulate(
        getattr(bot, "__qualname__", "bot"), play, listed(seeds), LIMIT + (seconds or 0), settings
    )


def simulate(
    name: str, test: Test, seeds: list[int], limit: float, settings: dict[str, Any]
) -> None:
    __tracebackhide__ = True
    run_seeds(name, functools.partial(_attempt, test, limit), seeds, settings)


def _attempt(
    test: Test, limit: float, settings: Settings, deviations: Deviations | None
) -> Attempt:
    __tracebackhide__ = True
    clock, history = trio.testing.MockClock(autojump_threshold=0), History()
    happened = deviations.happened if deviations else ()
    try:
        with repeatable_tasks(settings.seed):
            trio.run(_run, test, settings, limit, history, deviations, clock=clock)
    except BaseException as error:  # pytest's own failures are no Exceptions
        if _is_no_failure(error):
            raise
        return Attempt(error, history, happened)
    return Attempt(None, history, happened)


def _is_no_failure(error: BaseException) -> bool:
    pytest = sys.modules.get("pytest")
    outcomes = (pytest.skip.Exception, pytest.xfail.Exception) if pytest else ()
    return isinstance(error, (KeyboardInterrupt, SystemExit, *outcomes))


async def _run(
    test: Test, settings: Settings, limit: float, history: History, deviations: Deviations | None
) -> None:
    __tracebackhide__ = True
    server, dispatcher = Sandbox(settings), ShufflingDispatcher(settings.seed, deviations)
    if deviations is not None:
        deviations.watch(server)
        deviations.listener = lambda deviation: history.note(deviation, dispatcher.now())
    dispatcher.observers = (history, PermittedSends(dispatcher))
    dispatcher.on_failure = history.failures.append
    network = functools.partial(MemoryLink, SandboxActor.serve(server, dispatcher))
    try:
        async with open_background() as background:
            background.start(dispatcher.run)
            async with Runtime(Engine(dispatcher, network), geometry=server.geometry) as runtime:
                await within(limit, test(Simulation(settings.seed, server, runtime, history)))
    finally:
        # An actor's failure is the cause of whatever the test went on to suffer.
        if history.failures:
            raise history.failures[0].error


async def within(limit: float, test: Awaitable[object], clock: str = " of game time") -> None:
    """The cause of the failure shows where the test was waiting."""
    __tracebackhide__ = True
    with trio.move_on_after(limit) as scope:
        try:
            await test
        except BaseException as error:
            if trio.current_time() < scope.deadline:
                raise
            raise AssertionError(f"still running after {limit:g} s" + clock) from error

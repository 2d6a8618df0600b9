"""What keeping a journal costs a client, on virtual time. The sandbox's own time is left out."""

import functools
import gc
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import trio
import trio.testing

from benchmarks.figure import Figure
from portalspace import Client, Runtime
from portalspace.api.client import Bot
from portalspace.cli.demo import take_tour
from portalspace.hosting.background import open_background
from portalspace.hosting.engines import Engine
from portalspace.hosting.links.memory import ADDRESS, MemoryLink, SandboxActor
from portalspace.runtime import TrioDispatcher
from portalspace.sandbox import Sandbox, Settings


async def tour(bot: Client) -> None:
    await take_tour(bot, [], lambda line: None)


async def idle(bot: Client) -> None:
    await bot.sleep(300)


def figures(quick: bool) -> Iterator[Figure]:
    """Each ratio is the median over pairs of runs, one straight after the other."""
    for bot, doing in (tour, "on the demo's tour"), (idle, "idle in the sandbox's town"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run.journal")
            rounds = [[_run(bot, each) for each in (None, path)] for _ in range(1 if quick else 15)]
            ratio = statistics.median(recorded / plain for (plain, _), (recorded, _) in rounds)
            _, (_, seconds) = rounds[-1]
            per_hour = path.stat().st_size / 2**20 / seconds * 3600
        yield Figure(f"CPU with a journal, {doing}", ratio, "x", at_most=1.1)
        yield Figure("  the journal grows by", per_hour, " MiB/h")


def _run(bot: Bot, journal: Path | None) -> tuple[float, float]:
    """The client's CPU seconds, and the seconds of game time."""
    serving = 0.0

    async def main() -> float:
        dispatcher = TrioDispatcher()
        world: Any = "academy" if bot is tour else "town"
        server = Sandbox(Settings(world=world, harsh=False, log_off_time=0, linger_time=0))
        sandbox = SandboxActor.serve(server, dispatcher)
        actor = dispatcher.actor_at(sandbox)
        actor.on_receive = functools.partial(timed, actor.on_receive)
        engine = Engine(dispatcher, functools.partial(MemoryLink, sandbox))
        nonlocal began
        began = time.process_time()
        async with open_background() as background:
            background.start(dispatcher.run)
            async with Runtime(engine, geometry=server.geometry) as runtime:
                client = runtime.launch(ADDRESS, account="alice", password="x", journal=journal)
                await client.ready()
                await bot(client)
        return trio.current_time()

    def timed(handle: Any, message: object) -> None:
        nonlocal serving
        before = time.process_time()
        handle(message)
        serving += time.process_time() - before

    began = 0.0
    gc.collect()
    seconds = trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
    return time.process_time() - began - serving, seconds

"""Crowds of clients against a sandbox in another process, over loopback UDP."""

import gc
import sys
import time
from collections.abc import Callable

import attrs
import click
import psutil
import trio

from portalspace.api.runtime import Runtime
from portalspace.hosting.background import open_background
from portalspace.sandbox import GEOMETRY
from portalspace.swarm.behaviours import idle
from portalspace.swarm.coordinator import coordinate
from portalspace.swarm.crowd import Crowd
from portalspace.swarm.descriptors import allow_sockets
from portalspace.swarm.report import Report
from portalspace.swarm.report_builder import ReportBuilder
from portalspace.swarm.sandbox_process import open_sandbox_process
from portalspace.swarm.workload import Workload

_PASSWORD = "practice"
_DEADLINE = 300.0
_SETTLING = 75.0
"""A client keeps a minute of events, and lets go of them at its next keep-alive."""


def measure(clients: int, behaviour: str, seconds: float = 20.0) -> Report:
    """What `portalspace swarm --sandbox` reports with its default options."""
    builder = ReportBuilder(
        Workload(server=None, clients=clients, behaviour=behaviour, seconds=seconds), {}
    )
    trio.run(coordinate, builder, _PASSWORD, trio.Event())
    if builder.error:
        raise builder.error
    return builder.report()


@attrs.frozen
class Scaling:
    """Ten times the clients cost so many times the CPU time and the memory."""

    time: float
    memory: float


def scaling(clients: int = 33, behaviour: str = "wander", seconds: float = 20.0) -> Scaling:
    """`clients` should fill whole camps of eleven, so that each sees as much in both runs."""
    few, many = (measure(count, behaviour, seconds) for count in (clients, 10 * clients))

    def growth(per_client: Callable[[Report], float | None]) -> float:
        small, large = per_client(few), per_client(many)
        if not (small and large):
            raise RuntimeError("there was no moment with all the clients in the world")
        return 10 * large / small

    return Scaling(
        growth(lambda report: report.core_percent_per_client),
        growth(lambda report: report.rss_mib_per_client),
    )


@attrs.frozen
class Memory:
    """`blocks` are Python's live allocations, which unlike the resident size can shrink."""

    rss_mib: float
    blocks: int

    @classmethod
    def now(cls) -> "Memory":
        gc.collect()
        return cls(psutil.Process().memory_info().rss / 2**20, sys.getallocatedblocks())


@attrs.frozen
class Restart:
    """`seconds` run from the kill until the last client is back, and include the link timeout."""

    dropped_early: int
    dropped: int
    back: int
    seconds: float
    before: Memory
    after: Memory
    errors: dict[str, int]


def restart(clients: int = 500, loss: float = 0.1, settling: float = _SETTLING) -> Restart:
    """Kills the sandbox and starts another on its ports, which has lost every account."""
    allow_sockets(clients)
    return trio.run(_restart, Workload(server=None, clients=clients, loss=loss), settling)


async def _restart(workload: Workload, settling: float) -> Restart:
    async with Runtime(geometry=GEOMETRY) as runtime, open_background() as background:
        async with open_sandbox_process(loss=workload.loss) as server:
            crowd = Crowd(runtime, server, workload, _PASSWORD, idle)
            counts = crowd.measurements.counts
            background.start(crowd.run)
            await _until(lambda: not crowd.ramping)
            await trio.sleep(settling)
            before, early = Memory.now(), counts.drops
        killed_at = time.monotonic()
        async with open_sandbox_process(port=server.port, loss=workload.loss):
            await _until(lambda: counts.dropped == counts.entered == counts.in_world)
            seconds = time.monotonic() - killed_at
            await trio.sleep(settling)
            after, errors = Memory.now(), dict(crowd.measurements.errors)
            result = Restart(early, counts.dropped, counts.in_world, seconds, before, after, errors)
            await crowd.log_off()
    return result


async def _until(condition: Callable[[], bool]) -> None:
    for _ in range(round(_DEADLINE / 0.25)):
        if condition():
            return
        await trio.sleep(0.25)


def _describe(report: Report) -> str:
    lateness = report.scheduler_lateness_ms
    return (
        f"{report.in_world} of {report.plan.clients} in the world, {report.dropped} dropped; "
        f"{report.rss_mib_per_client} MiB and {report.core_percent_per_client}% of a core each; "
        f"lateness {lateness and lateness.p99} ms at p99"
    )


_ROWS: dict[str, Callable[[], object]] = {
    "idle": lambda: _describe(measure(2000, "idle")),
    "wander": lambda: _describe(measure(300, "wander")),
    "scaling": scaling,
    "restart": restart,
}


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(_ROWS)))
def main(rows: tuple[str, ...]) -> None:
    for row in rows or _ROWS:
        click.echo(f"{row}: {_ROWS[row]()}")


if __name__ == "__main__":
    main()

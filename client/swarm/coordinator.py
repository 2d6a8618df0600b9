"""Runs a swarm: starts its processes, polls them, and ends them."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import attrs
import cattrs
import trio

from portalspace.actors.errors import Error
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.waiting import off_the_loop
from portalspace.swarm.children import ANSWER_TIMEOUT, Child, open_child
from portalspace.swarm.report_builder import ReportBuilder
from portalspace.swarm.sample import Sample
from portalspace.swarm.sandbox_process import open_sandbox_process

TICK = 1.0

_FIRST_TICK = 0.125
"""The first samples come quickly, so that a small swarm's hold begins without delay."""

_SLOWEST_LOG_OFF = 0.2
"""Seconds that even a saturated worker should not need for each client."""


async def coordinate(
    builder: ReportBuilder,
    password: str,
    stop: trio.Event,
    on_tick: Callable[[], object] = lambda: None,
) -> None:
    """Carries out `builder.workload`, or as much as there is time for before `stop` is set.

    What prevents a start is raised. What goes wrong later is left in `builder.error`.
    """
    workload = builder.workload
    async with contextlib.AsyncExitStack() as stack:
        shares = workload.shares()
        workers = [
            await stack.enter_async_context(open_child("portalspace.swarm.worker", f"worker {n}"))
            for n in range(1, len(shares) + 1)
        ]
        if workload.server is None:
            server = await stack.enter_async_context(
                open_sandbox_process(loss=workload.loss, seed=workload.seed)
            )
        else:
            server = await off_the_loop(ServerAddress.parse(workload.server).resolve)
        for worker, share in zip(workers, shares, strict=True):
            await worker.ask({"workload": attrs.asdict(share), "password": password})
        for worker in workers:
            await worker.ask(str(server))
        await _ramp_and_hold(builder, workers, stop, on_tick)
        builder.stage = "log-off"
        on_tick()
        timeout = ANSWER_TIMEOUT + workload.clients * _SLOWEST_LOG_OFF
        builder.finish(await _poll(builder, workers, "stop", timeout))


async def _ramp_and_hold(
    builder: ReportBuilder, workers: list[Child], stop: trio.Event, on_tick: Callable[[], object]
) -> None:
    last, tick = trio.current_time(), _FIRST_TICK
    while not (builder.error or builder.interrupted):
        left = (
            builder.workload.seconds - builder.seconds["hold"] if builder.stage == "hold" else tick
        )
        if left <= 0:
            return
        with trio.move_on_at(last + min(tick, left)):
            await stop.wait()
            builder.interrupted = True
        now = trio.current_time()
        samples = await _poll(builder, workers, "sample", ANSWER_TIMEOUT)
        if builder.error is None:
            builder.add(samples, now - last)
            on_tick()
        last, tick = now, min(2 * tick, TICK)


async def _poll(
    builder: ReportBuilder, workers: list[Child], question: str, timeout: float
) -> Sequence[Sample]:
    """A worker that fails is removed from the list, so that the rest can still log off."""
    answers: list[Any] = []

    async def ask(worker: Child) -> None:
        try:
            answers.append(await worker.ask(question, timeout))
        except Error as error:
            builder.error = builder.error or error
            workers.remove(worker)

    async with trio.open_nursery() as nursery:
        for worker in workers:
            nursery.start_soon(ask, worker)
    return cattrs.structure(answers, list[Sample])

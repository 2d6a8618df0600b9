"""Sampled schedules in numbered batches, here or in other processes, with the same results."""

import functools
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, Self

import attrs

from portalspace.runtime.garbage import rare_collections
from portalspace.runtime.search.run import Run, Searchable, Subject, hosting, subject_of
from portalspace.runtime.search.sampling import SAMPLERS
from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.steering import Memory
from portalspace.runtime.search.tally import Tally, stable_hash
from portalspace.runtime.search.watchdog import watchdog

Resolver = Callable[[str], Searchable]

RUN_OBJECTS = 100_000
"""A run is all garbage once it is over. Collecting during runs costs a quarter of the time."""

STEERED_RUNS = 8
"""So many runs are steered after one that repeated an ordering."""


@attrs.frozen
class Plan:
    """With the numbers of a batch, all that decides its schedules."""

    name: str
    parameters: Mapping[str, Any]
    strategy: str
    seed: int
    length: int
    deadline: float = math.inf

    def play(self, subject: Subject, number: int, memory: Memory | None = None) -> Run:
        sampler = SAMPLERS[self.strategy](stable_hash(("order", self.seed, number)), self.length)
        seed = stable_hash(("scenario", self.seed, number))
        return memory.play(subject, seed, sampler) if memory else Run(subject, seed).play(sampler)


@attrs.define
class Batch:
    tally: Tally = attrs.Factory(Tally)
    failed: Schedule | None = None
    """The schedule that broke an invariant, which was the batch's last."""
    cpu_seconds_elsewhere: float = 0.0


def sample(
    subject: Subject, plan: Plan, numbers: range, progress: Callable[[int], object] | None = None
) -> Batch:
    batch, memory, steer_until = Batch(), Memory(plan.seed + numbers.start), -1
    for number in numbers:
        run = plan.play(subject, number, memory if number <= steer_until else None)
        distinct = len(batch.tally.orderings)
        batch.tally.count(run)
        memory.remember(run)
        if len(batch.tally.orderings) == distinct:
            steer_until = number + STEERED_RUNS
        if progress is not None:
            progress(number + 1)
        if run.violation is not None:
            batch.failed = Schedule(plan.name, run.seed, tuple(run.entries))
        if batch.failed is not None or time.monotonic() >= plan.deadline:
            break
    return batch


class Workers:
    """Processes that sample. Each starts afresh, and finds scenarios by name with `resolve`."""

    def __init__(self, count: int, resolve: Resolver) -> None:
        self._ahead = 2 * count
        self._resolve = resolve
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _obey_parent)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def sample(self, plan: Plan, spans: Iterable[range]) -> Iterator[Batch]:
        """Yields in order, so that the first failure is the same however many workers there are."""
        running: deque[Future[Batch]] = deque()
        for numbers in spans:
            running.append(self._pool.submit(_sample_by_name, self._resolve, plan, numbers))
            if len(running) >= self._ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _obey_parent() -> None:
    """Only the parent prints or reports an interrupt. If it is killed, it leaves no one behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@functools.cache
def _resolve_once(resolve: Resolver, name: str) -> Searchable:
    return resolve(name)


@rare_collections(RUN_OBJECTS)
def _sample_by_name(resolve: Resolver, plan: Plan, numbers: range) -> Batch:
    began = time.process_time()
    subject = subject_of(_resolve_once(resolve, plan.name), plan.parameters)
    with watchdog(plan.deadline), hosting(subject):
        batch = sample(subject, plan, numbers)
    batch.cpu_seconds_elsewhere = time.process_time() - began
    return batch

"""Sampled schedules in numbered batches, here or in other processes, with the same results."""

import functools
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Self

import attrs

from portalspace.runtime.garbage import rare_collections
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.sampling import SAMPLERS
from portalspace.runtime.search.scenario import Scenario
from portalspace.runtime.search.tally import Tally, stable_hash

Resolver = Callable[[str], type[Scenario]]

RUN_OBJECTS = 100_000
"""A run is all garbage once it is over. Collecting during runs costs a quarter of the time."""


@attrs.frozen
class Plan:
    """With a number, all that decides a sampled schedule."""

    name: str
    strategy: str
    seed: int
    length: int

    def play(self, scenario: type[Scenario], number: int) -> Run:
        sampler = SAMPLERS[self.strategy](stable_hash(("order", self.seed, number)), self.length)
        return Run(scenario, stable_hash(("scenario", self.seed, number))).play(sampler)


@attrs.define
class Batch:
    tally: Tally = attrs.Factory(Tally)
    failed: int | None = None
    """The number of the schedule that broke an invariant, which was the batch's last."""
    cpu_seconds_elsewhere: float = 0.0


def sample(scenario: type[Scenario], plan: Plan, numbers: range) -> Batch:
    batch = Batch()
    for number in numbers:
        run = plan.play(scenario, number)
        batch.tally.count(run)
        if run.violation is not None:
            batch.failed = number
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
    """An interrupt is the parent's to report, and a parent that is killed leaves no one behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@functools.cache
def _resolve_once(resolve: Resolver, name: str) -> type[Scenario]:
    return resolve(name)


@rare_collections(RUN_OBJECTS)
def _sample_by_name(resolve: Resolver, plan: Plan, numbers: range) -> Batch:
    began = time.process_time()
    batch = sample(_resolve_once(resolve, plan.name), plan, numbers)
    batch.cpu_seconds_elsewhere = time.process_time() - began
    return batch

"""The same plain pykka programs under our search and under interleave-test.

interleave-test needs Python 3.12. It switches threads at every line outside pykka, and ours at
every send and wait. Speed is measured on the correct programs, since a search stops at a failure.
"""

import functools
import importlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import attrs
import pykka

from portalspace.runtime.search import explore

SCHEDULES = 300


class Counter(pykka.ThreadingActor):
    value = 0

    def add(self) -> None:
        self.value += 1


class Adder(pykka.ThreadingActor):
    def add_to(self, counter: Any, buggy: bool) -> None:
        if buggy:
            counter.value = counter.value.get() + 1
        else:
            counter.add().get()


def lost_update(buggy: bool) -> None:
    counter = Counter.start().proxy()
    pykka.get_all([Adder.start().proxy().add_to(counter, buggy) for _ in range(2)])
    assert counter.value.get() == 2


class Log(pykka.ThreadingActor):
    lines: tuple[str, ...] = ()

    def on_receive(self, line: str | None) -> tuple[str, ...]:
        self.lines += (line,) if line else ()
        return self.lines


class Relay(pykka.ThreadingActor):
    def on_receive(self, message: tuple[Any, str]) -> None:
        message[0].tell(message[1])


def overtaking(buggy: bool) -> None:
    log, relay = Log.start(), Relay.start()
    if not buggy:
        log.tell("open")
    relayed = relay.ask((log, "write"), block=False)
    if buggy:
        log.tell("open")
    relayed.get()
    assert log.ask(None) == ("open", "write")


class Peer(pykka.ThreadingActor):
    def on_receive(self, message: tuple[Any, bool] | None) -> None:
        if message is not None:
            other, waits = message
            other.ask(None, block=waits)


def mutual_ask(buggy: bool) -> None:
    first, second = Peer.start(), Peer.start()
    pairs = (first, (second, True)), (second, (first, buggy))
    pykka.get_all([peer.ask(message, block=False) for peer, message in pairs])


def early_stop(buggy: bool) -> None:
    log, relay = Log.start(), Relay.start()
    relayed = relay.ask((log, "write"), block=False)
    if not buggy:
        relayed.get()
    log.stop()
    relayed.get()


PROGRAMS = (lost_update, overtaking, mutual_ask, early_stop)


@attrs.frozen
class Row:
    program: str
    verdicts_agree: bool
    """Both searches pass the correct program, and both fail the buggy one."""
    ours: float
    theirs: float
    """Schedules per CPU second."""


def _and_stop(program: Callable[[bool], None], buggy: bool) -> None:
    program(buggy)
    pykka.ActorRegistry.stop_all()


def _ours(model: Callable[[], None], schedules: int) -> bool:
    return bool(explore(model, schedules=schedules, shrink=False))


def _theirs(model: Callable[[], None], schedules: int) -> bool:
    result = importlib.import_module("interleave_test").explore(
        model,
        iterations=schedules,
        seed=0,
        strategy="pct",
        granularity="line",
        exclude=[str(Path(pykka.__file__).parent)],
        raise_on_failure=False,
    )
    for abandoned in pykka.ActorRegistry.get_all():
        pykka.ActorRegistry.unregister(abandoned)
    return result.failure is None


def measure(schedules: int = SCHEDULES, rounds: int = 3) -> Iterator[Row]:
    """The best of several interleaved rounds, since a busy machine only ever slows one down."""
    for program in PROGRAMS:
        correct, buggy = (functools.partial(_and_stop, program, each) for each in (False, True))
        best = dict.fromkeys((_ours, _theirs), 0.0)
        agree = not any(passes(buggy, SCHEDULES) for passes in best)
        for passes in [*best] * rounds:
            began = time.process_time()
            agree &= passes(correct, schedules)
            best[passes] = max(best[passes], schedules / (time.process_time() - began))
        yield Row(program.__name__.replace("_", " "), agree, *best.values())

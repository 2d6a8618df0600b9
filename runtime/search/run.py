"""One run of a scenario: what may happen next, making it happen, and the checks in between."""

import math
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from portalspace.runtime.address import Failed
from portalspace.runtime.search.scenario import Fault, Scenario, ScenarioError, Violation
from portalspace.runtime.simulated import Channel, Key, Seat, SimulatedDispatcher
from portalspace.runtime.trace import type_name

Entry = tuple[str, str, str, str]
"""A step as a schedule holds it: kind, sender, receiver and the message's type."""

GOES_QUIET = "the actors go quiet"


class Pause:
    """The only move besides faults when all is quiet: `WAIT` for the next timer, or `END`."""

    KINDS = ("wait", "end")
    message = None
    cause = -1
    age = (math.inf, 0)

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.key: Key = (kind, "", "")


WAIT, END = map(Pause, Pause.KINDS)

Ready = Channel | Seat | Pause
Move = Ready | Fault


class Strategy(Protocol):
    def choose(self, run: "Run", ready: Sequence[Ready], faults: Sequence[Fault]) -> Move | None:
        """One of `ready`, which is never empty, or of `faults`. `None` abandons the run."""


class Run:
    """Builds the scenario, and is `over` after `END` or a violation."""

    def __init__(self, scenario: type[Scenario], seed: int = 0) -> None:
        self.seed = seed
        self._slack = scenario.slack
        self.entries: list[Entry] = []
        self.violation: Violation | None = None
        self.over = False
        self.dispatcher = dispatcher = SimulatedDispatcher()
        self._failures: list[Failed] = []
        dispatcher.on_failure = self._failures.append
        try:
            self.scenario = scenario(dispatcher, seed)
            self.scenario.build()
            self._check()
        except Exception as error:
            self._stop(error)
        self._horizon = dispatcher.now() + scenario.horizon
        self._open_window(dispatcher.now())
        self._waiting_faults = [] if self.over else self._unlocked_faults()

    def moves(self) -> tuple[Sequence[Ready], Sequence[Fault]]:
        """What the actors may do next, and the faults that may land instead."""
        if choices := self.dispatcher.choices():
            return choices, self._waiting_faults
        due = self.dispatcher.next_due()
        return (END if due is None or due > self._horizon else WAIT,), self._waiting_faults

    def take(self, move: Move) -> None:
        """Makes one of the latest `moves`, and checks the invariants."""
        try:
            self._step(move)
            if move is END:
                self.over = True
                self._settle()
                self.scenario.check_end()
        except Exception as error:
            self._stop(error)

    def play(self, strategy: Strategy) -> "Run":
        while not self.over and (move := strategy.choose(self, *self.moves())) is not None:
            self.take(move)
        return self

    def fingerprint(self) -> object:
        try:
            return self.scenario.fingerprint()
        except Exception as error:
            raise _scenario_error(error) from error

    def _step(self, move: Move) -> None:
        if len(self.entries) >= self.scenario.step_limit:
            hint = " (a periodic timer needs a horizon)" if self._horizon == math.inf else ""
            raise Violation(GOES_QUIET, f"still busy after {len(self.entries):,} steps{hint}")
        self.entries.append(entry_of(move))
        self.scenario.touched.clear()
        self.scenario.passed_by = False
        self._perform(move)
        self._check()

    def _perform(self, move: Move) -> None:
        if isinstance(move, Fault):
            move.turn = self.dispatcher.turns + 1
            self.dispatcher.intervene(move.key[1], move.action, move.on)
            self._waiting_faults = self._unlocked_faults()
        elif not isinstance(move, Pause):
            self.dispatcher.perform(move)
        elif move is WAIT and (due := self.dispatcher.next_due()) is not None:
            self._open_window(due)

    def _settle(self) -> None:
        """Goes by name, since age would tell apart runs that the reduction takes to be the same."""
        dispatcher = self.dispatcher
        end = self._horizon + self.scenario.settle
        while (due := dispatcher.next_due()) is not None and due <= end:
            self._step(WAIT)
            while choices := dispatcher.choices():
                self._step(min(choices, key=lambda choice: choice.key))
        if end < math.inf:
            dispatcher.move_to(end)

    def _open_window(self, time: float) -> None:
        room = self._horizon - max(time, self.dispatcher.now())
        self.dispatcher.move_to(time, max(0.0, min(self._slack, room)))

    def _unlocked_faults(self) -> list[Fault]:
        return [
            fault
            for fault in self.scenario.faults.values()
            if not fault.landed and (fault.after is None or fault.after.landed)
        ]

    def _check(self) -> None:
        while self._failures:
            failure = self._failures.pop(0)
            if isinstance(failure.error, Violation):
                raise failure.error
            if not self.scenario.expects(failure):
                raise Violation(
                    f"{failure.actor.name} does not raise {type(failure.error).__name__}",
                    f"handling {type_name(failure.message)}, {_describe(failure.error)}",
                ) from failure.error
        self.scenario.check()

    def _stop(self, error: Exception) -> None:
        self.over = True
        if isinstance(error, Violation):
            self.violation = error
        elif isinstance(error, AssertionError):
            self.violation = Violation(_origin(error).line or "an assertion holds", str(error))
        else:
            raise _scenario_error(error) from error


def entry_of(move: Move) -> Entry:
    message = move.message
    return (*move.key, "" if message is None else type_name(message))


def _origin(error: Exception) -> traceback.FrameSummary:
    return traceback.extract_tb(error.__traceback__, limit=-1)[0]


def _describe(error: Exception) -> str:
    if error.__traceback__ is None:
        return repr(error)
    origin = _origin(error)
    return f"{error!r} at {Path(origin.filename).name}:{origin.lineno}"


def _scenario_error(error: Exception) -> ScenarioError:
    return ScenarioError(f"the scenario's own code raised {_describe(error)}")

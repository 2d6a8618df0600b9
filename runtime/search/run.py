"""One run: what may happen next, making it happen, and the verdict."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from portalspace.runtime.search.moves import END, Entry, Move, entry_of, in_words
from portalspace.runtime.search.programs.patches import patched
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.programs.system import ProgramSystem
from portalspace.runtime.search.scenario import Scenario
from portalspace.runtime.search.scenario_system import ScenarioSystem
from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.step import Step
from portalspace.runtime.search.system import System
from portalspace.runtime.search.violations import ScenarioError, Violation, as_violation, describe
from portalspace.runtime.simulated import SimulatedDispatcher

Subject = type[Scenario] | Program
Searchable = Subject | Callable[..., object]
"""A scenario's class, or a function that starts pykka actors."""

GOES_QUIET = "the actors go quiet"


class _Pulse:
    """Counts the runs and steps of this process, so that a watchdog can see them stop."""

    beats = 0


pulse = _Pulse()


def subject_of(searchable: object, parameters: Mapping[str, Any] | None = None) -> Subject:
    subject: Subject
    if isinstance(searchable, Program) or (
        isinstance(searchable, type) and issubclass(searchable, Scenario)
    ):
        subject = searchable
    elif callable(searchable) and not isinstance(searchable, type):
        subject = Program(searchable)
    else:
        raise TypeError(f"{searchable!r:.80} is neither a subclass of Scenario nor a function")
    subject = subject.using(**parameters) if parameters else subject
    for name, least in (("delays", 0), ("schedules", 1), ("step_limit", 1)):
        value = getattr(subject, name)
        if not (isinstance(value, int | float) and value >= least):
            raise TypeError(f"{name} must be a number, {least} or more, not {value!r:.80}")
    return subject


def name_of(subject: Subject) -> str:
    return subject.name if isinstance(subject, Program) else subject.__name__


def hosting(subject: Subject) -> contextlib.AbstractContextManager[object]:
    """Held around many steps of a program, it spares each of them the patching of pykka."""
    return patched(subject) if isinstance(subject, Program) else contextlib.nullcontext()


class Strategy(Protocol):
    def choose(self, run: "Run", ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        """One of `ready`, which is never empty, or of `faults`. `None` abandons the run."""


class Run:
    """Builds the scenario, and is `over` after `END` or a violation."""

    def __init__(self, scenario: Searchable, seed: int = 0, *, narrated: bool = False) -> None:
        self.subject = subject = subject_of(scenario)
        self.seed = seed
        self.entries: list[Entry] = []
        self.steps: list[Step] = []
        """What happened at each entry, if the run is narrated."""
        self.violation: Violation | None = None
        self.over = False
        self.system: System = (
            ProgramSystem(subject, seed)
            if isinstance(subject, Program)
            else ScenarioSystem(subject, seed)
        )
        self._narrated = narrated
        pulse.beats += 1
        try:
            self.system.begin()
        except BaseException as error:
            self._stop(error)

    @property
    def scenario(self) -> Any:
        return self._scenario_system().scenario

    @property
    def dispatcher(self) -> SimulatedDispatcher:
        return self._scenario_system().dispatcher

    @property
    def schedule(self) -> Schedule:
        """The moves so far, to save or to `replay`."""
        subject = self.subject
        return Schedule(name_of(subject), self.seed, tuple(self.entries), subject.parameters)

    def moves(self) -> tuple[Sequence[Move], Sequence[Move]]:
        """What the actors may do next, and the faults that may land instead."""
        return self.system.moves()

    def take(self, move: Move) -> None:
        """Makes one of the latest `moves`, and checks the invariants."""
        try:
            self._step(move)
            if move is END:
                for last in self.system.settle():
                    self._step(last)
                self.system.check_end()
                self.over = True
                self.system.close()
        except BaseException as error:
            self._stop(error)

    def play(self, strategy: Strategy) -> "Run":
        moves, choose = self.system.moves, strategy.choose
        with hosting(self.subject):
            try:
                while not self.over and (move := choose(self, *moves())) is not None:
                    self.take(move)
            finally:
                self.system.close()
        return self

    def fingerprint(self) -> object:
        try:
            return self.system.fingerprint()
        except Exception as error:
            raise _scenario_error(error) from error

    def __repr__(self) -> str:
        moves = "".join(f"\n  {n}. {in_words(each)}" for n, each in enumerate(self.entries, 1))
        verdict = f"\n  broken: {self.violation}" if self.violation else ""
        return f"<Run of {name_of(self.subject)}, seed {self.seed}{moves}{verdict}>"

    def _scenario_system(self) -> ScenarioSystem:
        if not isinstance(self.system, ScenarioSystem):
            raise AttributeError("a run of a plain pykka program has no scenario or dispatcher")
        return self.system

    def _step(self, move: Move) -> None:
        if len(self.entries) >= self.subject.step_limit:
            endless = getattr(self.subject, "horizon", 0) == float("inf")
            hint = " (a periodic timer needs a horizon)" if endless else ""
            raise Violation(GOES_QUIET, f"still busy after {len(self.entries):,} steps{hint}")
        pulse.beats += 1
        self.entries.append(entry_of(move))
        if self._narrated:
            self.system.narrate(move, self.steps)
        else:
            self.system.perform(move)

    def _stop(self, error: BaseException) -> None:
        self.over = True
        self.system.close()
        self.violation = as_violation(error)
        if self.violation is None:
            if isinstance(error, ScenarioError) or not isinstance(error, Exception | SystemExit):
                raise error
            raise _scenario_error(error) from error


def _scenario_error(error: BaseException) -> ScenarioError:
    return ScenarioError(f"the scenario's own code raised {describe(error)}")

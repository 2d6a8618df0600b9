"""The search: runs schedules until one breaks an invariant or the budget is spent."""

import math
import random
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs
import pykka

from portalspace.runtime.garbage import rare_collections
from portalspace.runtime.search.batches import RUN_OBJECTS, Plan, Workers, sample
from portalspace.runtime.search.exhaustive import Exhaustive
from portalspace.runtime.search.moves import END
from portalspace.runtime.search.playback import Playback, Replay, replay
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.run import Run, Searchable, Subject, hosting, name_of, subject_of
from portalspace.runtime.search.sampling import SAMPLERS
from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.shrink import shrunk
from portalspace.runtime.search.tally import Tally, outcome_of
from portalspace.runtime.search.violations import ScenarioError
from portalspace.runtime.search.watchdog import watchdog

STRATEGIES = (*SAMPLERS, "exhaustive")

EXHAUSTIVE_ALLOWANCE = 20
"""Unless told, an exhaustive search gives up at this many times a scenario's `schedules`."""

FIRST_BATCH_TURNS = 15_000
LARGEST_BATCH_TURNS = 500_000
"""Batches grow, since steering remembers only its own. Small ones keep all workers busy."""


@attrs.frozen
class Report:
    """It is true if no invariant broke, so a test can `assert explore(...)`."""

    name: str
    schedules: int
    distinct: int
    """Schedules that differ in what some actor saw, or in what order."""
    outcomes: int
    """Different fingerprints."""
    complete: bool
    """Whether every ordering within the `bounds` was covered. Only `exhaustive` can say so."""
    digest: str
    cpu_seconds: float
    failure: Playback | None = attrs.field(repr=lambda found: repr(found and found.violation))
    """The first violation, shrunk. The search ends with it."""
    bounds: tuple[str, ...] = ()
    """What kept the search from trying more: its budget, and the limits that a run met."""
    orderings: frozenset[int] = attrs.field(default=frozenset(), repr=False)
    """The hashes that `distinct` counts, so that several searches can be added up."""

    def __bool__(self) -> bool:
        return self.failure is None

    def __str__(self) -> str:
        if self.failure is not None:
            return str(self.failure)
        tried = f"{self.distinct:,} distinct ordering{'s' * (self.distinct != 1)}"
        extent = "any ordering" if self.complete else tried
        bounds = f", bounded by {'; '.join(self.bounds)}" if self.bounds else ""
        return f"{self.name}: no invariant broke in {extent}{bounds}"


@rare_collections(RUN_OBJECTS)
def explore(
    scenario: Searchable,
    strategy: str = "pct",
    *,
    schedules: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
    shrink: bool = True,
    name: str | None = None,
    progress: Callable[[int], object] = lambda schedules: None,
    workers: Workers | None = None,
) -> Report:
    """Searches a `Scenario`, or a function that starts pykka actors and asserts.

    It stops at `schedules` or `seconds`; given neither, at the scenario's own `schedules`.
    `progress` hears how many have run. `workers` share the sampling strategies' schedules.
    """
    if strategy not in STRATEGIES:
        raise ValueError(f"no strategy is named {strategy}; there are {', '.join(STRATEGIES)}")
    if schedules is not None and schedules < 1:
        raise ValueError("a search needs at least one schedule")
    began, subject = time.process_time(), subject_of(scenario, parameters)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    limit = schedule_limit(subject, strategy, schedules, seconds)
    search = _Search(subject, name or name_of(subject), seed, limit, deadline, progress)
    failure = None
    with watchdog(deadline), hosting(subject):
        if (failed := search.run(strategy, workers)) is not None:
            entries = shrunk(failed) if shrink else tuple(failed.entries)
            schedule = Schedule(search.name, failed.seed, entries, subject.parameters)
            failure = replay(subject, schedule, explain=shrink)
    tally = search.tally
    bounds = sorted(tally.bounds)
    if failure is None:
        bounds += [f"no message for {name!r}" for name in sorted(tally.unused - tally.landed)]
    if failure is None and not search.complete and not search.endless:
        at_limit = limit is not None and tally.schedules >= limit
        bounds.insert(0, f"{limit:,} schedules" if at_limit else f"{seconds:.3g} s of searching")
    return Report(
        search.name,
        tally.schedules,
        len(tally.orderings),
        len(tally.outcomes),
        search.complete and failure is None,
        f"{tally.digest % 2**48:012x}",
        time.process_time() - began + search.cpu_seconds_elsewhere,
        failure,
        tuple(bounds),
        frozenset(tally.orderings),
    )


def schedule_limit(
    subject: Subject, strategy: str, schedules: int | None, seconds: float | None
) -> int | None:
    if schedules is not None or seconds is not None:
        return schedules
    return subject.schedules * (1 if strategy in SAMPLERS else EXHAUSTIVE_ALLOWANCE)


@attrs.define
class _Search:
    subject: Subject
    name: str
    seed: int
    limit: int | None
    deadline: float
    progress: Callable[[int], object]
    tally: Tally = attrs.Factory(Tally)
    complete: bool = False
    endless: bool = False
    cpu_seconds_elsewhere: float = 0.0

    def run(self, strategy: str, workers: Workers | None) -> Run | None:
        """Gives the first run that broke an invariant."""
        pilots = self._pilots()
        found = self._sample(strategy, pilots, workers) if strategy in SAMPLERS else self._exhaust()
        failed = found or next((pilot for pilot in pilots if pilot.violation), None)
        # State that outlives a run can break every run but the first, and always in the same way.
        if failed and not pilots[0].violation and self._faultless(-1).violation:
            raise _unrepeatable("in whether they broke an invariant")
        if failed is None and (vacant := sorted(self.tally.vacant - self.tally.occupied)):
            raise ScenarioError(
                f"mail was sent to the address {vacant[0].partition('#')[0]}, which never got an "
                "actor: pass that very Address to `spawn`"
            )
        return failed

    def _exhaust(self) -> Run | None:
        strategy = Exhaustive()
        while True:
            run = Run(self.subject, self.seed).play(strategy)
            self.tally.count(run)
            if run.violation is not None:
                return run
            if self.tally.schedules == 1 and _drew_at_random(run):
                self.tally.bounds.add(f"the random draws of seed {self.seed}")
            if strategy.endless:
                self.endless = True
                self.tally.bounds.add("a loop that polls, which has no end of orderings")
                return None
            self.complete = not strategy.backtrack()
            self.progress(self.tally.schedules)
            if self.complete or self._is_spent():
                return None

    def _sample(self, strategy: str, pilots: list[Run], workers: Workers | None) -> Run | None:
        parameters = dict(self.subject.parameters)
        plan = Plan(self.name, parameters, strategy, self.seed, _length_of(pilots), self.deadline)
        spans = self._spans(max(pilot.system.turns for pilot in pilots) + 10)
        here = (sample(self.subject, plan, span, self.progress) for span in spans)
        for batch in here if workers is None else workers.sample(plan, spans):
            self.tally.add(batch.tally)
            self.cpu_seconds_elsewhere += batch.cpu_seconds_elsewhere
            if workers is not None:
                self.progress(self.tally.schedules)
            if batch.failed is not None:
                run = Run(self.subject, batch.failed.seed).play(Replay(batch.failed.entries))
                if run.violation is None:
                    raise _unrepeatable("in whether they broke an invariant")
                return run
            if self._is_spent():
                break
        return None

    def _spans(self, turns_in_a_run: int) -> Iterator[range]:
        start, end = 0, 2**62 if self.limit is None else self.limit
        while start < end:
            size = max(FIRST_BATCH_TURNS // turns_in_a_run, start // 2, 1)
            size = min(size, max(1, LARGEST_BATCH_TURNS // turns_in_a_run), end - start)
            yield range(start, start + size)
            start += size

    def _pilots(self) -> list[Run]:
        """Runs that show how long a schedule is: first with no fault to cut it short, then with.

        One is made twice, to see that it repeats.
        """
        registered = set(pykka.ActorRegistry.get_all())
        faultless = [self._faultless(number) for number in (-1, -2)]
        if strays := set(pykka.ActorRegistry.get_all()) - registered:
            for ref in strays:
                ref.stop(block=False)
            raise ScenarioError(
                f"{strays.pop().actor_class.__name__} was started on a real thread. To search "
                "plain pykka actors, give `explore` a function that starts them"
            )
        plan = Plan(self.name, {}, "random", self.seed, _length_of(faultless))
        first, second = (plan.play(self.subject, -3) for _ in range(2))
        if first.entries != second.entries:
            pairs = zip([*first.entries, None], [*second.entries, None], strict=False)
            step = next(number for number, (a, b) in enumerate(pairs, 1) if a != b)
            raise _unrepeatable(f"at step {step}")
        if not (first.violation or second.violation) and outcome_of(first) != outcome_of(second):
            raise _unrepeatable("in their fingerprints")
        return [*faultless, first]

    def _faultless(self, number: int) -> Run:
        return Plan(self.name, {}, "random", self.seed, length=0).play(self.subject, number)

    def _is_spent(self) -> bool:
        at_limit = self.limit is not None and self.tally.schedules >= self.limit
        return at_limit or time.monotonic() >= self.deadline


def _length_of(runs: list[Run]) -> int:
    kinds = ([entry[0] for entry in run.entries] for run in runs)
    return max([*each, END.kind].index(END.kind) for each in kinds) + 1


def _drew_at_random(run: Run) -> bool:
    drawn_from = random if isinstance(run.subject, Program) else run.scenario.random
    return bool(drawn_from.getstate() != random.Random(run.seed).getstate())


def _unrepeatable(how: str) -> ScenarioError:
    return ScenarioError(
        f"two runs with the same choices differed {how}: look for a wall clock, an unseeded "
        "random number, a set's order, or state that outlives a run"
    )

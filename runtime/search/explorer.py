"""The search: runs schedules until one breaks an invariant or the budget is spent."""

import math
import time
from collections.abc import Callable

import attrs

from portalspace.runtime.garbage import rare_collections
from portalspace.runtime.search.batches import RUN_OBJECTS, Plan, Workers, sample
from portalspace.runtime.search.exhaustive import Exhaustive
from portalspace.runtime.search.playback import Playback, replay
from portalspace.runtime.search.run import END, Run
from portalspace.runtime.search.sampling import SAMPLERS
from portalspace.runtime.search.scenario import Scenario, ScenarioError
from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.shrink import shrink
from portalspace.runtime.search.tally import Tally, outcome_of

STRATEGIES = (*SAMPLERS, "exhaustive")

EXHAUSTIVE_ALLOWANCE = 20
"""Unless told, an exhaustive search gives up at this many times a scenario's `schedules`."""

BATCH_TURNS = 5_000


@attrs.frozen
class Report:
    name: str
    schedules: int
    distinct: int
    """Schedules that differ in what some actor saw, or in what order."""
    outcomes: int
    """Different fingerprints."""
    complete: bool
    """Whether every ordering was covered. Only an exhaustive search can say so."""
    digest: str
    cpu_seconds: float
    failure: Playback | None
    """The first violation, shrunk. The search ends with it."""


@rare_collections(RUN_OBJECTS)
def explore(
    scenario: type[Scenario],
    strategy: str = "pct",
    *,
    schedules: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    name: str | None = None,
    progress: Callable[[int], object] = lambda schedules: None,
    workers: Workers | None = None,
) -> Report:
    """Stops at `schedules` or `seconds`; given neither, at the scenario's own `schedules`.

    `progress` hears how many have run. `workers` share the sampling strategies' schedules.
    """
    if strategy not in STRATEGIES:
        raise ValueError(f"no strategy is named {strategy}; there are {', '.join(STRATEGIES)}")
    began = time.process_time()
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    limit = schedule_limit(scenario, strategy, schedules, seconds)
    search = _Search(scenario, name or scenario.__name__, seed, limit, deadline, progress)
    pilots = search.pilots()
    found = search.sample(strategy, pilots, workers) if strategy in SAMPLERS else search.exhaust()
    failed = found or next((pilot for pilot in pilots if pilot.violation), None)
    failure = None
    if failed is not None:
        failure = replay(scenario, Schedule(search.name, failed.seed, shrink(scenario, failed)))
    tally = search.tally
    return Report(
        search.name,
        tally.schedules,
        len(tally.orderings),
        len(tally.outcomes),
        search.complete and failure is None,
        f"{tally.digest % 2**48:012x}",
        time.process_time() - began + search.cpu_seconds_elsewhere,
        failure,
    )


def schedule_limit(
    scenario: type[Scenario], strategy: str, schedules: int | None, seconds: float | None
) -> int | None:
    if schedules is not None or seconds is not None:
        return schedules
    return scenario.schedules * (1 if strategy in SAMPLERS else EXHAUSTIVE_ALLOWANCE)


@attrs.define
class _Search:
    scenario: type[Scenario]
    name: str
    seed: int
    limit: int | None
    deadline: float
    progress: Callable[[int], object]
    tally: Tally = attrs.Factory(Tally)
    complete: bool = False
    cpu_seconds_elsewhere: float = 0.0

    def exhaust(self) -> Run | None:
        strategy = Exhaustive()
        while True:
            run = Run(self.scenario, self.seed).play(strategy)
            self.tally.count(run)
            if run.violation is not None:
                return run
            self.complete = not strategy.backtrack()
            if self._spent() or self.complete:
                return None

    def sample(self, strategy: str, pilots: list[Run], workers: Workers | None) -> Run | None:
        length = max(_steps_before_end(pilot) for pilot in pilots) + 1
        plan = Plan(self.name, strategy, self.seed, length)
        size = max(1, BATCH_TURNS // (pilots[0].dispatcher.turns + 10))
        numbers = range(2**62 if self.limit is None else self.limit)
        spans = (numbers[start : start + size] for start in numbers[::size])
        here = (sample(self.scenario, plan, span) for span in spans)
        for batch in here if workers is None else workers.sample(plan, spans):
            self.tally.add(batch.tally)
            self.cpu_seconds_elsewhere += batch.cpu_seconds_elsewhere
            if batch.failed is not None:
                run = plan.play(self.scenario, batch.failed)
                if run.violation is None:
                    raise _unrepeatable("in whether they broke an invariant")
                return run
            if self._spent():
                break
        return None

    def pilots(self) -> list[Run]:
        """Runs that show how long a schedule is. One is made twice, to see that it repeats."""
        plan = Plan(self.name, "random", self.seed, length=10)
        first, second, *others = (plan.play(self.scenario, number) for number in (-1, -1, -2, -3))
        if first.entries != second.entries:
            pairs = zip([*first.entries, None], [*second.entries, None], strict=False)
            step = next(number for number, (a, b) in enumerate(pairs, 1) if a != b)
            raise _unrepeatable(f"at step {step}")
        if not (first.violation or second.violation) and outcome_of(first) != outcome_of(second):
            raise _unrepeatable("in their fingerprints")
        return [first, *others]

    def _spent(self) -> bool:
        self.progress(self.tally.schedules)
        at_limit = self.limit is not None and self.tally.schedules >= self.limit
        return at_limit or time.monotonic() >= self.deadline


def _steps_before_end(run: Run) -> int:
    kinds = [entry[0] for entry in run.entries]
    return kinds.index(END.kind) if END.kind in kinds else len(kinds)


def _unrepeatable(how: str) -> ScenarioError:
    return ScenarioError(
        f"two runs with the same choices differed {how}: look for a wall clock, an unseeded "
        "random number, a set's order, or state that outlives a run"
    )

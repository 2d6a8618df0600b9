"""Runs pairs of verbs at once on a bad link, and compares their outcomes with the server's state.

It is a Hypothesis state machine, which the test suite runs briefly. This command runs it until so
many days of game time have passed. Run it again with the same FOLDER to go on.
"""

import collections
import time
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import click
import hypothesis
from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from benchmarks.progress import Progress
from portalspace.runtime import SimulatedDispatcher
from portalspace.runtime.garbage import rare_collections
from portalspace.sandbox import Settings
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases import CASES
from portalspace.testing.outcomes.disturbances import DISTURBANCES
from portalspace.testing.outcomes.referee import Referee

DAY = 86_400


class Plan(NamedTuple):
    """When one case starts, and how long after that it is cancelled or times out, if it does."""

    case: str
    start: float = 0.0
    cancel: float | None = None
    timeout: float | None = None


# Most answers come within a second, so most moments fall there.
MOMENTS = st.sampled_from(
    [n / 50 for last in (10, 10, 30, 30, 60) for n in range(last)] + [n / 10 for n in range(12, 42)]
)
TIMEOUTS = st.sampled_from([None] * 16 + [0.0, 0.1, 0.5, 2.0])
CANCELS = st.one_of(st.none(), MOMENTS)
NAMES = st.sampled_from(list(CASES))
PLANS = st.builds(Plan, NAMES, MOMENTS, CANCELS, TIMEOUTS)
PAIRS = st.tuples(PLANS, PLANS).filter(lambda two: CASES[two[0].case].suits(CASES[two[1].case]))
TROUBLE = st.lists(st.tuples(st.sampled_from(list(DISTURBANCES)), MOMENTS), max_size=3)


class Outcomes(RuleBasedStateMachine):
    """Each step is a round in the same session, so what one leaves wrong can spoil the next."""

    losses: ClassVar = (0.0, 0.1, 0.3)
    counts: ClassVar = collections.Counter()

    def __init__(self):
        super().__init__()
        self.dispatcher = SimulatedDispatcher()
        self.dispatcher.on_failure = _raise

    @initialize(
        seed=st.integers(0, 2**32),
        loss=st.runner().flatmap(lambda machine: st.sampled_from(machine.losses)),
        delay=st.sampled_from((0.02, 0.1, 0.3)),
    )
    def log_in(self, seed=0, loss=0.0, delay=0.1):
        link = {"loss": loss, "duplication": loss / 10, "reordering": loss / 3, "delay": delay}
        game = Game(
            self.dispatcher, Settings(seed=seed, world="empty", message_history=1024, **link)
        )
        game.launch("Alice")
        game.launch("Bob")
        self.referee = Referee(game)

    @rule(pair=PAIRS, trouble=TROUBLE)
    def round(self, pair, trouble):
        self.counts.update(attempt.outcome for attempt in self.play(pair, trouble))

    def teardown(self):
        self.counts["game_seconds"] += self.dispatcher.now()

    def play(self, plans, trouble=()):
        referee, timeline = self.referee, []
        for plan in plans:
            if attempt := referee.prepare(plan.case):
                timeline.append((plan.start, partial(referee.start, attempt, plan.timeout)))
                if plan.cancel is not None:
                    timeline.append((plan.start + plan.cancel, attempt.cancel))
        timeline += [(moment, partial(referee.disturb, name)) for name, moment in trouble]
        began = self.dispatcher.now()
        for moment, act in sorted(timeline, key=lambda entry: entry[0]):
            self.dispatcher.advance(began + moment - self.dispatcher.now())
            act()
        referee.finish()
        attempts = referee.attempts
        referee.tidy()
        return attempts


def _raise(failure):
    raise failure.error


@rare_collections()
def run_chunk(seed: int, loss: float, sessions: int, *, shrink: bool) -> collections.Counter:
    """Raises the first violation, with Hypothesis's account of it in its notes."""
    machine = type("Outcomes", (Outcomes,), {"losses": (loss,), "counts": collections.Counter()})
    settings = hypothesis.settings(
        max_examples=sessions,
        stateful_step_count=30,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(seed)(machine), settings=settings)
    return machine.counts


@click.command(help=__doc__, epilog="Example: python -m benchmarks.outcomes month/ --days 30")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--days", type=click.FloatRange(0, min_open=True), default=30, show_default=True)
@click.option("--loss", type=click.FloatRange(0, 0.5), default=0.3, show_default=True)
@click.option("--shrink", is_flag=True, help="Shrink each failure, which takes minutes.")
def main(folder: Path, days: float, loss: float, shrink: bool) -> None:
    progress, name = Progress(folder), f"loss {loss}"
    while progress.get(name, "game_seconds") < days * DAY:
        seed, began = int(progress.get(name, "chunks")), time.process_time()
        try:
            counts = run_chunk(seed, loss, sessions=10, shrink=shrink)
        except Exception as error:
            file = folder / f"failure-{loss}-{seed}.txt"
            file.write_text("\n".join([repr(error), *getattr(error, "__notes__", ())]))
            click.echo(f"{file}: {error}")
            counts = {"failures": 1}
        progress.add(name, chunks=1, cpu_seconds=time.process_time() - began, **counts)
        progress.save()
        click.echo(f"{progress.get(name, 'game_seconds') / DAY:.2f} days: {progress.totals[name]}")
    if progress.get(name, "failures"):
        raise click.ClickException(f"some chunks failed; see {folder}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.outcomes")

import itertools
import os
import subprocess
import sys

import attrs
import pytest

from portalspace.runtime.search import ScenarioError, Violation, batches, explore
from portalspace.runtime.search.batches import Workers
from tests import checkout
from tests.runtime.search.support import BumpedChorus, Chorus, Needle, Play, resolve
from tests.runtime.support import Note


@pytest.mark.parametrize("strategy", ["random", "pct"])
def test_sampling_spreads_over_orderings_but_never_claims_to_be_complete(strategy):
    report = explore(Chorus, strategy, schedules=200)
    assert (report.schedules, report.complete, report.failure) == (200, False, None)
    assert 20 < report.distinct == report.outcomes <= 90


def test_pct_holds_a_message_back_for_longer_than_chance_does(monkeypatch):
    monkeypatch.setattr(batches, "STEERED_RUNS", 0)
    assert explore(Needle, "random", schedules=100).failure is None
    assert explore(Needle, "pct", schedules=100).failure.violation.invariant == "slow is not last"


def test_faults_land_at_every_point_of_a_run_and_sometimes_not_at_all():
    class Long(Play):
        def build(self):
            [sink] = self.cast("sink")
            for number in range(20):
                self.dispatcher.tell(sink.address, Note(number))
            self.inject("fault", sink.address, lambda: Note("fault"))

    assert explore(Long, "random", schedules=300).outcomes == 22


def test_one_seed_gives_one_digest_whatever_the_hash_seed():
    program = (
        "from portalspace.runtime.search import explore;"
        "from tests.runtime.search.support import BumpedChorus as S;"
        "print(*(explore(S, how, schedules=30, seed=7).digest for how in ('pct', 'exhaustive')))"
    )
    here = [explore(BumpedChorus, s, schedules=30, seed=7).digest for s in ("pct", "exhaustive")]
    other_hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    printed = subprocess.check_output(
        [sys.executable, "-c", program],
        cwd=checkout.ROOT,
        env=os.environ | {"PYTHONHASHSEED": other_hash_seed},
        text=True,
    )
    assert printed.split() == here
    assert explore(BumpedChorus, schedules=30, seed=8).digest != here[0]


def test_workers_change_nothing_but_the_time():
    def summary(scenario, workers):
        report = explore(scenario, schedules=400, workers=workers)
        return attrs.evolve(report, cpu_seconds=0, failure=str(report.failure))

    with Workers(2, resolve) as workers:
        for scenario in (BumpedChorus, Needle):
            assert summary(scenario, workers) == summary(scenario, None)


def test_seconds_alone_bound_a_search_and_progress_is_heard():
    heard = []
    report = explore(Chorus, seconds=0, progress=heard.append)
    assert heard == [report.schedules]


def test_the_scenarios_own_draws_are_repeated_in_the_failure():
    class Lottery(Play):
        def build(self):
            self.cast()
            self.ticket = self.random.randrange(50)

        def check_end(self):
            if self.ticket == 7:
                raise Violation("nobody wins", str(self.ticket))

    assert str(explore(Lottery).failure.violation) == "nobody wins: 7"


@pytest.mark.parametrize("strategy", ["pct", "exhaustive"])
@pytest.mark.parametrize(("leak", "words"), [("name", "at step 1"), ("value", "fingerprints")])
def test_a_scenario_that_does_not_repeat_is_refused(strategy, leak, words):
    runs = itertools.count()

    class Leaky(Play):
        def build(self):
            [actor] = self.cast(f"actor{next(runs) if leak == 'name' else ''}")
            self.dispatcher.tell(actor.address, Note(next(runs)))

    with pytest.raises(ScenarioError, match=words):
        explore(Leaky, strategy)


@pytest.mark.parametrize("strategy", ["random", "pct"])
def test_steering_finds_more_orderings_with_the_same_budget(strategy, monkeypatch):
    steered = explore(Chorus, strategy, schedules=100)
    monkeypatch.setattr(batches, "STEERED_RUNS", 0)
    assert steered.distinct == len(steered.orderings)
    assert steered.distinct > 1.3 * explore(Chorus, strategy, schedules=100).distinct


def test_a_report_says_what_bounded_the_search():
    class Patient(Play):
        horizon = 1

        def build(self):
            self.cast("sleeper")[0].after(2, Note(self.random.random()))

    assert explore(Chorus, "exhaustive").bounds == ()
    assert explore(Chorus, schedules=3).bounds == ("3 schedules",)
    assert explore(Chorus, seconds=0).bounds == ("0 s of searching",)
    assert explore(Patient, "exhaustive").bounds == (
        "a horizon of 1 s",
        "the random draws of seed 0",
    )

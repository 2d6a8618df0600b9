"""The explorer under pytest and Hypothesis, and scenarios with parameters."""

import pytest
from hypothesis import find
from hypothesis import strategies as st

from examples.find_a_race import Guarded, Unguarded
from portalspace.runtime.search import ScenarioError, Schedule, explore, replay, runs, verify
from tests.runtime.search.programs.support import overdraft
from tests.runtime.search.support import Chorus, Play
from tests.runtime.support import Note
from tests.shell import words_of


class Payday(Play):
    rent = 0

    def build(self):
        [self.purse] = self.cast("purse")
        self.dispatcher.tell(self.purse.address, Note(10))
        self.inject("rent", self.purse.address, lambda: Note(-self.rent))

    def check(self):
        if sum(self.purse.seen) < 0:
            pytest.fail("in debt")


def test_verify_fails_with_the_diagram_and_a_schedule_that_replays(tmp_path, monkeypatch):
    monkeypatch.setenv("PORTALSPACE_FAILURES", str(tmp_path))
    assert verify(Guarded, "exhaustive").complete
    with pytest.raises(AssertionError, match="FAULT rebirth") as raised:
        verify(Unguarded)
    saved = Schedule.load(words_of(str(raised.value).splitlines()[-1])[-1])
    assert saved.scenario.endswith("examples/find_a_race.py:Unguarded")
    assert replay(Unguarded, saved).violation
    with pytest.raises(AssertionError, match=r"did not finish.*bounded by 5 schedules"):
        verify(Chorus, "exhaustive", schedules=5)


def test_a_report_is_false_when_an_invariant_broke():
    assert explore(Payday, schedules=5)
    report = explore(Payday, parameters={"rent": 7})
    assert not report
    assert report.failure.violation.detail == "in debt"
    assert str(report).startswith("Payday(rent=7): broken after 1 step")


def test_a_schedule_keeps_its_parameters_or_says_that_it_could_not():
    class Odd(int):
        pass

    def reloaded(rent):
        return Schedule.parse(explore(Payday.using(rent=rent)).failure.schedule.dump())

    assert replay(Payday, reloaded(7)).violation
    assert replay(Payday.using(rent=0), reloaded(7)).violation is None
    with pytest.raises(ScenarioError, match="could not hold the parameter rent"):
        replay(Payday, reloaded(Odd(7)))
    with pytest.raises(TypeError, match="no parameter rant"):
        Payday.using(rant=7)


def test_hypothesis_shrinks_parameters_and_moves_and_the_example_can_be_drawn():
    run = find(runs(Payday, rent=st.integers(0, 9)), lambda run: run.violation)
    assert "1. the fault rent" in repr(run)
    assert "FAULT rent Note(value=-1)" in str(run)


def test_hypothesis_drives_a_plain_program():
    run = find(runs(overdraft), lambda run: run.violation)
    assert "Account takes withdraw from Shopper" in repr(run)
    assert run.playback().race is not None

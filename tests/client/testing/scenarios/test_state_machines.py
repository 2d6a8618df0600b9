"""Hypothesis chooses both what happens and the order in which the actors hear of it."""

import math

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from portalspace.runtime.search import Run, Violation
from portalspace.runtime.search.playback import oldest
from portalspace.runtime.search.run import END
from portalspace.testing.scenarios.combined import CombinedRaces
from portalspace.testing.scenarios.lifecycle import SessionLifecycle
from tests.actors.orderings import varied
from tests.client.testing.scenarios.guards import GUARDS

QUICK = settings(max_examples=30, stateful_step_count=25)
UNSCRIPTED = varied(CombinedRaces, interferences=0)


class Interleaving(RuleBasedStateMachine):
    def __init__(self, scenario):
        super().__init__()
        self.run = Run(scenario)

    @rule(picks=st.lists(st.integers(0, 5), min_size=1, max_size=12))
    def deliver(self, picks):
        for pick in picks:
            ready = self.run.moves()[0]
            if ready[0] is not END:
                self.take(ready[pick % len(ready)])

    def take(self, move):
        self.run.take(move)
        if self.run.violation:
            raise self.run.violation

    def teardown(self):
        while not self.run.over:
            self.take(oldest(self.run.moves()[0]))


class World(Interleaving):
    def __init__(self):
        super().__init__(UNSCRIPTED)

    @rule(name=st.sampled_from(list(Run(UNSCRIPTED).scenario.possible_faults)))
    def happen(self, name):
        self.take(self.run.scenario.allow(name))


class Lifecycle(Interleaving):
    def __init__(self):
        super().__init__(varied(SessionLifecycle, horizon=math.inf))

    @rule(command=st.sampled_from(["start_session", "reconnect_session", "stop_session"]))
    def command(self, command):
        scenario = self.run.scenario
        (host,) = scenario.hosts
        name = f"{command} at step {len(self.run.entries)}"
        self.take(scenario.fault(name, getattr(host, command), on=host.address))

    @precondition(lambda self: self.run.moves()[1])
    @rule(pick=st.integers(0, 7))
    def go_wrong(self, pick):
        faults = self.run.moves()[1]
        self.take(faults[pick % len(faults)])


@pytest.mark.parametrize("machine", [World, Lifecycle])
def test_no_history_breaks_an_invariant(machine):
    run_state_machine_as_test(machine, settings=QUICK)


def test_the_machine_finds_a_missing_guard(monkeypatch):
    GUARDS["generation"].remove(monkeypatch)
    unshrunk = settings(QUICK, phases=[Phase.generate], report_multiple_bugs=False)

    with pytest.raises(Violation, match="generation moved"):
        run_state_machine_as_test(Lifecycle, settings=unshrunk)

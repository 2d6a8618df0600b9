"""The same scenarios and invariants on pykka's own threads, pre-empted as often as can be."""

import random
import sys
import threading

import pytest

from portalspace.runtime import ThreadDispatcher
from portalspace.runtime.search import Violation
from portalspace.testing.scenarios import SCENARIOS
from tests.client.testing.scenarios.guards import GUARDS

DEADLINE = 30.0


class Threads(ThreadDispatcher):
    """The threads are real and the time is not. They wait while the scenario is being built."""

    def __init__(self):
        self.time = 0.0
        self.running = threading.Event()
        super().__init__(lambda: self.time)

    def name_of(self, address):
        return address.name

    def deliver(self, sender, to, message):
        if threading.current_thread() is not threading.main_thread():
            self.running.wait()
        return super().deliver(sender, to, message)

    def run_until_idle(self):
        self.running.set()
        assert self.wait_until_idle(DEADLINE)
        self.running.clear()

    def step(self, sender, receiver):
        self.run_until_idle()

    def move_to(self, time):
        self.time = max(time, self.time)

    def advance(self, seconds, check=lambda: None):
        end = self.time + seconds
        self.run_until_idle()
        while (due := self.next_due()) is not None and due <= end:
            self.time = max(due, self.time)
            self.run_until_idle()
            check()
        self.time = end

    def close(self):
        self.running.set()
        super().close()


@pytest.fixture(autouse=True)
def tiny_switch_interval():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def stress(scenario_type, seed):
    draw, failures = random.Random(seed), []
    with Threads() as threads:
        threads.on_failure = failures.append
        scenario = scenario_type(threads, seed)
        scenario.build()
        while faults := unlocked(scenario):
            threads.running.set()
            for _ in range(draw.randrange(100)):
                threads.wait_until_idle(0)
            land(draw.choice(faults), threads)
            if scenario.slack and draw.random() < 0.3:
                threads.advance(scenario.horizon / 10)
        threads.advance(scenario.horizon + scenario.settle, scenario.check)
        for failure in failures:
            if not scenario.expects(failure):
                raise failure.error
        scenario.check_end()


def unlocked(scenario):
    faults = scenario.faults.values()
    return [each for each in faults if not each.landed and (not each.after or each.after.landed)]


def land(fault, threads):
    if fault.on is None:  # It may use any actor, so none may be in a turn.
        threads.run_until_idle()
        fault.action()
    else:
        landed = threading.Event()
        threads.call_in_turn(fault.on, fault.action)
        threads.call_in_turn(fault.on, landed.set)
        assert landed.wait(DEADLINE)
    fault.turn = 0


# The referee of `actions` reads the sandbox from the clients' turns, which threads make unsafe.
@pytest.mark.parametrize("name", [name for name in SCENARIOS if name != "actions"])
def test_the_invariants_hold_under_real_preemption(name):
    for seed in range(1 if name in ("full-client", "closing-door") else 5):
        stress(SCENARIOS[name], seed)


def test_a_violation_on_an_actors_thread_fails_the_test(monkeypatch):
    GUARDS["teardown suffix"].remove(monkeypatch)

    def stress_many():
        for seed in range(50):
            stress(SCENARIOS["session-lifecycle"], seed)

    with pytest.raises(Violation, match="each stage once"):
        stress_many()

"""Every scenario is clean, and really reaches the race that it is named for."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from portalspace.actors.features.diversions import Diversions
from portalspace.actors.snapshot import Phase
from portalspace.runtime.search import Schedule, explore, replay
from portalspace.testing.scenarios import SCENARIOS, races
from portalspace.testing.scenarios.journeys import STALE_ROUTE
from portalspace.testing.scenarios.stale_messages import StaleMessages
from tests.actors.orderings import INBOUND, PUBLICATION, up_to

PHASES = ("preparing", "sealed", "dormant", "published")

# What must be the cause of a rejection in some ordering; there may be no other cause.
CAUSES = {
    "nested-construction": {f"another controller is {phase}" for phase in PHASES},
    "reentrant-set-position": {"position_authority", "operation"},
    "remote-projectile-binding": {
        "a projectile bind conflicts with the local player's publication",
        "identity_revision",
        "body_epoch",
        "operation",
    },
    "delete-reincarnate": {"incarnation", "operation"},
    "owner-replacement": {"generation"},
    "clock-epoch": {"clock_epoch"},
    "reset-dispose": {"generation"},
    "rollback-after-replacement": {"identity_revision", "position_authority", "operation"},
    "late-graphical-failure": set(),
    "late-collision-failure": set(),
}


def search(scenario, strategy="pct", **budget):
    """The report, and how each schedule ended."""
    ended = []

    class Kept(scenario):
        def check_end(self):
            super().check_end()
            ended.append(self.fingerprint())

    report = explore(Kept, strategy, **budget)
    assert report.failure is None, str(report.failure)
    return report, ended


def causes(endings):
    return {cause for ending in endings for _, cause in ending.rejections}


@pytest.mark.parametrize("name", races.RACES)
def test_a_race_is_clean_in_every_ordering(name):
    report, endings = search(SCENARIOS[name], "exhaustive")

    assert report.complete
    assert causes(endings) == CAUSES[name]
    assert len({(each.faults, each.placements) for each in endings}) > 2


def test_passing_leftovers_by_loses_no_outcome(monkeypatch):
    class LateStop(races.ResetDispose):
        def stage(self):
            super().stage()
            del self.faults["dispose"]
            for sender, receiver, _ in [INBOUND, *up_to(PUBLICATION, "Committed")]:
                self.dispatcher.step(sender, receiver)
                while self.crew.worker.depth:
                    self.dispatcher.step("set_position", "worker")
                    self.dispatcher.step("worker", "set_position")
            self.dispatcher.step("directory", "movement")
            self.dispatcher.step("directory", "session")
            self.dispatcher.step("directory", "character")

    reduced, with_the_promise = search(LateStop, "exhaustive")
    monkeypatch.setattr(StaleMessages, "before", lambda *delivery: None)
    full, without_it = search(LateStop, "exhaustive")

    assert (reduced.complete, full.complete) == (True, True)
    assert reduced.schedules < full.schedules
    assert set(with_the_promise) == set(without_it)


def test_combined_races():
    _, endings = search(SCENARIOS["combined-races"], schedules=100)

    routes = {route for ending in endings for route in ending.placements}
    assert routes >= {"first entry", "teleport", "forced position", "host", "projectile correction"}
    assert causes(endings) >= {"generation", "incarnation", "position_authority", "clock_epoch"}


def test_a_stall_that_hides_a_failed_reset_can_be_disposed_of():
    schedule = Schedule.load(Path(__file__).with_name("hidden-reset.schedule.json"))
    playback = replay(SCENARIOS[schedule.scenario], schedule)
    assert playback.violation is None
    assert [step.message for step in playback.steps].count("RetryTeardown") == 5


def test_session_lifecycle():
    _, endings = search(SCENARIOS["session-lifecycle"], schedules=150)

    assert {ending.phase for ending in endings} == set(Phase) - {Phase.CONNECTING, Phase.CONNECTED}
    assert causes(endings) >= {
        "generation",
        "the session is disposed",
        "the session is already started",
        "the session is already stopped",
    }


def test_a_walk_to_a_target_that_is_reborn():
    _, endings = search(SCENARIOS["moveto-target-reborn"], schedules=40)

    assert {ending.outcome for ending in endings} == {"arrived", "TargetGone"}


def test_a_walk_through_a_teleport():
    _, endings = search(SCENARIOS["moveto-teleport"], schedules=60)

    assert {ending.outcome for ending in endings} >= {"arrived", "ActionError", "TargetGone"}


def test_late_geometry():
    _, endings = search(SCENARIOS["late-geometry"], schedules=240)

    assert {ending.outcome for ending in endings} >= {"arrived", "NotInWorld", "ActionError"}
    assert causes(endings) >= {"generation", "neighbourhood"}


def test_a_route_that_comes_too_late():
    _, endings = search(SCENARIOS["late-route"], schedules=60)

    assert {each.outcome for each in endings} >= {"ActionError", "CharacterDead", "NotInWorld"}
    assert causes(endings) >= {"generation", "work"}


def test_a_route_that_outlives_a_teleport_is_caught(monkeypatch):
    monkeypatch.setattr(Diversions, "__setattr__", lambda counts, name, value: None)
    monkeypatch.setattr(Diversions, "deaths", 0)
    monkeypatch.setattr(Diversions, "teleports", 0)
    monkeypatch.setattr(Diversions, "corrections", 0)

    assert STALE_ROUTE in str(explore(SCENARIOS["late-route"], schedules=60, shrink=False).failure)


def test_a_door_that_shuts_on_the_way():
    _, endings = search(SCENARIOS["closing-door"], schedules=6)

    assert {bool(own_uses) for own_uses, _ in endings} == {True, False}


def test_a_walk_that_is_cancelled():
    _, endings = search(SCENARIOS["moveto-cancelled"], schedules=20)

    assert {ending.outcome for ending in endings} >= {"ActionError"}


def test_whole_clients():
    _, endings = search(SCENARIOS["full-client"], schedules=16)

    logins = [count for ending in endings for _, count in ending]
    assert min(logins) == 1
    assert max(logins) > 1
    assert {len(ending) for ending in endings} == {1, 2}


def test_actions():
    _, endings = search(SCENARIOS["actions"], schedules=20)

    outcomes = {outcome for ending in endings for _, outcome in ending}
    assert outcomes >= {"returned", "refused", "cancelled"}


SAMPLED = ["clock-epoch", "combined-races", "session-lifecycle", "moveto-teleport", "full-client"]
DIGESTS = f"""
from portalspace.runtime.search import explore
from portalspace.testing.scenarios import SCENARIOS
for name in {SAMPLED}:
    print(explore(SCENARIOS[name], schedules=2, seed=7).digest)
"""


def test_one_seed_gives_one_digest_in_any_process():
    other_hashes = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": other_hashes}

    there = subprocess.check_output([sys.executable, "-c", DIGESTS], env=environment, text=True)
    here = [explore(SCENARIOS[name], schedules=2, seed=7).digest for name in SAMPLED]

    assert there.split() == here
    assert explore(SCENARIOS[SAMPLED[0]], schedules=2, seed=8).digest != here[0]

"""The search can fail: with any one guard taken out, it soon finds a short counterexample."""

import pytest

from portalspace.actors.protocol import placement as p
from portalspace.runtime import Authority
from portalspace.runtime.search import Violation, explore, replay
from portalspace.testing.scenarios import SCENARIOS, races
from portalspace.testing.scenarios.script import PLAYER
from tests.actors.orderings import INBOUND, PUBLICATION, ByHand, up_to
from tests.client.testing.scenarios.guards import GUARDS, without_version


@pytest.mark.parametrize("guard", GUARDS.values(), ids=GUARDS)
def test_a_missing_guard_is_caught_and_shrunk(guard, monkeypatch):
    scenario = SCENARIOS[guard.scenario]
    guard.remove(monkeypatch)

    # One fault may break several invariants, and the order decides which is first.
    failures = (explore(scenario, schedules=1_000, seed=seed).failure for seed in range(10))
    failure = next(each for each in failures if each.violation.invariant == guard.invariant)

    assert guard.evidence in failure.violation.detail
    assert len(failure.steps) <= 20
    monkeypatch.undo()
    assert replay(scenario, failure.schedule).violation is None


def seal_under_a_retired_controllers_epoch():
    """The generation masks this guard, since only a reset retires a candidate unasked."""
    hand = ByHand(races.RollbackAfterReplacement).land("a teleport replaces it")
    hand.deliver(INBOUND, *up_to(PUBLICATION, "Prepared"), INBOUND, PUBLICATION[0])
    hand.deliver(("set_position", "publication", "Discard"), PUBLICATION[1])
    seal = p.Seal(Authority.of(generation=1, controller_epoch=0), PLAYER)
    hand.run.dispatcher.tell(hand.scenario.crew.publication, seal)
    return hand.deliver(("outside", "publication", "Seal"))


def test_a_stale_controller_epoch_is_rejected_by_itself():
    hand = seal_under_a_retired_controllers_epoch()

    assert hand.rejections("publication") == [("Seal", "controller_epoch moved from 0 to 1")]


def test_and_its_acceptance_is_caught_by_itself(monkeypatch):
    without_version("controller_epoch")(monkeypatch)

    with pytest.raises(Violation, match=r"took Seal, though controller_epoch moved from 0 to 1$"):
        seal_under_a_retired_controllers_epoch()

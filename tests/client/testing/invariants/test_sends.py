"""The simulator refuses a message that leaves its path, and a version that nobody declared."""

import pytest

from portalspace.actors.protocol.lifetime import Transmit
from portalspace.actors.protocol.steering import StopSteering
from portalspace.actors.publication.actor import Publication
from portalspace.net.messages import PingRequest
from portalspace.runtime.search import Run, Violation, explore
from portalspace.testing.invariants import sends
from portalspace.testing.scenarios import races


def violation_of(receiver, make):
    run = Run(races.ClockEpoch)
    character = run.scenario.actors.character
    character.send(getattr(run.scenario.crew, receiver), make(character.authority))
    with pytest.raises(Violation) as caught:
        run.dispatcher.run_until_idle()
    return str(caught.value)


def test_a_request_may_not_go_round_the_directory():
    violation = violation_of("session", lambda authority: Transmit(authority, (PingRequest(),)))
    assert violation.startswith(f"{sends.PERMITTED}: Character may not send Transmit to Session")


def test_nor_may_the_end_of_a_walk():
    violation = violation_of("movement", lambda authority: StopSteering(authority, 1))
    assert "Character may not send StopSteering to Movement" in violation


def test_a_misspelt_claim_is_refused():
    violation = violation_of("directory", lambda held: StopSteering(held.plus(body_epock=1), 1))
    assert violation.startswith(f"{sends.DECLARED}: StopSteering claims body_epock")


@pytest.mark.parametrize("name", ["controler_epoch", "body_epoch"])
def test_an_owner_may_check_only_the_versions_declared_for_it(name, monkeypatch):
    monkeypatch.setattr(Publication, "versions", lambda actor, message: {name: 0})
    violation = explore(races.NestedConstruction, schedules=1).failure.violation
    assert violation.invariant == sends.DECLARED
    assert violation.detail.startswith(f"Publication checks {name}")

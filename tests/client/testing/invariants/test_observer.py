"""Each invariant can fail: one thing is broken in the actors, and just that one is reported.

Those that a guard protects are broken by taking the guard out, beside the scenarios' tests.
"""

import attrs
import pytest

from portalspace.actors.character.host_queues import HostQueues
from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.slot import BodySlot
from portalspace.actors.events.entities import Placed, Removed
from portalspace.actors.hosts.host import Host
from portalspace.actors.movement.actor import Movement
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Grant, Relocate, Revoke
from portalspace.actors.protocol.hosts import Changed
from portalspace.actors.protocol.lifetime import Announce, Reset
from portalspace.actors.publication.actor import Publication
from portalspace.runtime import Actor
from portalspace.runtime.search import Violation
from portalspace.testing.invariants import agreement, bodies, events, requests, teardown, versions
from portalspace.testing.scenarios import races
from portalspace.world.motion.space import Space
from tests.actors.orderings import INBOUND, PUBLICATION, ByHand, varied

ENTRY = races.NestedConstruction, ()
TELEPORT = races.LateGraphicalFailure, ()
REBIRTH = races.ReentrantSetPosition, ("the player is reborn",)
STOP = races.ResetDispose, ("stop",)


def broken_by(scenario, faults):
    def play():
        hand = ByHand(varied(scenario, host_types=scenario.host_types or (Host,)))
        if scenario is races.ResetDispose:
            hand.deliver(INBOUND, *PUBLICATION)
        for fault in faults:
            hand.land(fault)
        hand.finish()

    with pytest.raises(Violation) as caught:
        play()
    return caught.value.invariant


def tamper(patch, kind, change):
    """Every message of that type is replaced, on its way, by those that `change` gives."""
    send = Actor.send

    def send_instead(actor, to, message):
        for each in change(message) if isinstance(message, kind) else [message]:
            send(actor, to, each)

    patch.setattr(Actor, "send", send_instead)


@pytest.mark.parametrize(
    ("lost", "play", "invariant"),
    [
        (p.Ended, ENTRY, requests.ONE_OUTCOME),
        (p.Activate, ENTRY, agreement.SAME_CONTROLLER),
        (p.FinalCommit, ENTRY, agreement.SETTLED),
        (Grant, ENTRY, agreement.SAME_BODIES),
        (Relocate, TELEPORT, agreement.SAME_BODIES),
        (Revoke, REBIRTH, bodies.ONE_BODY),
        (Changed, ENTRY, agreement.SAME_WORLD),
        (Announce, ENTRY, events.WITHIN_A_GENERATION),
    ],
)
def test_a_lost_message(lost, play, invariant, monkeypatch):
    tamper(monkeypatch, lost, lambda message: [])

    assert broken_by(*play) == invariant


@pytest.mark.parametrize(
    ("doubled", "invariant"), [(p.Ended, requests.ONE_OUTCOME), (Changed, events.WITHIN_A_LIFE)]
)
def test_a_doubled_message(doubled, invariant, monkeypatch):
    tamper(monkeypatch, doubled, lambda message: [message, message])

    assert broken_by(*ENTRY) == invariant


def test_an_event_after_a_removal(monkeypatch):
    def with_a_ghost(changed):
        ghosts = [Placed(e.entity, "teleport") for e in changed.changes if isinstance(e, Removed)]
        return [attrs.evolve(changed, changes=(*changed.changes, *ghosts))]

    tamper(monkeypatch, Changed, with_a_ghost)

    assert broken_by(*REBIRTH) == events.WITHIN_A_LIFE


def test_a_host_that_gets_events_out_of_order(monkeypatch):
    def newest_first(queues, event, only=None):
        for queue in queues._queues.values():
            queue.events.insert(0, event)

    monkeypatch.setattr(HostQueues, "add", newest_first)

    assert broken_by(*ENTRY) == events.IN_ORDER


def test_a_candidate_that_runs_while_dormant(monkeypatch):
    def stepped(evaluated):
        evaluated.controller.body.step(0.1)
        return [evaluated]

    tamper(monkeypatch, p.Evaluated, stepped)

    assert broken_by(*ENTRY) == bodies.NOT_SIMULATED


def test_a_granted_body_that_had_no_final_commit(monkeypatch):
    tamper(monkeypatch, Grant, lambda g: [attrs.evolve(g, mover=attrs.evolve(g.mover, body=99))])

    assert broken_by(*ENTRY) == bodies.NOT_SIMULATED


def test_an_epoch_that_goes_back(monkeypatch):
    def rewind(placements, record):
        record.clock_epoch -= 1

    monkeypatch.setattr(Placements, "suspend_clock", rewind)

    assert broken_by(*TELEPORT) == versions.NOTHING_GOES_BACK


def test_a_write_that_leaves_the_epoch_alone(monkeypatch):
    write = BodySlot._write

    def quietly(slot, body, kind):
        write(slot, body, kind)
        slot.epoch -= 1

    monkeypatch.setattr(BodySlot, "_write", quietly)

    assert broken_by(*ENTRY) == versions.WRITES_ARE_VERSIONED


def test_a_body_that_is_put_down_and_never_reported(monkeypatch):
    monkeypatch.setattr(Space, "teleport", lambda *arguments, **options: None)

    assert broken_by(*TELEPORT) == agreement.SAME_BODIES


@pytest.mark.parametrize("actor", [Publication, Movement])
def test_a_reset_that_keeps_something(actor, monkeypatch):
    monkeypatch.setattr(actor, "reset", lambda self: None)

    assert broken_by(*STOP) == agreement.NOTHING_REMAINS


def test_a_fence_that_passes_an_actor_over(monkeypatch):
    send = Actor.send

    def past_the_directory(actor, to, message):
        skips = isinstance(message, Reset) and to.name == "directory"
        send(actor, actor.dispatcher.actor_at(to).crew.set_position if skips else to, message)

    monkeypatch.setattr(Actor, "send", past_the_directory)

    assert broken_by(*ENTRY) == teardown.FENCE

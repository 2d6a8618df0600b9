import pytest

from portalspace.actors.errors import NotInWorld
from portalspace.actors.events.entities import ApproachEnded
from portalspace.actors.protocol.steering import SetAbilities
from portalspace.actors.publication.actor import ControllerPhase
from portalspace.net.messages import AutonomousPosition, LoginComplete, MoveToState
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import NEARBY, PLAYER, THERE, create
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.orders import MoveTo
from tests.actors.orderings import INBOUND, PUBLICATION, up_to
from tests.actors.set_position.support import Bench
from tests.world.motion.support import ATHLETE

REACH = 1.1
"""The default 0.6 m, from the edge of a body 0.48 m in radius."""


def publishing(until):
    bench = Bench()
    bench.hear(create(PLAYER))
    bench.step([INBOUND, *up_to(PUBLICATION, until)])
    return bench


def run_rate(body):
    return body.movement.interpreter.run_rate


PHASES = [
    ("Seal", ControllerPhase.PREPARING),
    ("CommitBody", ControllerPhase.SEALED),
    ("FinalCommit", ControllerPhase.DORMANT),
    ("Ended", ControllerPhase.PUBLISHED),
]


@pytest.mark.parametrize(("until", "phase"), PHASES)
def test_the_epoch_moves_only_with_publishing_and_retiring(until, phase):
    bench = publishing(until)
    publication, tenure = bench.actors.publication, bench.actors.publication.slot
    published = phase is ControllerPhase.PUBLISHED
    assert (tenure.phase, publication.controller_epoch) == (phase, published)

    bench.hear(script.pick_up(PLAYER))
    bench.step([INBOUND])
    bench.wait(1)

    assert (tenure.phase, tenure.candidate) == (ControllerPhase.RETIRED, None)
    assert (publication.slot, publication.controller_epoch) == (None, published + 1)


def test_preparing_changes_nothing_that_is_shared():
    bench = publishing("CommitBody")

    slot = bench.record(PLAYER).slot
    assert (slot.body, slot.epoch, len(bench.actors.movement.space)) == (None, 0, 0)


def test_a_dormant_body_is_in_the_slot_but_does_not_run_however_long_it_waits():
    bench = Bench()
    bench.given(create(PLAYER, script.UNMAPPED))

    bench.dispatcher.advance(20)

    slot = bench.record(PLAYER).slot
    assert (slot.body is not None, slot.live, len(bench.actors.movement.space)) == (True, False, 0)
    assert bench.actors.set_position.operations[PLAYER].controller.body.clock.now == 0


@pytest.mark.parametrize("until", ["Prepare", "Seal", "Evaluate"])
def test_the_characters_skills_reach_the_candidate(until):
    bench, athlete = publishing(until), Controller(Body(PLAYER, 1, THERE), ATHLETE).body
    assert run_rate(athlete) != run_rate(Controller(Body(PLAYER, 1, THERE)).body)

    abilities = SetAbilities(bench.actors.publication.authority, ATHLETE)
    bench.dispatcher.deliver(None, bench.crew.publication, abilities)
    bench.wait(1)

    assert run_rate(bench.actors.movement.space.player) == run_rate(athlete)


@pytest.mark.parametrize("until", ["Prepare", "CommitBody", "FinalCommit"])
def test_a_motion_that_arrives_during_preparation_is_played(until):
    bench = publishing(until)

    bench.hear(script.approach(PLAYER, NEARBY))
    bench.step([INBOUND])
    bench.wait(10)

    assert bench.seen(ApproachEnded) == [ApproachEnded(arrived=True)]
    assert bench.position_of(PLAYER).distance_to(NEARBY) < REACH


def test_a_hosts_order_waits_for_the_controller():
    bench = publishing("Prepare")

    request = bench.hosts[0].perform(MoveTo(NEARBY))
    bench.step([("host", "character", "Perform"), ("character", "directory", "Steer")])
    bench.wait(10)

    assert bench.error_of(request) is None
    assert bench.position_of(PLAYER).distance_to(NEARBY) < REACH


def test_a_pending_approach_ends_with_its_controller():
    bench = Bench()
    bench.given(create(PLAYER), script.approach(PLAYER, THERE))
    bench.dispatcher.advance(1)

    bench.given(create(PLAYER, NEARBY, instance=1))
    bench.wait(20)

    assert bench.seen(ApproachEnded) == [ApproachEnded(arrived=False)]
    bench.require_placed(PLAYER, NEARBY)


def test_so_does_a_hosts_walk():
    bench = Bench()
    bench.given(create(PLAYER))
    request = bench.hosts[0].perform(MoveTo(THERE))
    bench.dispatcher.advance(1)

    bench.given(create(PLAYER, NEARBY, instance=1))
    bench.wait(20)

    assert isinstance(bench.error_of(request), NotInWorld)
    bench.require_placed(PLAYER, NEARBY)


def test_a_reborn_player_says_once_that_it_stands_and_where():
    """Its former self's last reports may have moved it on the server since the new create."""
    bench = Bench()
    bench.given(create(PLAYER))
    bench.wait(5)

    bench.given(create(PLAYER, NEARBY, instance=1))
    bench.wait(20)

    assert [type(each) for each in bench.sent] == [LoginComplete, MoveToState, AutonomousPosition]
    _, keys, report = bench.sent
    assert keys.raw_state.forward_command is None
    assert (report.instance_seq, report.position) == (1, bench.position_of(PLAYER))

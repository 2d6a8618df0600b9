import itertools

import pytest

from portalspace import NotInWorld
from portalspace.actors.directory.portal import REVEAL_TIMEOUT
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace, Placed, PlacementCause
from portalspace.actors.protocol.bodies import Moved
from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.sandbox import GEOMETRY, spot
from portalspace.testing import simulated
from portalspace.world.geometry import NoGeometry
from portalspace.world.motion.orders import HoldKeys, MoveTo
from tests.actors.directory.support import FAR, HOME, ME, Stage, at, create, position, rat

ACE, ORIGINAL = m.PlayerTeleport(1), m.PlayerTeleport(0)
DESTINATION = position(ME, FAR, 1, teleport=1)
REPORTS = m.MoveToState, m.AutonomousPosition, m.Jump


def test_login_is_acknowledged_once_the_player_is_placed():
    stage = Stage(enter=False)
    stage.hear(m.PlayerCreate(ME))
    assert stage.world.in_portal_space
    assert stage.sent == []
    stage.hear(create(ME, HOME, creature=True))
    assert [type(event) for event in stage.events(Placed, Arrived)] == [Placed, Arrived]
    assert len(stage.sent_of(m.LoginComplete)) == 1
    assert not stage.world.in_portal_space


@pytest.mark.parametrize("delay", [None, 0, 3])
def test_arrival_is_acknowledged_once_in_any_order(delay):
    for order in itertools.permutations([ACE, DESTINATION, position(ME, FAR, 2, 1), rat(at(2010))]):
        stage = Stage()
        for message in order:
            stage.queue(message)
            if delay is not None:
                stage.wait(delay)
        stage.wait(1)
        assert len(stage.sent_of(m.LoginComplete)) == 1
        assert [event.entity.position for event in stage.events(Arrived)] == [FAR]


@pytest.mark.parametrize("announcement", [ACE, ORIGINAL])
def test_the_player_waits_in_portal_space_for_its_destination(announcement):
    stage = Stage()
    stage.hear(announcement, position(ME, at(1), 1))
    stage.wait(60)
    assert stage.world.in_portal_space
    assert stage.sent == []
    stage.hear(position(ME, FAR, 2, teleport=1))
    assert len(stage.sent_of(m.LoginComplete)) == 1


def test_a_newer_teleport_replaces_a_waiting_one():
    stage = Stage()
    stage.hear(ACE, m.PlayerTeleport(2), DESTINATION)
    assert stage.sent_of(m.LoginComplete) == []
    stage.hear(position(ME, at(500), 2, teleport=2))
    assert len(stage.sent_of(m.LoginComplete)) == len(stage.events(EnteredPortalSpace)) == 1
    assert stage.world.player.position == at(500)


def test_a_teleport_during_login_makes_one_trip():
    stage = Stage(enter=False)
    stage.hear(m.PlayerCreate(ME), ACE, DESTINATION, create(ME, HOME, creature=True))
    assert [event.entity.position for event in stage.events(Arrived)] == [FAR]


def test_an_old_announcement_and_an_unannounced_teleport_are_no_trips():
    stage = Stage()
    stage.hear(position(ME, FAR, 1, teleport=5), m.PlayerTeleport(4))
    assert stage.world.player.position == FAR
    assert not stage.world.in_portal_space
    assert stage.sent_of(m.LoginComplete) == []


@pytest.mark.parametrize("announcement", [(ACE,), (ORIGINAL,), ()])
def test_a_report_overtaken_by_a_teleport_never_leaves_under_the_new_stamp(announcement):
    stage = Stage()
    dispatcher, crew = stage.dispatcher, stage.crew
    stage.host.perform(HoldKeys(forward=1))
    while not isinstance(dispatcher.choices()[0].message, Moved):
        dispatcher.perform(dispatcher.choices()[0])
    assert dispatcher.choices()[0].message.reports
    for message in (*announcement, DESTINATION):
        stage.queue(message)
        dispatcher.step(None, crew.session)
        dispatcher.step(crew.session, crew.directory)
    stage.wait(3)
    reports = stage.sent_of(*REPORTS)
    assert reports
    assert all(r.teleport_seq == 1 and r.position.distance_to(FAR) < 50 for r in reports)


def test_a_forced_position_keeps_the_heading_and_is_answered_at_once():
    stage = Stage()
    stage.hear(position(ME, at(3).facing(90), 1, force=1))
    assert [event.route for event in stage.events(Placed)] == [PlacementCause.FORCED]
    (report,) = stage.sent_of(*REPORTS)
    assert (report.position, report.force_position_seq) == (at(3), 1)


def test_an_ordinary_position_does_not_move_the_player():
    stage = Stage()
    stage.hear(position(ME, at(3), 1))
    stage.wait(5)
    assert (stage.world.player.position, stage.world.player.reported_position) == (HOME, at(3))


def test_an_order_given_in_portal_space_is_obeyed_on_arrival():
    stage = Stage()
    stage.hear(ACE)
    walk = stage.order(MoveTo(at(2005)))
    stage.wait(5)
    assert stage.outcome(walk) is None
    stage.hear(DESTINATION)
    stage.wait(5)
    assert stage.outcome(walk).error is None
    assert stage.world.player.position.distance_to(at(2005)) < 0.61


def state(hidden, stamp):
    return m.SetState(ME, PhysicsState.GRAVITY | hidden * PhysicsState.HIDDEN, state_seq=stamp)


def test_the_player_arrives_only_when_the_server_reveals_it_even_if_the_hiding_is_late():
    stage = Stage(enter=False)
    stage.hear(m.PlayerCreate(ME), create(ME, HOME, creature=True, state=state(True, 0).state))
    assert (len(stage.sent_of(m.LoginComplete)), stage.events(Arrived)) == (1, [])
    stage.hear(state(False, 1), ACE, DESTINATION)
    stage.wait(5)
    assert (len(stage.sent_of(m.LoginComplete)), len(stage.events(Arrived))) == (2, 1)
    stage.hear(state(True, 2))
    assert stage.world.in_portal_space
    stage.hear(state(False, 3))
    assert [event.entity.position for event in stage.events(Arrived)] == [HOME, FAR]


def test_a_server_that_never_reveals_the_player_does_not_hold_it_for_ever():
    stage = Stage()
    stage.hear(ACE, state(True, 1), DESTINATION)
    stage.wait(REVEAL_TIMEOUT - 1)
    assert stage.events(Arrived) == []
    stage.wait(2)
    assert len(stage.events(Arrived)) == 1


@simulated(landblock_load_time=3, log_off_time=0)
async def test_an_action_straight_after_arriving_at_a_slow_landblock_is_not_refused(sim):
    async with sim.connect() as bot:
        sim.server.teleport("Alice", spot(0, 600))
        await bot.wait_for(Arrived)
        assert not sim.server.in_portal_space("Alice")
        await bot.drop(bot.carried("Training Bow")[0])


@simulated(world="empty", log_off_time=0)
async def test_a_teleport_off_the_data_files_ends_and_says_why_the_player_cannot_walk(sim):
    class HomeOnly(NoGeometry):
        has_terrain = True

        def terrain(self, landblock):
            return GEOMETRY.terrain(landblock) if landblock == spot().landblock else None

    async with sim.connect(geometry=HomeOnly()) as bot:
        sim.server.teleport("Alice", away := spot(0, 600))
        arrived = await bot.wait_for(Arrived, timeout=30)
        assert arrived.entity.position.landblock == away.landblock
        with pytest.raises(NotInWorld, match=f"no data for cell 0x{away.cell:08X}"):
            await bot.move_to(spot(0, 610))
        await bot.recall()
        await bot.move_to(spot(0, 5))

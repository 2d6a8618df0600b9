import pytest
import trio

from portalspace.actors.directory.rooms import ReadRooms
from portalspace.actors.events.entities import Removal, Removed, Spawned
from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.world.geometry import IndoorCell, NoGeometry
from portalspace.world.motion.orders import MoveTo
from portalspace.world.position import Position
from tests.actors.directory.support import (
    CHEST,
    FAR,
    GEM,
    HOME,
    ME,
    RAT,
    SWORD,
    Stage,
    at,
    create,
    position,
    rat,
)


@pytest.mark.parametrize("mover", [RAT, ME])
def test_when_either_teleports_away_the_other_is_forgotten_with_what_it_holds(mover):
    stage = Stage()
    stage.hear(rat(), create(SWORD, parent=m.Attachment(RAT, 1)))
    stage.hear(create(GEM, weenie={"container_guid": ME}), position(mover, FAR, 1, teleport=1))
    stage.wait(25)
    assert set(stage.entities) == {ME, RAT, SWORD, GEM}
    stage.wait(1)
    assert set(stage.entities) == {ME, GEM}
    assert {event.reason for event in stage.events(Removed)} == {Removal.FORGOTTEN}
    assert list(stage.bodies) == [ME]
    assert stage.dispatcher.next_due() is None


@pytest.mark.parametrize("away", [24, 25, 25.2, 26])
def test_an_object_that_returns_is_present_once(away):
    stage = Stage()
    stage.hear(rat(), position(RAT, FAR, 1, teleport=1))
    stage.wait(away)
    server_forgot = away > 25
    back = rat(position_seq=2, teleport_seq=2) if server_forgot else position(RAT, at(5), 2, 2)
    stage.hear(back)
    stage.wait(60)
    assert stage.entities[RAT].position == at(5)
    assert len(stage.events(Spawned)) - len(stage.events(Removed)) == 1


def test_the_next_landblock_is_in_sight_however_far():
    stage = Stage()
    stage.hear(rat(at(370)))
    stage.wait(60)
    assert RAT in stage.entities


def test_contents_last_while_their_container_is_open():
    stage = Stage()
    stage.hear(create(CHEST, at(1)), m.ViewContents(CHEST, (m.ContainedItem(GEM),)))
    stage.hear(create(GEM, weenie={"container_guid": CHEST}))
    stage.wait(60)
    assert GEM in stage.entities
    stage.hear(m.CloseGroundContainer(CHEST))
    stage.wait(26)
    assert set(stage.entities) == {ME, CHEST}


def test_a_partners_offer_lasts_as_long_as_the_trade():
    stage = Stage()
    stage.hear(rat(), m.RegisterTrade(RAT, RAT), m.ResetTrade(RAT))
    stage.hear(m.AddToTrade(GEM, 2), create(GEM, weenie={"container_guid": RAT}))
    stage.wait(60)
    assert GEM in stage.entities
    stage.hear(m.CloseTrade(1))
    stage.wait(26)
    assert GEM not in stage.entities


def test_an_offer_that_comes_after_the_trade_has_closed_is_forgotten():
    stage = Stage()
    stage.hear(rat(), m.RegisterTrade(RAT, RAT), create(GEM, weenie={"container_guid": RAT}))
    stage.hear(m.CloseTrade(2), m.AddToTrade(GEM, 2))
    stage.wait(26)
    assert GEM not in stage.entities


def test_what_someone_else_picked_up_is_forgotten():
    stage = Stage()
    stage.hear(create(GEM, HOME), m.PickupEvent(GEM, position_seq=1))
    stage.wait(26)
    assert GEM not in stage.entities


def test_containers_that_hold_each_other_are_forgotten():
    stage = Stage()
    stage.hear(create(GEM, weenie={"container_guid": CHEST}))
    stage.hear(create(CHEST, weenie={"container_guid": GEM}))
    stage.wait(26)
    assert list(stage.entities) == [ME]


def away_for(stage, seconds):
    stage.hear(position(ME, FAR, 1, teleport=1))
    stage.wait(seconds)
    stage.hear(position(ME, HOME, 2, teleport=2))
    stage.wait(3)


def asked(stage):
    return [question.guid for question in stage.sent_of(m.ForceObjectDescSend)]


def test_one_answer_brings_back_all_that_the_server_has_kept_and_what_that_holds():
    stage = Stage()
    stage.hear(rat(), create(SWORD, parent=m.Attachment(RAT, 1)), create(CHEST, at(110)))
    before = stage.entities[RAT]
    away_for(stage, 30)
    assert (set(stage.entities), sorted(asked(stage))) == ({ME}, [RAT])
    stage.hear(m.ObjDescEvent(guid=RAT, visual_desc_seq=1))
    stage.wait(100)
    assert set(stage.entities) == {ME, RAT, SWORD, CHEST}
    assert stage.entities[SWORD].parent_guid == RAT
    assert stage.entities[RAT].position == before.position
    assert stage.entities[RAT].incarnation > before.incarnation
    assert RAT in stage.bodies
    assert stage.dispatcher.next_due() is None


def test_news_from_out_of_sight_brings_nothing_back_until_the_object_is_in_sight():
    stage = Stage()
    stage.hear(rat(), position(RAT, FAR, 1, teleport=1))
    stage.wait(26)
    stage.hear(position(RAT, at(2001), 2, teleport=1))
    assert RAT not in stage.entities
    stage.hear(position(RAT, at(7), 3, teleport=2))
    assert stage.entities[RAT].position == at(7)


def test_what_was_deleted_while_set_aside_or_is_long_gone_is_not_asked_about():
    stage = Stage()
    stage.hear(rat(), position(ME, FAR, 1, teleport=1))
    stage.wait(26)
    stage.hear(m.DeleteObject(RAT), position(ME, HOME, 2, teleport=2))
    stage.wait(5)
    later = Stage()
    later.hear(rat())
    away_for(later, 90)
    assert asked(stage) == asked(later) == []
    assert later.directory.forgetting.doubts.set_aside == {}


def test_after_a_doubtful_return_what_the_server_does_not_answer_for_is_removed():
    stage = Stage()
    stage.hear(rat(), create(CHEST, at(2)), create(GEM, at(150)))
    away_for(stage, 22)
    stage.hear(m.ObjDescEvent(guid=CHEST, visual_desc_seq=1))
    stage.wait(15)
    assert (set(stage.entities), sorted(asked(stage))) == ({ME, CHEST, GEM}, [RAT, CHEST])
    stage.order(MoveTo(at(80)))
    stage.wait(60)
    assert set(stage.entities) == {ME, CHEST}


def test_a_short_absence_raises_no_doubt():
    stage = Stage()
    stage.hear(rat())
    away_for(stage, 5)
    stage.wait(30)
    assert (set(stage.entities), asked(stage)) == ({ME, RAT}, [])


class Cellar(NoGeometry):
    def indoor_cell(self, cell):
        return IndoorCell(seen_from_outside=False, visible_cells=frozenset())


@pytest.mark.parametrize("reading_takes", [0, 10])
def test_the_count_for_an_object_in_a_closed_room_starts_once_the_room_has_been_read(reading_takes):
    stage = Stage(geometry=Cellar())
    worker = stage.dispatcher.actor_at(stage.crew.worker)
    worker.delay = lambda work: reading_takes if isinstance(work, ReadRooms) else 0
    stage.hear(create(GEM, Position(0x7F7F_0100, HOME.origin)))
    stage.wait(25 + reading_takes)
    assert GEM in stage.entities
    stage.wait(1)
    assert GEM not in stage.entities


@pytest.mark.parametrize("stall", [0, 3, 15])
@simulated(world="empty", log_off_time=0)
async def test_a_stall_at_the_moment_of_forgetting_loses_nothing(sim, stall):
    async with sim.connect() as alice:
        well = sim.server.spawn("Well", at=spot(0, 10))
        await alice.wait_until(lambda: well in alice.entities)
        sim.server.teleport("Alice", spot(0, 600))
        await trio.sleep(24)
        sim.server.teleport("Alice", spot())
        sim.server.blackout(inbound=False, outbound=True)
        await trio.sleep(stall)
        sim.server.blackout(inbound=False, outbound=False)
        await trio.sleep(30)
        assert well in sim.server.known_to("Alice")
        assert well in alice.entities

import pytest

from portalspace.actors.events.entities import Removal, Removed, Spawned
from portalspace.net import messages as m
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
    stage.hear(rat(), m.AddToTrade(GEM, 2), create(GEM, weenie={"container_guid": RAT}))
    stage.wait(60)
    assert GEM in stage.entities
    stage.hear(m.CloseTrade(1))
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

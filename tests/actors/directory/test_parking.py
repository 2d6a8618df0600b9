import pytest

from portalspace.actors.directory.parking import PARKING_LIMIT, Parking
from portalspace.net import messages as m
from tests.actors.directory.support import RAT, SWORD, Stage, at, create, position, rat


@pytest.mark.parametrize(("delay", "expected"), [(24.9, at(8)), (25.1, at(5))])
def test_an_early_update_is_applied_after_the_create_for_25_seconds(delay, expected):
    stage = Stage()
    stage.hear(position(RAT, at(8), 1, teleport=1))
    stage.wait(delay)
    stage.hear(rat(at(5)))
    assert stage.entities[RAT].position == expected
    assert len(stage.directory.intake.parking) == 0


def test_a_delete_purges_what_waited_and_leaves_no_tombstone():
    stage = Stage()
    stage.hear(position(RAT, at(8), 1, 1), create(SWORD, parent=m.Attachment(RAT, 1)))
    stage.hear(m.DeleteObject(RAT), m.DeleteObject(SWORD), rat(at(5)))
    assert stage.entities[RAT].position == at(5)
    assert SWORD not in stage.entities


def test_the_oldest_is_dropped_at_the_limit():
    parking = Parking()
    for guid in range(PARKING_LIMIT + 1):
        parking.park(m.PickupEvent(guid), guid, 0, guid, now=0)
    assert len(parking) == PARKING_LIMIT
    assert parking.release(0, now=0) == []
    assert parking.release(1, now=0) == [m.PickupEvent(1)]


def test_a_chain_of_waiting_children_needs_no_recursion():
    stage = Stage()
    chain = range(SWORD, SWORD + 1000)
    stage.queue(*(create(guid, parent=m.Attachment(guid - 1, 1)) for guid in chain))
    stage.hear(rat())
    assert all(guid in stage.entities for guid in chain)

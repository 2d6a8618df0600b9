import itertools
import math

import pytest

from portalspace.actors.directory import table
from portalspace.actors.errors import ConnectionLost
from portalspace.actors.events.entities import (
    EntityEvent,
    Placed,
    Removal,
    Removed,
    Spawned,
)
from portalspace.actors.events.session import Disconnected
from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.testing.scenarios.script import Meadow
from portalspace.world.motion.orders import Reposition
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.actors.directory.support import (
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


def story(stage):
    return [type(event).__name__ for event in stage.events(EntityEvent)]


def test_an_object_is_spawned_placed_and_removed():
    stage = Stage()
    stage.hear(rat())
    assert stage.entities[RAT].position == at(5)
    assert RAT in stage.bodies
    stage.hear(m.DeleteObject(RAT))
    assert story(stage) == ["Spawned", "Placed", "Removed"]
    assert list(stage.entities) == list(stage.bodies) == [ME]


def test_a_newer_instance_is_another_object():
    stage = Stage()
    stage.hear(rat(position_seq=50), rat(at(9), instance_seq=1), position(RAT, at(7), 1, 1, 0, 1))
    old, new = (event.entity for event in stage.events(Spawned))
    assert new.incarnation > old.incarnation
    assert [event.reason for event in stage.events(Removed)] == [Removal.REBORN]
    assert stage.entities[RAT].position == at(7)


def test_a_guid_created_again_under_the_same_instance_is_a_new_incarnation():
    stage = Stage()
    stage.hear(rat(), m.DeleteObject(RAT), rat())
    assert len({event.entity.incarnation for event in stage.events(Spawned)}) == 2


def test_a_refresh_takes_the_description_but_gates_the_physics():
    stage = Stage()
    stage.hear(rat(position_seq=5, state_seq=5))
    hidden = PhysicsState.HIDDEN
    stage.hear(create(RAT, at(50), name="Old Rat", position_seq=4, state=hidden, state_seq=6))
    entity = stage.entities[RAT]
    assert (entity.name, entity.reported_position, entity.physics_state) == (
        "Old Rat",
        at(5),
        hidden,
    )
    assert len(stage.events(Spawned)) == 1


@pytest.mark.parametrize(("old", "new"), [(1, 2), (0xFFFF, 0)])
def test_only_the_newest_instance_remains_in_any_order(old, new):
    messages = [
        rat(at(1), instance_seq=old),
        position(RAT, at(2), 9, teleport=1, instance=old),
        m.DeleteObject(RAT, old),
        rat(at(3), instance_seq=new),
        position(RAT, at(4), 1, teleport=1, instance=new),
    ]
    for order in itertools.permutations(messages):
        stage = Stage()
        stage.queue(*order)
        stage.wait(0)
        assert stage.directory.table.records[RAT].stamps.instance == new
        assert stage.entities[RAT].position == at(4)
        assert len(stage.events(Spawned)) - len(stage.events(Removed)) == 1
        assert set(stage.bodies) == {ME, RAT}


def test_the_player_is_never_deleted_but_can_be_reborn():
    stage = Stage()
    first = stage.world.player.incarnation
    stage.hear(m.DeleteObject(ME), m.InventoryRemoveObject(ME))
    assert stage.world.player.incarnation == first
    stage.hear(create(ME, at(3), creature=True, instance_seq=1))
    assert story(stage) == ["Removed", "Spawned", "Placed"]
    assert stage.world.player_versions["incarnation"] > first
    assert stage.dispatcher.actor_at(stage.crew.movement).space.player.position == at(3)


def test_a_player_created_before_it_is_named_gets_a_controller_in_place_of_its_body():
    stage = Stage(enter=False)
    stage.hear(create(ME, HOME, creature=True))
    remote = stage.bodies[ME]
    stage.hear(m.PlayerCreate(ME))
    assert stage.bodies[ME] != remote
    assert stage.dispatcher.actor_at(stage.crew.publication).slot.mover.body == stage.bodies[ME]
    assert len(stage.sent_of(m.LoginComplete)) == 1


def test_an_update_object_for_an_unknown_object_makes_no_body():
    stage = Stage()
    known = create(GEM, at(2))
    stage.hear(m.UpdateObject(guid=GEM, physics=known.physics, weenie=known.weenie))
    assert stage.entities[GEM].position is None
    assert GEM not in stage.bodies


def test_a_position_that_is_not_finite_spends_no_stamp():
    stage = Stage()
    nowhere = Position(HOME.cell, Vec3(float("nan"), 0.0, 0.0))
    stage.hear(rat(), position(RAT, nowhere, 1, 1), position(RAT, at(8), 1, 1))
    assert stage.entities[RAT].position == at(8)


def test_a_child_waits_for_its_parent_and_outlives_it_unattached():
    stage = Stage()
    stage.hear(create(SWORD, at(5), parent=m.Attachment(RAT, 1)))
    assert SWORD not in stage.entities
    stage.hear(rat())
    assert (stage.entities[SWORD].parent_guid, stage.entities[SWORD].position) == (RAT, None)
    stage.hear(rat(instance_seq=1))
    assert stage.entities[SWORD].parent_guid is None


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_parent_event_waits_for_whichever_is_missing(order):
    stage = Stage()
    messages = [rat(), create(SWORD, at(1)), m.ParentEvent(RAT, SWORD, child_position_seq=1)]
    stage.hear(*(messages[index] for index in order))
    assert (stage.entities[SWORD].parent_guid, stage.entities[SWORD].position) == (RAT, None)
    assert SWORD not in stage.bodies


def test_pickup_parent_and_position_share_one_stamp():
    stage = Stage()
    stage.hear(rat(), create(SWORD, at(1)), m.PickupEvent(SWORD, position_seq=2))
    stage.hear(m.ParentEvent(RAT, SWORD, child_position_seq=2), position(SWORD, at(2), 2))
    assert (stage.entities[SWORD].parent_guid, stage.entities[SWORD].position) == (None, None)
    stage.hear(m.ParentEvent(RAT, SWORD, child_position_seq=3), position(SWORD, at(2), 4))
    assert (stage.entities[SWORD].parent_guid, stage.entities[SWORD].position) == (None, at(2))
    assert stage.events(Placed)[-1].entity.guid == SWORD


def test_a_flood_of_objects_ends_the_session_with_the_reason(monkeypatch):
    monkeypatch.setattr(table, "ENTITY_LIMIT", 5)
    stage = Stage()
    stage.queue(*(create(GEM + n) for n in range(10)))
    stage.dispatcher.run_until_idle()
    (end,) = stage.events(Disconnected)
    assert isinstance(end.error, ConnectionLost)
    assert "more than 5 objects" in str(end.error)
    assert not stage.entities


@pytest.mark.parametrize("nonsense", [math.nan, math.inf])
def test_a_velocity_that_is_not_finite_counts_as_none(nonsense):
    stage, velocity = Stage(), Vec3(1.0, nonsense, 1.0)
    stage.hear(rat(velocity=velocity))
    stage.hear(position(RAT, at(9), stamp=1, teleport=1, velocity=velocity))
    assert [event.entity.velocity for event in stage.events(Placed)] == [Vec3()] * 2


def test_a_player_that_is_replaced_is_not_put_where_a_host_only_asked_to_go():
    stage = Stage(geometry=Meadow())
    stage.order(Reposition(at(250)))

    stage.hear(m.PlayerCreate(RAT))
    stage.wait(1)

    assert stage.entities[ME].position.distance_to(at()) < 0.01
    assert ME in stage.bodies

from portalspace.actors.directory.items import PROPERTY_LIMIT
from portalspace.actors.events.entities import Updated
from portalspace.net import messages as m
from portalspace.net.names import PropertyInt
from tests.actors.directory.support import CHEST, GEM, ME, SWORD, Stage, at, create, position


def whereabouts(stage, guid):
    entity = stage.entities[guid]
    return entity.container_guid, entity.wielder_guid, entity.position, guid in stage.bodies


def test_an_item_goes_from_the_ground_to_pack_to_hand_and_back():
    stage = Stage()
    stage.hear(create(SWORD, at(1)), m.ItemServerSaysContainId(SWORD, ME))
    assert whereabouts(stage, SWORD) == (ME, None, None, False)
    stage.hear(m.PickupEvent(SWORD, position_seq=1), m.WieldItem(SWORD, 0x10_0000))
    assert whereabouts(stage, SWORD) == (None, ME, None, False)
    assert stage.entities[SWORD].description.wielded_location == 0x10_0000
    stage.hear(m.ItemServerSaysMoveItem(SWORD), position(SWORD, at(2), 2))
    assert whereabouts(stage, SWORD) == (None, None, at(2), True)


def test_a_position_overtaken_by_the_pickup_does_not_lose_the_item():
    stage = Stage()
    stage.hear(create(GEM, at(1)), m.ItemServerSaysContainId(GEM, ME))
    stage.hear(position(GEM, at(2), 1), m.PickupEvent(GEM, position_seq=2))
    stage.wait(60)
    assert whereabouts(stage, GEM) == (ME, None, None, False)


def test_a_stack_keeps_its_value_and_burden_in_step():
    stage = Stage()
    stage.hear(create(GEM, weenie={"container_guid": ME, "stack_size": 10, "burden": 50}))
    stage.hear(m.SetStackSize(guid=GEM, stack_size=4, value=40))
    description = stage.entities[GEM].description
    assert (description.stack_size, description.value, description.burden) == (4, 40, 20)


def test_properties_apply_in_order_of_arrival_and_only_a_change_is_an_event():
    stage = Stage()
    for seq, value in [(9, 1), (3, 2), (4, 2)]:
        stage.hear(m.PrivateUpdatePropertyInt(seq=seq, key=PropertyInt.VALUE, value=value))
    player = stage.world.player
    assert player.properties == {("int", PropertyInt.VALUE): 2}
    assert player.description.value == 2
    assert len(stage.events(Updated)) == 2


def test_the_properties_of_one_object_are_bounded():
    stage = Stage()
    stage.hear(create(GEM, at(1)))
    keys = range(1000, 1001 + PROPERTY_LIMIT)
    stage.queue(*(m.PublicUpdatePropertyBool(guid=GEM, key=key, value=True) for key in keys))
    stage.wait(0)
    assert [key for _, key in stage.entities[GEM].properties] == list(keys[1:])


def test_a_reopened_chest_loses_what_was_taken_meanwhile():
    stage = Stage()
    inside = {"container_guid": CHEST}
    stage.hear(create(CHEST, at(1)), create(GEM, weenie=inside), create(SWORD, weenie=inside))
    stage.hear(m.ViewContents(CHEST, (m.ContainedItem(SWORD),)))
    assert [stage.entities[guid].container_guid for guid in (GEM, SWORD)] == [None, CHEST]

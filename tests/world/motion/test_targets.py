import pytest

from portalspace.world.motion.orders import Follow, MoveTo, Target
from portalspace.world.motion.results import Result
from tests.world.motion.support import OTHER, PLAYER, Scene, at

ITEM, PACK = 3, 4

LOSSES = {
    "removed": lambda scene: scene.space.remove(OTHER, scene.now),
    "reborn": lambda scene: scene.add(at(0, 50), incarnation=2),
    "teleported": lambda scene: scene.space.teleport(OTHER, at(0, 60), scene.now),
    "picked up": lambda scene: scene.space.set_holder(OTHER, 9, scene.now),
    "wielded": lambda scene: scene.space.set_holder(OTHER, 9, scene.now, wielded=True),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("verb", [MoveTo, Follow])
def test_a_lost_target_ends_the_move(verb, loss):
    scene = Scene()
    scene.add(at(0, 50))
    scene.ask(verb(Target(OTHER)))
    scene.run(1)
    LOSSES[loss](scene)
    scene.run(2)
    assert scene.results() == [Result.TARGET_LOST]
    assert scene.is_at_rest


def test_a_reborn_guid_is_not_the_target_that_was_asked_for():
    scene = Scene()
    scene.add(at(0, 5), incarnation=2)
    scene.ask(MoveTo(Target(OTHER, incarnation=1)))
    assert scene.results() == [Result.NO_TARGET]


def test_a_move_waits_for_its_targets_body():
    scene = Scene()
    scene.ask(MoveTo(Target(OTHER, 1)))
    scene.run(9)
    scene.add(at(0, 40))
    scene.run(6)
    assert scene.results() == [Result.DONE]


def test_a_watch_without_a_first_update_times_out_after_ten_seconds():
    scene = Scene()
    scene.ask(MoveTo(Target(OTHER)))
    scene.run(9.9)
    assert scene.results() == []
    scene.run(0.8)
    assert scene.results() == [Result.NO_TARGET]
    assert scene.is_at_rest


def test_a_target_deleted_before_it_had_a_body_is_not_waited_for():
    scene = Scene()
    scene.ask(MoveTo(Target(OTHER)))
    scene.space.remove(OTHER, scene.now)
    assert scene.results() == [Result.NO_TARGET]


def test_a_quiet_target_never_times_out():
    scene = Scene()
    scene.add(at(0, 90))
    scene.ask(MoveTo(Target(OTHER), run=False))
    scene.run(35)
    assert scene.results() == [Result.DONE]


def test_a_move_to_an_item_in_a_pack_goes_to_whoever_carries_the_pack():
    scene = Scene()
    carrier = scene.add(at(0, 15))
    scene.space.set_holder(PACK, OTHER, scene.now)
    scene.space.set_holder(ITEM, PACK, scene.now)
    scene.ask(MoveTo(Target(ITEM, 7)))
    scene.run(4)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(carrier.position) < 1.6


def test_what_the_player_holds_is_already_reached():
    scene = Scene()
    scene.space.set_holder(ITEM, PLAYER, scene.now)
    scene.ask(MoveTo(Target(ITEM)))
    assert scene.results() == [Result.DONE]


def test_a_cycle_of_holders_leads_nowhere():
    scene = Scene()
    scene.space.set_holder(ITEM, PACK, scene.now)
    scene.space.set_holder(PACK, ITEM, scene.now)
    assert scene.space.find(ITEM) is None

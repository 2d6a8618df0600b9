import pytest

from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Placed, PlacementCause, PlacementFailed
from portalspace.actors.protocol.placement import Ending
from portalspace.net import messages as m
from portalspace.sandbox import GEOMETRY, spot
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import (
    ARROW,
    HERE,
    PLAYER,
    RAT,
    STRANGER,
    THERE,
    UNMAPPED,
    Meadow,
    create,
)
from portalspace.world.geometry import NO_GEOMETRY, ground_under
from portalspace.world.motion.orders import Reposition
from portalspace.world.terrain import WATER, Landblock
from portalspace.world.vectors import Vec3
from tests.actors.orderings import INBOUND, PLACEMENT, PUBLICATION
from tests.actors.set_position.support import Bench

FAR = HERE.moved(Vec3(80, 80))


class Coast(Meadow):
    """Open sea lies east of the meadow."""

    def terrain(self, landblock):
        sea = Landblock.sampled(landblock, lambda x, y: 0.0, lambda x, y: WATER)
        return super().terrain(landblock) or sea


def steps_of(bench, since=0):
    names = {name for _, _, name in PUBLICATION}
    turns = bench.trace.deliveries[since:]
    return [(t.sender, t.receiver, t.message) for t in turns if t.message in names]


def test_first_entry_of_the_player_takes_every_step_in_order():
    bench = Bench()

    bench.given(create(PLAYER))

    assert steps_of(bench) == PUBLICATION
    assert bench.endings == [(0, Ending.COMMITTED, "")]


@pytest.mark.parametrize(
    ("news", "guid", "goal", "route"),
    [
        (create(STRANGER, THERE), STRANGER, THERE, PlacementCause.FIRST_ENTRY),
        (script.move(PLAYER, THERE, stamp=1, forces=1), PLAYER, THERE, PlacementCause.FORCED),
        (script.teleport(PLAYER, THERE), PLAYER, THERE, PlacementCause.TELEPORT),
        (script.teleport(RAT, THERE), RAT, THERE, PlacementCause.TELEPORT),
        (script.move(RAT, FAR, stamp=1), RAT, FAR, PlacementCause.REMOTE_SNAP),
        (script.move(ARROW, THERE, stamp=1), ARROW, THERE, PlacementCause.PROJECTILE),
    ],
    ids=lambda value: value if isinstance(value, PlacementCause) else "",
)
def test_every_other_route_takes_the_same_steps_without_publication(news, guid, goal, route):
    bench = Bench()
    bench.given(create(PLAYER), create(RAT, script.AHEAD), create(ARROW, state=script.FLYING))
    since = bench.trace.count

    bench.given(news)

    assert steps_of(bench, since) == PLACEMENT
    assert (bench.seen(Placed)[-1].entity.guid, bench.seen(Placed)[-1].route) == (guid, route)
    assert bench.actors.movement.space.get(guid).position.distance_to(goal) < 0.01


def test_the_answer_to_a_forced_position_never_leaves_under_a_later_teleports_stamp():
    bench = Bench()
    bench.given(create(PLAYER))
    bench.hear(script.move(PLAYER, THERE, stamp=1, forces=1))
    bench.step([INBOUND, *PLACEMENT, ("directory", "movement", "Suspend")])
    bench.step([("directory", "movement", "Relocate")])

    bench.hear(script.move(PLAYER, HERE, stamp=2, forces=1, teleports=1))
    bench.step([INBOUND])
    bench.wait(2)

    assert ("Outbound", "position_authority") in bench.fingerprint().rejections


def test_a_hosts_placement_is_answered_when_it_is_committed():
    bench = Bench()
    bench.given(create(PLAYER))

    request = bench.hosts[0].perform(Reposition(THERE))
    bench.wait(2)

    assert bench.error_of(request) is None
    assert bench.seen(Placed)[-1].route is PlacementCause.HOST
    bench.require_placed(PLAYER, THERE)


@pytest.mark.parametrize(
    ("news", "reason"),
    [
        (script.teleport(RAT, THERE), "a newer placement superseded it"),
        (script.delete(RAT), "the entity left the world"),
        (script.pick_up(RAT), "the entity left the world"),
    ],
    ids=["teleport", "delete", "pickup"],
)
def test_a_deferred_placement_is_cancelled_and_its_timer_with_it(news, reason):
    bench = Bench()
    bench.given(create(RAT, UNMAPPED))

    bench.given(news)

    assert bench.endings[0] == (0, Ending.CANCELLED, reason)
    bench.wait(20)
    assert "Resume" not in [turn.message for turn in bench.trace.deliveries]


def test_a_lost_cell_is_tried_ever_more_slowly_until_the_deadline():
    bench = Bench()

    bench.given(create(PLAYER, UNMAPPED))
    bench.wait(60)

    tries = [round(turn.time, 2) for turn in bench.trace.deliveries if turn.message == "Resume"]
    assert tries == [0.05, 0.15, 0.35, 0.75, 1.55, 3.15, 6.35, 11.35, 16.35, 21.35, 25]
    assert bench.endings == [
        (25, Ending.EXPIRED, f"there is no data for cell 0x{UNMAPPED.cell:08X}")
    ]
    assert len(bench.seen(PlacementFailed)) == 1


def test_a_runner_that_cannot_be_placed_is_not_shown_running_on_the_spot():
    bench = Bench()
    bench.given(create(PLAYER), create(RAT, THERE))
    bench.wait(1)
    bench.given(m.encode(m.VectorUpdate(guid=RAT, velocity=Vec3(3, 0, 9), vector_seq=1)))
    bench.wait(0.4)

    bench.given(script.teleport(RAT, UNMAPPED))
    bench.wait(60)

    assert [each.entity.velocity for each in bench.seen(PlacementFailed)] == [Vec3()]


def test_a_cell_that_turns_up_in_time_is_entered():
    ground = Meadow()
    bench = Bench(ground)
    bench.given(create(PLAYER, UNMAPPED))
    bench.dispatcher.advance(10)

    ground.terrain = GEOMETRY.terrain
    bench.wait(5)

    assert bench.endings == [(11.35, Ending.COMMITTED, "")]


def test_a_rejected_placement_is_tried_seven_times_and_a_later_position_still_places():
    bench = Bench(Coast())

    bench.given(create(PLAYER, UNMAPPED))
    bench.wait(10)

    times = [0, 0.05, 0.15, 0.35, 0.75, 1.55, 3.15]
    assert bench.endings == [(time, Ending.REJECTED, "no valid position") for time in times]
    assert [each.reason for each in bench.seen(PlacementFailed)] == ["no valid position"]
    bench.given(script.move(PLAYER, HERE, stamp=1))
    bench.require_placed(PLAYER, HERE)


def test_a_host_that_places_the_player_in_the_sea_is_refused_and_the_player_stays():
    bench = Bench(Coast())
    bench.given(create(PLAYER))

    request = bench.hosts[0].perform(Reposition(UNMAPPED))
    bench.wait(10)

    assert isinstance(bench.error_of(request), ActionRefused)
    bench.require_placed(PLAYER, HERE)


@pytest.mark.parametrize(("height", "ends_at"), [(-5.0, 0.0), (0.3, 0.0), (30.0, 30.0)])
def test_a_body_is_lifted_out_of_the_ground_and_stepped_down_to_it(height, ends_at):
    bench = Bench()

    bench.given(create(PLAYER, HERE.at_height(height)))

    assert bench.position_of(PLAYER).origin.z == pytest.approx(ends_at, abs=0.01)


def test_without_terrain_a_body_keeps_the_servers_height():
    bench = Bench(NO_GEOMETRY)

    bench.given(create(PLAYER, HERE.at_height(-5.0)))

    assert bench.position_of(PLAYER).origin.z == -5


def test_a_body_put_on_a_cliffs_face_slides_down_to_ground_that_can_be_walked():
    bench, face = Bench(GEOMETRY), spot(130, 0)
    assert not ground_under(GEOMETRY, face).walkable

    bench.given(create(PLAYER, face))
    assert not bench.actors.movement.space.player.on_walkable
    bench.wait(20)

    assert bench.position_of(PLAYER).origin.z < face.origin.z - 5
    assert bench.actors.movement.space.player.on_walkable


def test_a_body_in_a_lake_stands_below_the_surface():
    bench, lake = Bench(GEOMETRY), spot(-215, -130)
    ground = ground_under(GEOMETRY, lake)
    assert ground.water_depth > 0

    bench.given(create(PLAYER, lake.at_height(-50)))

    assert bench.position_of(PLAYER).origin.z == pytest.approx(lake.origin.z, abs=0.01)
    assert bench.actors.movement.space.player.on_walkable


def test_the_player_slides_clear_of_a_monster_but_stands_within_another_player():
    bench = Bench()
    bench.given(create(RAT, HERE), create(STRANGER, THERE))

    bench.given(create(PLAYER, HERE))
    assert 0.9 < bench.position_of(PLAYER).distance_to(HERE) < 2

    bench.given(script.teleport(PLAYER, THERE))
    bench.require_placed(PLAYER, THERE)
    assert bench.seen(Placed)[-1].touched == (STRANGER,)


def test_a_body_that_leaves_before_collisions_are_dispatched_is_not_reported():
    bench = Bench()
    bench.given(create(PLAYER), create(STRANGER, THERE))
    bench.hear(script.teleport(PLAYER, THERE), script.delete(STRANGER))

    bench.step([INBOUND, *PLACEMENT[:2], INBOUND])
    bench.given()

    assert bench.seen(Placed)[-1].touched == ()

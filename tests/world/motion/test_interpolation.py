import pytest

from portalspace.world.motion.commands import RUN_FORWARD
from portalspace.world.motion.interpolation import MAX_POINTS
from portalspace.world.motion.server_movement import Approach, ServerMovement
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world.motion.support import OTHER, STEPS, Hills, Scene, at, state
from tests.world.motion.vectors import near

# A wall of rock between y = 120 and y = 168, with level ground on both sides.
WALL = Hills(lambda x, y: 60 if y == 144 else 0)


@pytest.mark.parametrize("step", STEPS)
def test_a_remote_body_glides_to_a_report_and_takes_its_heading_and_height(step):
    scene = Scene(step)
    body, report = scene.add(at(5, 0)), at(5, 6, z=1, heading=77)
    scene.space.receive_position(OTHER, report, scene.now)
    scene.run(0.4)
    assert body.is_interpolating
    assert body.position.distance_to(at(5, 0)) == near(8 * 0.4)
    scene.run(0.8)
    assert (body.position.origin, body.heading) == (report.origin, near(77))
    assert not body.is_interpolating
    assert scene.is_at_rest


def test_a_report_takes_a_body_indoors():
    scene = Scene()
    body, room = scene.add(at(5, 0)), Position(0x80800105, Vec3(106, 102, -2))
    scene.space.receive_position(OTHER, room, scene.now)
    scene.run(1)
    assert body.position.cell == room.cell


@pytest.mark.parametrize("step", STEPS)
def test_a_correction_costs_a_runner_little_ground(step):
    scene = Scene(step)
    body = scene.add(at())
    scene.tell(OTHER, state(forward=RUN_FORWARD, forward_speed=3))
    for second in range(1, 5):
        scene.run(1)
        assert body.position.distance_to(at(0, 12 * second)) < 0.4
        scene.space.receive_position(OTHER, at(0.2 * (second % 2), 12 * second), scene.now)


def test_a_body_in_a_move_to_keeps_its_own_heading():
    scene = Scene()
    body = scene.add(at(5, 0))
    scene.tell(OTHER, ServerMovement(Approach(at(5, 14))))
    scene.space.receive_position(OTHER, at(5, 2, heading=200), scene.now)
    scene.run(1)
    assert body.heading == near(0)


def test_a_report_far_from_the_player_snaps_and_one_in_the_air_is_ignored():
    scene = Scene()
    body = scene.add(at(90, 0))
    scene.space.receive_position(OTHER, at(91, 0, z=2), scene.now, grounded=False)
    assert scene.is_at_rest
    scene.space.receive_position(OTHER, at(96, 0), scene.now)
    assert body.position == at(96, 0)


def test_the_oldest_points_are_dropped():
    scene = Scene()
    body = scene.add(at())
    for metres in range(1, 31):
        scene.space.receive_position(OTHER, at(metres), scene.now)
    points = body.interpolation.points
    assert (len(points), points[0].position) == (MAX_POINTS, at(11))


def blocked_body(scene, *reports):
    body = scene.add(at(0, 19.9))
    for report in reports:
        scene.space.receive_position(OTHER, report, scene.now)
    return body


def test_a_stall_on_the_only_point_snaps_at_the_fifth_step():
    scene = Scene(geometry=WALL)
    body = blocked_body(scene, at(0, 70))
    scene.run(0.8)
    assert body.position == at(0, 19.9)
    scene.run(0.2)
    assert body.position == at(0, 70)


def test_a_fourth_stall_snaps_to_the_last_point():
    scene = Scene(geometry=WALL)
    body = blocked_body(scene, *(at(0, 70 + metres) for metres in range(6)))
    scene.run(3.8)
    assert body.position == at(0, 19.9)
    scene.run(0.2)
    assert body.position == at(0, 75)


def test_a_stall_close_to_the_point_is_no_failure():
    scene = Scene(geometry=WALL)
    body = scene.add(at(0, 20.2))
    scene.space.receive_position(OTHER, at(0, 20.35), scene.now)
    scene.run(2)
    assert body.position == at(0, 20.2)
    assert scene.is_at_rest

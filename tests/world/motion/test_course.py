"""A remote body on a course is where stepping would have it, and costs no steps."""

import gc
import math
import random

import pytest

from portalspace.actors.protocol.bodies import Mover
from portalspace.runtime.garbage import rare_collections
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.motion import commands
from portalspace.world.motion.body import Body
from portalspace.world.motion.course import MOST_NEWS, RemoteCourse
from portalspace.world.motion.manager import MovementManager
from portalspace.world.motion.orders import Follow, MoveTo, Target
from portalspace.world.motion.outputs import Moved
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import Approach, Face, ServerMovement
from portalspace.world.motion.track import LONGEST_SILENCE, Track
from portalspace.world.physics_state import HAS_GRAVITY
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import ZERO, Vec3
from tests.world import indoors
from tests.world.motion.support import OTHER, Hills, Scene, at, state
from tests.world.motion.vectors import angle

STEP = 1 / 30
HILLS = Hills(lambda x, y: 6 * math.sin(x / 30) + 5 * math.cos(y / 40))
RUN = state(forward=commands.RUN_FORWARD)
MOVER = Mover(OTHER, 1, 1, HUMAN.shape(), 1.0, True, HAS_GRAVITY)


def track(start, *news, geometry=NO_GEOMETRY, step=0.2):
    return Track(MOVER, geometry, step, start, news)


def course(began, start, *news):
    return RemoteCourse(began, track(start, *news), track(start))


def random_news(draw, here):
    near = here.moved(Vec3(draw.uniform(-9, 9), draw.uniform(-9, 9)))
    return draw.choice(
        [
            RUN,
            state(),
            state(forward=commands.WALK_FORWARD, sidestep=commands.SIDESTEP_RIGHT),
            state(forward=commands.RUN_FORWARD, turn=commands.TURN_RIGHT, turn_speed=-0.5),
            state(turn=commands.TURN_RIGHT),
            ServerMovement(Approach(near)),
            ServerMovement(Face(draw.uniform(0, 360))),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("place", ["no terrain", "hills", "dungeon"])
def test_a_reader_gets_the_same_answers_as_from_stepping(place, seed):
    draw, geometry, start = random.Random(seed), NO_GEOMETRY, at()
    if place == "hills":
        geometry, start = HILLS, at(z=HILLS.terrain(0x8080).ground_at(100, 100).z + 0.005)
    elif place == "dungeon":
        row = draw.choice(indoors.rows("walks"))
        geometry, start = indoors.geometry(), indoors.position(row["cell"], row["pos"])
    scene = Scene(STEP, geometry, start)
    body = scene.add(start)
    for _ in range(12):
        # As a server does, it reports where the body is, and then what it does next.
        news = random_news(draw, body.position)
        reckoned = track(body.position, geometry=geometry, step=STEP).plus(news, scene.now)
        scene.tell(OTHER, news)
        for _ in range(draw.randint(1, 6)):
            scene.run(9 * STEP)
            seen, _ = reckoned.pose_at(scene.now)
            # The body may be a step behind, which at a run is 13 cm.
            assert seen.distance_to(body.position) < 0.3, news
            assert angle(seen.heading, body.heading) < 6, news


def test_what_was_asked_before_changes_no_answer():
    news = (0.0, ServerMovement(Approach(at(17, 9)))), (2.0, Vec3(1, 0, 5))
    asked_often, times = track(at(), *news), [2 + n / 7 for n in range(60)]

    answers = [asked_often.pose_at(now) for now in times]

    assert answers == [track(at(), *news).pose_at(now) for now in times]
    assert answers[::-1] == [asked_often.pose_at(now) for now in reversed(times)]


def test_a_jump_rises_and_lands():
    jump = track(at(), (0.0, Vec3(2, 0, 5)))

    assert jump.pose_at(0.6)[0].origin.z > 1
    assert jump.is_over(1.5)
    assert jump.pose_at(1.5)[0].distance_to(at(2.04, 0)) < 0.1


def test_a_stroll_to_a_place_ends_there():
    stroll = track(at(5, 0), (0.0, ServerMovement(Approach(at(17, 0)))))

    position, velocity = stroll.pose_at(10)

    assert position.distance_to(at(17, 0)) == pytest.approx(0.48 + 0.6, abs=0.02)
    assert (velocity, stroll.is_over(10), stroll.is_over(2)) == (ZERO, True, False)
    assert stroll.range == pytest.approx(12)


def test_a_body_that_set_off_at_a_run_still_runs_after_a_report_near_its_goal():
    order = ServerMovement(Approach(at(0, 30))).going_on_from(at())

    assert track(at(0, 20), (0.0, order)).pose_at(1)[1].length == pytest.approx(4)


def test_a_runner_of_whom_nothing_more_is_heard_stops():
    runner = track(at(), (0.0, RUN))

    assert runner.pose_at(1e6)[0].distance_to(at(0, 4 * LONGEST_SILENCE)) < 0.01


@pytest.mark.parametrize(("error", "glides"), [(0.4, False), (2, True), (30, False)])
def test_a_body_glides_to_a_report_that_is_neither_very_near_nor_far(error, glides):
    before = course(0.0, at(), (0.0, RUN))

    after = before.then(track(at(error, 4), (1.0, RUN)), 1.0)

    assert after.pose_at(1.0)[0].distance_to(at(0 if glides else error, 4)) < 0.01
    assert after.pose_at(2.0)[0].distance_to(at(error, 8)) < 0.01


def after_a_stall():
    """A runner that turns out to be 10 m to the side, five seconds after its last report."""
    return course(0.0, at(), (0.0, RUN)).then(track(at(10, 20), (5.0, RUN)), 5.0)


def test_a_report_in_the_glide_after_a_stall_makes_no_jump():
    gliding = after_a_stall()

    after = gliding.then(track(at(10, 21.2), (5.3, RUN)), 5.3)

    assert after.pose_at(5.3)[0].distance_to(gliding.pose_at(5.3)[0]) < 0.01
    assert after.pose_at(7.0)[0].distance_to(at(10, 28)) < 0.01


def test_late_reports_cost_no_reckoning_and_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(Track, "pose_at", lambda *_: pytest.fail("nobody asked"))
    latest = after_a_stall()
    first = latest

    for number in range(1, 10):
        now = 5 + 0.3 * number
        latest = latest.then(track(at(10, 4 * now), (now, RUN)), now)

    assert not [each for each in gc.get_referrers(first) if isinstance(each, RemoteCourse)]


def test_a_course_takes_only_so_much_news():
    running = course(0.0, at())
    for second in range(MOST_NEWS):
        running = running.plus(RUN, second)

    assert running.plus(RUN, MOST_NEWS) is None


def running_scene():
    scene = Scene()
    body = scene.add(at(0, 5))
    scene.space.set_course(OTHER, course(scene.now, at(0, 5), (scene.now, RUN)), scene.now)
    return scene, body


def test_a_runner_wakes_nothing_and_gives_no_poses():
    scene, _ = running_scene()

    assert scene.is_at_rest
    scene.run(5)
    assert not scene.all(Moved)


def test_a_body_goes_on_from_where_its_course_ends():
    scene, body = running_scene()
    scene.run(3)

    scene.space.receive_physics_state(OTHER, HAS_GRAVITY, scene.now)
    scene.run(2)

    assert scene.all(Moved)[-1].position == body.position
    assert body.position.distance_to(at(0, 25)) < 0.1


def test_a_body_on_a_course_can_be_followed():
    scene, _ = running_scene()
    scene.run(3)

    scene.ask(Follow(Target(OTHER)))
    scene.run(8)

    assert scene.player.position.distance_to(at(0, 49)) < 7


def test_a_body_that_was_walked_up_to_rests_again():
    scene = Scene()
    scene.add(at(0, 5))
    stroll = scene.now, ServerMovement(Approach(at(9, 5)))
    scene.space.set_course(OTHER, course(scene.now, at(0, 5), stroll), scene.now)
    scene.run(20)

    scene.ask(MoveTo(Target(OTHER)))
    scene.run(10)

    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(at(7.9, 5)) < 1.7
    assert scene.is_at_rest


def test_reading_a_track_leaves_nothing_for_the_cycle_collector():
    def bodies():
        return sum(isinstance(each, Body | MovementManager) for each in gc.get_objects())

    with rare_collections():
        gc.collect(0)
        before = bodies()
        track(at(10, 10), (0.0, RUN)).pose_at(1.0)
        assert bodies() <= before


def test_a_body_that_its_speed_presses_into_the_corner_of_a_pit_comes_to_stand():
    rows = {48: (9, 50, 57), 72: (54, 1, 33), 96: (35, 52, 55), 120: (8, 43, 24)}
    pit = Hills(lambda x, y: rows[y][int(x) // 24 - 3] if y in rows and 72 <= x <= 120 else 60)
    falling = track(at(z=51.2), (0.0, Vec3(4, -4, 8)), geometry=pit)
    assert falling.is_over(30)

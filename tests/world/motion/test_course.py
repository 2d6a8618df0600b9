"""A remote body on a course is where eager stepping would have it, and costs no steps."""

import math
import random

import pytest

from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.motion import commands
from portalspace.world.motion.orders import Follow, Target
from portalspace.world.motion.outputs import Moved
from portalspace.world.motion.server_movement import Approach, Face, ServerMovement
from portalspace.world.vectors import Vec3
from tests.world import indoors
from tests.world.motion.support import OTHER, Hills, Scene, at, state
from tests.world.motion.vectors import angle

STEP = 1 / 30
HILLS = Hills(lambda x, y: 6 * math.sin(x / 30) + 5 * math.cos(y / 40))
RUN = state(forward=commands.RUN_FORWARD)


def seen(scene, guid=OTHER):
    """What a reader makes of the newest pose."""
    pose = [each for each in scene.all(Moved) if each.guid == guid][-1]
    return pose.course.pose_at(scene.now)[0] if pose.course else pose.position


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
def test_a_reader_gets_the_same_answers_as_from_eager_stepping(place, seed):
    draw, geometry, start = random.Random(seed), NO_GEOMETRY, at()
    if place == "hills":
        geometry, start = HILLS, at(z=HILLS.terrain(0x8080).ground_at(100, 100).z + 0.005)
    elif place == "dungeon":
        row = draw.choice(indoors.rows("walks"))
        geometry, start = indoors.geometry(), indoors.position(row["cell"], row["pos"])
    eager, lazy = scenes = [Scene(STEP, geometry, start, eager=each) for each in (True, False)]
    for scene in scenes:
        scene.add(start)
        scene.space.force(OTHER, start, scene.now)
    read_from_a_course = 0
    for _ in range(12):
        # As a server does, it reports where the body is, and then what it does next.
        report, news = seen(eager), random_news(draw, seen(eager))
        for scene in scenes:
            scene.space.receive_position(OTHER, report, scene.now)
            scene.tell(OTHER, news)
        for _ in range(draw.randint(1, 6)):
            for scene in scenes:
                scene.run(9 * STEP)
            read_from_a_course += scene.all(Moved)[-1].course is not None
            # Either may be a step behind, which at a run is 13 cm.
            assert seen(lazy).distance_to(seen(eager)) < 0.3, news
            assert angle(seen(lazy).heading, seen(eager).heading) < 6, news
    assert read_from_a_course > 5


def test_a_runner_wakes_nothing_between_its_reports():
    scene = Scene(eager=False)
    scene.add(at(5, 0))
    scene.tell(OTHER, RUN)
    for second in range(1, 6):
        assert scene.space.next_step_at() > scene.now + 1
        scene.run(1)
        assert seen(scene).distance_to(at(5, 4 * second)) < 0.2
        scene.space.receive_position(OTHER, at(5.1, 4 * second), scene.now)
        scene.drain()
    assert len(scene.all(Moved)) == 6


@pytest.mark.parametrize(
    ("report", "is_confirmed"),
    [(at(5.4, 4), True), (at(5.6, 4), False), (at(5, 3), False), (at(5, 4, heading=20), False)],
)
def test_a_report_that_readers_have_already_used_makes_no_news(report, is_confirmed):
    scene = Scene(eager=False)
    scene.add(at(5, 0))
    scene.tell(OTHER, RUN)
    scene.run(1)
    shown = scene.all(Moved)[-1].course.confirmed_by(report, scene.now)
    scene.space.receive_position(OTHER, report, scene.now, is_shown=shown is not None)
    assert (shown is not None) == (not scene.space.drain()) == is_confirmed
    if shown:
        scene.run(2)
        scene.tell(OTHER, state())
        assert seen(scene).distance_to(shown.pose_at(scene.now)[0]) < 1e-6
        assert seen(scene).distance_to(at(5.4, 12)) < 0.01


def test_a_stroll_to_a_place_ends_there_and_takes_a_few_poses():
    scene = Scene(eager=False)
    scene.add(at(5, 0))
    scene.tell(OTHER, ServerMovement(Approach(at(17, 0))))
    scene.run(10)
    assert seen(scene).distance_to(at(17, 0)) == pytest.approx(0.48 + 0.6, abs=0.02)
    assert len(scene.all(Moved)) <= 4
    assert scene.is_at_rest


def test_a_body_that_is_followed_leaves_its_course():
    scene = Scene(eager=False)
    scene.add(at(0, 5))
    scene.tell(OTHER, RUN)
    scene.run(3)
    scene.ask(Follow(Target(OTHER)))
    scene.run(8)
    assert scene.player.position.distance_to(seen(scene)) < 7
    assert seen(scene).distance_to(at(0, 49)) < 0.9

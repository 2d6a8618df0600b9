"""A player in the dungeon and the town of the indoor conformance set."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.collision.placement import is_free
from portalspace.world.motion.clock import LONGEST_STEP, SHORTEST_STEP
from portalspace.world.motion.orders import HoldKeys, Jump, MoveTo, Target, TurnTo
from portalspace.world.motion.outputs import Contact, Finished, Moved, PositionReport, StateReport
from portalspace.world.motion.passage import are_joined
from portalspace.world.motion.results import Result
from portalspace.world.physics_state import EDGE_SLIDE, ETHEREAL, HAS_GRAVITY, MISSILE
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world import indoors
from tests.world.motion.support import OTHER, PLAYER, Scene

pytestmark = pytest.mark.conformance

STANDING = [
    indoors.position(row["cell"], row["pos"]) for row in indoors.rows("sweeps") if not row["quirk"]
]


def scene_at(start, step=LONGEST_STEP):
    scene = Scene(step, indoors.geometry(), start)
    scene.player.shape = indoors.human()
    scene.player.physics_state |= EDGE_SLIDE
    return scene


def finish(scene, order, seconds=60):
    token = object()
    scene.ask(order, token)
    for _ in range(seconds):
        if scene.results(token):
            break
        scene.run(1)
    (finished,) = (each for each in scene.all(Finished) if each.token is token)
    return finished


def paths():
    """The walks that ACE's physics has made, and the routes that it has confirmed."""
    for row in indoors.rows("walks"):
        if not row["quirk"]:
            legs = [indoors.position(leg["out_cell"], leg["out_pos"]) for leg in row["legs"]]
            yield [indoors.position(row["cell"], row["pos"]), *legs]
    for row in indoors.rows("routes"):
        if points := row.get("waypoints"):
            yield [indoors.position(point["cell"], point["origin"]) for point in points]


def clear_run():
    """The start and the end of a long, level, free walk indoors."""
    for start, end in itertools.chain.from_iterable(map(itertools.pairwise, paths())):
        if start.indoors and start.distance_to(end) > 9 and abs(start.offset_to(end).z) < 0.01:
            return start.facing(start.bearing_to(end)), end
    raise AssertionError("no path has a long level leg")


def test_the_player_walks_each_path_and_reports_every_cell_on_the_way():
    for start, *points in paths():
        scene = scene_at(start)
        for point in points:
            assert finish(scene, MoveTo(point, within=0.02)).result is Result.DONE, (start, point)
        assert scene.player.position.distance_to(points[-1]) < 0.3
        reports = [each.position for each in scene.all(PositionReport | StateReport)]
        cells = [
            cell for cell, _ in itertools.groupby([start.cell, *(each.cell for each in reports)])
        ]
        assert cells[-1] == scene.player.position.cell
        assert all(are_joined(indoors.geometry(), *pair) for pair in itertools.pairwise(cells)), (
            start
        )


@given(
    st.sampled_from(STANDING),
    st.floats(SHORTEST_STEP, LONGEST_STEP),
    st.lists(st.tuples(st.floats(0, 360), st.none() | st.floats(0, 1)), min_size=1, max_size=3),
)
def test_no_run_or_jump_ends_in_a_solid_or_reports_a_cell_that_does_not_hold_it(start, step, legs):
    scene = scene_at(start, step)
    for heading, power in legs:
        finish(scene, TurnTo(heading))
        scene.ask(HoldKeys(forward=1))
        scene.run(0.6)
        if power is not None:
            finish(scene, Jump(power))
    for report in scene.all(PositionReport | StateReport):
        assert is_free(indoors.geometry(), indoors.human(), report.position)


def test_a_wall_blocks_a_walk():
    start, _ = clear_run()
    scene = scene_at(start)
    beyond = Position(start.cell, start.origin.plus(Vec3(0, 300)))
    finished = finish(scene, MoveTo(beyond))
    assert (finished.result, finished.obstacle) == (Result.BLOCKED, None)


def test_a_body_is_in_the_way_until_it_is_ethereal():
    start, end = clear_run()
    scene = scene_at(start)
    scene.add(start.moved(start.offset_to(end).scaled(0.5)), shape=indoors.human())
    finished = finish(scene, MoveTo(end))
    assert (finished.result, finished.obstacle) == (Result.BLOCKED, OTHER)
    assert scene.all(Contact) == [Contact(PLAYER, OTHER)]
    scene.space.receive_physics_state(OTHER, HAS_GRAVITY | ETHEREAL, scene.now)
    assert finish(scene, MoveTo(end)).result is Result.DONE


def test_players_pass_through_each_other_and_a_target_is_reached_by_touching_it():
    start, end = clear_run()
    scene = scene_at(start)
    scene.add(start.moved(start.offset_to(end).scaled(0.5)), guid=0x50000002)
    scene.add(end)
    assert finish(scene, MoveTo(Target(OTHER), within=0)).result is Result.DONE


@pytest.mark.parametrize("victim", [OTHER, None])
def test_a_missile_stops_at_the_first_body_or_wall(victim):
    start, end = clear_run()
    scene, way = scene_at(start), start.offset_to(end)
    if victim:
        scene.add(end)
    shape = indoors.geometry().setup(indoors.HUMAN_SETUP).shape(0.2)
    flight = {"is_creature": False, "physics_state": MISSILE, "shape": shape}
    bolt = scene.add(start.moved(Vec3(z=1)), 9, velocity=way.scaled(20 / way.length), **flight)
    scene.run(20)
    assert scene.all(Contact) == [Contact(9, victim)]
    assert scene.all(Moved)[-1].velocity.length == 0
    assert not victim or bolt.position.horizontal_distance_to(end) < 0.7

"""The six actors on DAT files, and on less."""

import logging

import pytest

from portalspace import Blocked, Collided, MoveTo, Reposition
from portalspace.actors.movement import surroundings
from portalspace.net import messages as m
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.testing.scenarios.script import ARROW, HERE, PLAYER, RAT, create
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.actors.set_position.support import Bench
from tests.world import indoors
from tests.world.dat import samples
from tests.world.motion.test_indoors import clear_run

pytestmark = pytest.mark.conformance


@pytest.fixture(autouse=True)
def nothing_said_yet():
    surroundings._warn_once.cache_clear()


def walk(bench, goal):
    request = bench.hosts[0].perform(MoveTo(goal))
    bench.wait(20)
    return bench.error_of(request)


def warnings(caplog):
    return [each.getMessage() for each in caplog.records if each.levelno == logging.WARNING]


def test_a_shut_door_blocks_a_walk_and_is_named(caplog):
    row = next(row for row in indoors.rows("sweeps") if row["kind"] == "door_closed")
    start, end = (indoors.position(row["cell"], row[name]) for name in ("pos", "to"))
    (door,) = row["others"]
    where = indoors.position(door["cell"], door["pos"], door["wxyz"])
    physics = m.PhysicsDesc(
        state=door["state"], position=where, setup=indoors.number(door["setup"])
    )
    gate = m.WeenieDesc(name="Gate", flags=ObjectFlag.DOOR)
    bench = Bench(indoors.geometry())
    bench.given(
        create(PLAYER, start), m.encode(m.CreateObject(guid=ARROW, physics=physics, weenie=gate))
    )

    error = walk(bench, end)

    assert (type(error), str(error)) == (Blocked, "the way is blocked by Gate, which is shut")
    assert error.obstacle.is_open is False
    assert [(each.entity.guid, each.other.guid) for each in bench.seen(Collided)] == [
        (PLAYER, ARROW)
    ]
    bench.given(m.encode(m.SetState(ARROW, 0x404, 0, 1)))
    assert walk(bench, end) is None
    assert bench.sent[-1].position.distance_to(end) < 0.7
    assert warnings(caplog) == []


def test_only_a_creature_is_moved_out_of_a_wall_and_none_is_lost_in_rock():
    row = next(
        row for row in indoors.rows("placements") if row["kind"] == "in_wall" and row["slid"]
    )
    in_wall = indoors.position(row["cell"], row["pos"])
    in_rock = in_wall.moved(Vec3(0, 0, 500))
    bench = Bench(indoors.geometry())

    bench.given(create(ARROW, in_wall), create(RAT, in_wall), create(PLAYER, in_rock))

    assert bench.position_of(ARROW).distance_to(in_wall) < 0.001
    assert bench.position_of(RAT).distance_to(in_wall) > 0.01
    bench.require_placed(PLAYER, in_rock)


def test_a_host_cannot_put_the_player_in_rock():
    start, _ = clear_run()
    bench = Bench(indoors.geometry())
    bench.given(create(PLAYER, start))

    request = bench.hosts[0].perform(Reposition(start.moved(Vec3(0, 0, 500))))
    bench.wait(10)

    assert "no cell holds it" in str(bench.error_of(request))
    bench.require_placed(PLAYER, start)


def test_in_a_landblock_that_the_files_lack_the_player_walks_on_the_servers_word(caplog):
    assert indoors.geometry().terrain(HERE.landblock) is None
    bench = Bench(indoors.geometry())
    bench.given(create(PLAYER, HERE))

    assert walk(bench, HERE.moved(Vec3(5, 0, 0))) is None
    assert warnings(caplog) == [
        "Landblock 0x7F7F is not in the DAT files, so its ground and walls are unknown."
    ]


@pytest.mark.parametrize("damaged", [0x1020FFFF, samples.INFO, samples.HALL, samples.POST], ids=hex)
def test_a_damaged_record_draws_a_warning_and_the_player_walks_on(damaged, caplog):
    start = Position(0x10200001, Vec3(10, 8, samples.GROUND))
    physics = m.PhysicsDesc(position=start, setup=samples.POST)
    bench = Bench(samples.with_damaged(damaged))
    weenie = m.WeenieDesc(name="Al", item_type=ItemType.CREATURE)
    bench.given(m.encode(m.CreateObject(guid=PLAYER, physics=physics, weenie=weenie)))

    assert walk(bench, start.moved(Vec3(0, 5, 0))) is None
    assert any(f"cannot read 0x{damaged:08X}" in warning for warning in warnings(caplog))


def test_without_dats_it_is_said_once_that_walls_are_unknown(caplog):
    room = Position(0x01E50117, Vec3(10, -10, 0))
    bench = Bench(NO_GEOMETRY)
    bench.given(create(PLAYER, room))

    assert [walk(bench, room.moved(Vec3(east, 0, 0))) for east in (3, 6)] == [None, None]

    (warning,) = warnings(caplog)
    assert "Walls are unknown" in warning
    assert "dats=" in warning
    assert "DoWork" not in [t.message for t in bench.trace.deliveries if t.sender != "directory"]

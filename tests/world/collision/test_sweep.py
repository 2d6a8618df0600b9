import math

import pytest

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.collision.sight import is_clear
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.dat.writing import geometry_of
from portalspace.world.geometry import NO_GEOMETRY, GeometryUnavailable, NoGeometry
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.terrain import WATER, Landblock
from portalspace.world.vectors import UP, Frame, Vec3
from tests.world.dat import samples
from tests.world.support import HOME, ROOM, Island, at

BODY = HUMAN.shape()
TOWN = geometry_of(samples.PORTAL, samples.CELL)
PLAIN = Island()


def in_town(x, y, z=0.005, cell=0x10200001):
    return Position(cell, Vec3(x, y, samples.GROUND + z))


def move(geometry, start, *offset, others=(), **options):
    return sweep(geometry, BODY, start, Vec3(*offset), others, **options)


def test_a_walk_goes_in_at_a_door_through_the_rooms_and_stops_at_the_wall():
    swept = move(TOWN, in_town(10, 5), 0, 40)
    assert swept.position.cell == samples.BACK_ROOM
    assert swept.position.origin == pytest.approx(in_town(10, 21.52).origin)
    assert (swept.ground, swept.wall) == (UP, pytest.approx((0, -1, 0)))
    assert move(TOWN, swept.position, 0, -20).position.cell == 0x10200001


@pytest.mark.parametrize(("ethereal", "y"), [(False, 15.895), (True, 20)])
def test_a_door_blocks_by_its_mesh_until_it_is_ethereal(ethereal, y):
    door = Obstacle(7, TOWN.setup(samples.DOOR).shape(), in_town(10, 16, 0, samples.HALL), ethereal)
    swept = move(TOWN, in_town(10, 12, cell=samples.HALL), 0, 8, others=[door])
    assert (swept.position.origin.y, swept.touched) == (pytest.approx(y), (7,))


def test_a_body_that_another_was_put_on_top_of_can_walk_out():
    swept = move(PLAIN, at(50, 50), 3, 0, others=[Obstacle(1, BODY, at(50.2, 50))])
    assert swept.position.origin.x == pytest.approx(53)


@pytest.mark.parametrize(("x", "end"), [(50.7, 50.96), (50.1, 50.1)])
def test_a_falling_body_slips_off_another_or_else_passes_through(x, end):
    other = Obstacle(1, BODY, at(50, 50))
    swept = move(PLAIN, at(x, 50, 3), 0, 0, -4, others=[other], gait=Gait.FLY)
    assert swept.position.origin == pytest.approx((end, 50, 0.005))


def test_only_a_body_without_edge_slide_walks_off_a_height():
    top = move(TOWN, in_town(20, 12), 0, -20)
    assert top.position.origin == pytest.approx(in_town(20, 5.76, 2.005).origin, abs=0.01)
    off = move(TOWN, top.position, 0, -2, gait=Gait.WALK_OFF)
    assert (off.ground, off.fraction < 0.5) == (None, True)


def test_a_seam_between_two_rooms_is_no_wall():
    back_room = samples.CELL[samples.BACK_ROOM]
    moved = back_room._replace(frame=Frame(back_room.frame.origin.plus(Vec3(0, 0.015))))
    town = geometry_of(samples.PORTAL, samples.CELL | {samples.BACK_ROOM: moved})
    here = in_town(10, 15.99, cell=samples.HALL)
    for _ in range(10):
        here = move(town, here, 0, 0.005).position
    assert (here.cell, here.origin.y) == (samples.BACK_ROOM, pytest.approx(16.04))


def test_a_cliff_turns_a_walker_along_its_foot():
    cliff = Island(lambda x, y: max(x - 48, 0) * 3)
    swept = move(cliff, at(46, 50, 0.005), 6, 6)
    assert swept.position.origin == pytest.approx((48, 56, 0.005), abs=0.1)


def test_a_body_that_falls_into_a_gully_comes_to_stand():
    gully = Island(lambda x, y: abs(x - 48) * 3)
    assert move(gully, at(47.9, 50, 1), 0, 0, -20, gait=Gait.FLY).ground == UP


class Coast(NoGeometry):
    has_terrain = True

    def terrain(self, landblock):
        return Landblock(landblock, (0.0,) * 81, (WATER * (landblock != HOME),) * 81)


@pytest.mark.parametrize(
    ("gait", "metres"), [(Gait.WALK, 2), (Gait.FLY, 2), (Gait.MISSILE, 10)], ids=str
)
def test_only_a_missile_crosses_the_open_sea(gait, metres):
    start = at(190, 50, 0.005 if gait is Gait.WALK else 3)
    swept = move(Coast(), start, 10, 0, gait=gait)
    assert start.horizontal_distance_to(swept.position) == pytest.approx(metres, abs=0.4)


def test_a_missile_ends_at_what_it_strikes():
    target = Obstacle(9, BODY, at(60, 50))
    swept = move(PLAIN, at(50, 50, 0.5), 20, 0, others=[target], gait=Gait.MISSILE)
    assert (swept.touched, swept.fraction) == ((9,), pytest.approx(9.04 / 20, abs=0.001))


@pytest.mark.parametrize("start", [at(5, 5, 7), Position(ROOM, Vec3(5, 5, 7))], ids=str)
def test_an_unknown_floor_is_level(start):
    assert move(NO_GEOMETRY, start, 30, 0).position.origin == pytest.approx((35, 5, 7))
    landed = move(NO_GEOMETRY, start, 10, 0, -10, gait=Gait.FLY, floor=2)
    assert (*landed.position.origin, landed.fraction) == pytest.approx((10, 5, 2, 0.5))


def test_a_given_floor_stands_for_a_bridge_only_where_buildings_are_unknown():
    assert move(PLAIN, at(5, 5, 1), 3, 0, floor=1).position.origin.z == pytest.approx(1)
    swept = move(TOWN, in_town(2, 2, 1), 3, 0, floor=samples.GROUND + 1)
    assert swept.position.origin.z == pytest.approx(samples.GROUND + 0.005)


@pytest.mark.parametrize("east", [math.nan, math.inf, 1e9])
def test_an_absurd_move_is_not_made(east):
    assert move(PLAIN, at(5, 5), east, 0).position == at(5, 5)


def test_a_landblock_that_is_not_loaded_bars_the_way_and_is_named():
    loaded = Neighbourhood.load(Coast(), at(5, 5).cell)
    with pytest.raises(GeometryUnavailable, match="0xABB4 is not loaded"):
        loaded.terrain(0xABB4)
    edge = at(383, 50, -0.895)
    assert move(loaded, edge, 5, 0, gait=Gait.MISSILE).missing == 0xABB4
    far = Position(0x10200100, Vec3(10, 12, 9))
    assert move(Neighbourhood.load(TOWN, 0x30300001), far, 1, 0).position == far


def test_a_neighbourhood_gives_the_sweep_what_the_files_do():
    loaded = Neighbourhood.load(TOWN, samples.HALL)
    assert move(loaded, in_town(10, 5), 1, 40) == move(TOWN, in_town(10, 5), 1, 40)
    assert loaded.indoor_cell(samples.HALL) == TOWN.indoor_cell(samples.HALL)


@pytest.mark.parametrize(
    ("start", "end", "clear"),
    [
        (in_town(10, 2, 1.5), in_town(10, 21, 1.5, samples.BACK_ROOM), True),
        (in_town(10, 21, 1.5, samples.HALL), in_town(10, 2, 1.5), True),
        (in_town(2, 13, 1.5), in_town(10, 13, 1.5, samples.HALL), False),
        (in_town(12, 17, 1.5, samples.BACK_ROOM), in_town(12, 21.5, 1.5, samples.BACK_ROOM), False),
        (in_town(2, 13, 4), in_town(18, 13, 4), True),
        (in_town(2, 2, 1), in_town(22, 2, -1), False),
    ],
    ids=["in at the door", "out of it", "shell", "post", "over the roof", "into the ground"],
)
def test_lines_of_sight(start, end, clear):
    assert is_clear(TOWN, start, end) == clear


def test_a_hill_hides_what_is_behind_it():
    hill = Island(lambda x, y: 5.0 * (x == 48))
    assert [is_clear(hill, at(10, 50, z), at(90, 50, z)) for z in (4.5, 5.5)] == [False, True]

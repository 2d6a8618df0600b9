import functools
import itertools
import math

import pytest

from portalspace.sandbox import ACADEMY
from portalspace.sandbox.worlds import dats
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import is_free
from portalspace.world.dat import land
from portalspace.world.dat.building import Plan, box, chamber, rectangle, wedge
from portalspace.world.dat.writing import geometry_of
from portalspace.world.geometry import NO_GEOMETRY, NoGeometry
from portalspace.world.navigation import chart, search
from portalspace.world.navigation.planner import Planner, planner_for
from portalspace.world.navigation.route import Leap, Route, Why
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Setup, Sphere
from portalspace.world.terrain import WATER, Landblock
from portalspace.world.vectors import Vec3
from tests.world.dat import samples
from tests.world.navigation.support import follow
from tests.world.support import HOME, at

BODY = HUMAN.shape()
TOWN = geometry_of(samples.PORTAL, samples.CELL)
STREET = Position(0x10200001, Vec3(3, 20, samples.GROUND))
BACK_ROOM = Position(samples.BACK_ROOM, Vec3(8, 21, samples.GROUND))
DOOR = Obstacle(
    7, TOWN.setup(samples.DOOR).shape(), Position(samples.HALL, Vec3(10, 15.5, samples.GROUND))
)
FIRST_ROOM = 0x01400100


def plan(geometry, start, goal, **options):
    route = Planner(geometry).plan(BODY, start, goal, **options)
    if isinstance(route, Route):
        follow(geometry, BODY, route, 0.2, options.get("obstacles", ()))
    return route


def dungeon(*rooms):
    plan = Plan(FIRST_ROOM >> 16)
    for solid, openings in rooms:
        plan.add_room(solid, openings)
    portal, cell = plan.records(samples.ENVIRONMENT)
    cell[land.landblock_entry_id(FIRST_ROOM >> 16)] = land.LandblockEntry(has_info=True)
    return geometry_of(portal | {land.REGION_ID: land.Region()}, cell)


def inside(x, y, z=0.0, room=0):
    return Position(FIRST_ROOM + room, Vec3(x, y, z))


def test_a_route_keeps_clear_of_walls_and_names_the_door_on_its_leg():
    route = plan(TOWN, STREET, BACK_ROOM, doors=[DOOR])
    assert [waypoint.doors for waypoint in route.waypoints].count((7,)) >= 1
    assert route.waypoints[1].doors == ()
    wider = Setup((Sphere(Vec3(z=0.57), 0.57),), (), 0, 0, 0, 0).shape()
    assert all(is_free(TOWN, wider, waypoint.position) for waypoint in route.waypoints)


def test_an_obstacle_counts_only_for_the_search_that_is_told_of_it():
    planner = Planner(TOWN)
    for _ in range(2):
        failure = planner.plan(BODY, STREET, BACK_ROOM, obstacles=[DOOR])
        assert failure.reason is Why.WALLED_OFF
        assert isinstance(planner.plan(BODY, STREET, BACK_ROOM), Route)
    assert str(failure).startswith("no way leads there; a way leads as far as ")


def test_near_enough_is_not_through_a_wall():
    route = plan(TOWN, STREET, BACK_ROOM, within=3)
    end = route.waypoints[-1].position
    assert end.cell == samples.BACK_ROOM
    assert 2.8 < end.distance_to(BACK_ROOM) <= 3


def test_a_goal_that_cannot_be_stood_on_can_still_be_neared():
    geometry = dungeon((chamber((0, 0, 0), (12, 12, 4)) + box((5, 5, 0), (7, 7, 1)), []))
    start, on_the_table = inside(1, 1), inside(6, 6, 1)
    assert plan(geometry, start, on_the_table).reason is Why.WALLED_OFF
    assert plan(geometry, start, on_the_table, within=2).waypoints[-1].position.origin.z < 0.1
    assert plan(geometry, start, inside(6, 20)).reason is Why.NO_FOOTING_AT_GOAL
    assert plan(geometry, inside(6, 20), start).reason is Why.NO_FOOTING_AT_START


@pytest.mark.parametrize(
    ("across", "leap", "is_found"),
    [(4, None, False), (4, Leap(1, 8), True), (4, Leap(0.35, 4), False), (9, Leap(1, 8), False)],
)
def test_a_pit_is_jumped_by_a_body_that_can(across, leap, is_found):
    banks = box((0, 0, -12), (3, 4, 0)) + box((0, 4 + across, -12), (3, 20, 0))
    geometry = dungeon((chamber((0, 0, -12), (3, 20, 4)) + banks, []))
    route = plan(geometry, inside(1, 1), inside(2, 19), jump=leap)
    assert isinstance(route, Route) == is_found
    assert not is_found or sum(bool(waypoint.jump) for waypoint in route.waypoints) == 1


def test_a_ledge_is_jumped_up_only_where_there_is_no_way_on_foot():
    room = chamber((0, 0, 0), (12, 12, 6)) + box((0, 8, 0), (12, 12, 1.25))
    ends = inside(1, 6), inside(1, 10, 1.25)
    assert any(w.jump for w in plan(dungeon((room, [])), *ends, jump=Leap(2, 6)).waypoints)
    with_ramp = dungeon((room + wedge((10, 4, 0), (12, 8, 1.25)), []))
    assert not any(w.jump for w in plan(with_ramp, *ends, jump=Leap(2, 6)).waypoints)


def test_a_ramp_leads_through_a_portal_in_the_floor():
    hatch = rectangle((0, 2, 3), (3, 10, 3))
    cellar = chamber((0, 0, 0), (8, 10, 3), [hatch]) + wedge((0, 3, 0), (3, 10, 3))
    geometry = dungeon((cellar, [hatch]), (chamber((0, 0, 3), (8, 14, 7), [hatch]), [hatch]))
    below, above = inside(7, 8), inside(7, 8, 3, room=1)
    assert plan(geometry, below, above).waypoints[-1].position.cell == above.cell
    assert plan(geometry, above, below).waypoints[-1].position.cell == below.cell


class Ridge(NoGeometry):
    """A cliff runs north through x = 192, with one pass. To the west is the open sea."""

    has_terrain = True

    @staticmethod
    @functools.cache
    def terrain(landblock):
        def height(x, y):
            x, y = x - (HOME >> 8) * 192, y - (HOME & 0xFF) * 192
            return 80.0 * (x == 192 and not 264 <= y <= 288)

        return Landblock.sampled(landblock, height, lambda x, y: WATER * (landblock < HOME - 128))


def test_a_route_over_land_finds_the_pass_and_the_ground_under_map_coordinates():
    route = plan(Ridge(), at(100, 50), at(300, 50, 77), any_height=True)
    assert route.waypoints[-1].position.origin.z == pytest.approx(0.005)
    assert route.length < 1.1 * (2 * math.hypot(76, 214) + 48)
    by_the_cliff = plan(Ridge(), at(100, 50), at(174, 50), any_height=True).waypoints[-1].position
    assert by_the_cliff.origin.x == pytest.approx(166)
    assert plan(Ridge(), at(100, 50), at(-50, 50)).reason is Why.NO_FOOTING_AT_GOAL


def test_a_search_yields_often_and_gives_up_at_its_limit(monkeypatch):
    slices = Planner(Ridge()).search(BODY, at(100, 50), at(300, 50))
    assert len(list(itertools.islice(slices, 20))) == 20
    monkeypatch.setattr(search, "MAX_SWEEPS", 100)
    assert plan(Ridge(), at(100, 50), at(300, 50)).reason is Why.TOO_FAR


def test_what_no_walk_can_do():
    assert plan(NO_GEOMETRY, at(5, 5), at(9, 9)).reason is Why.UNKNOWN_WALLS
    geometry = dungeon((chamber((0, 0, 0), (4, 4, 4)), []))
    assert plan(geometry, inside(1, 1), at(9, 9)).reason is Why.OTHER_DUNGEON


def test_each_geometry_has_one_planner_even_if_it_has_no_hash():
    class Mine(NoGeometry):
        __hash__ = None

    mine = Mine()
    assert planner_for(mine) is planner_for(mine) is not planner_for(Mine())


def test_searches_from_ever_new_spots_do_not_fill_the_chart(monkeypatch):
    monkeypatch.setattr(chart, "SEARCHES_UNUSED", 4)
    planner, goal = Planner(TOWN), STREET.moved(Vec3(0, 1, 0))
    for number in range(40):
        assert isinstance(planner.plan(BODY, STREET.moved(Vec3(number / 100, 0, 0)), goal), Route)
    assert 0 < len(planner._chart(BODY).legs) <= 8


def test_a_route_is_the_same_whatever_was_planned_before():
    geometry, places = dats.geometry(), list(ACADEMY.values())
    pairs = list(itertools.permutations(places[:4], 2))
    one, other = Planner(geometry), Planner(geometry)

    forwards = [one.plan(BODY, *pair) for pair in pairs]
    backwards = [other.plan(BODY, *pair) for pair in reversed(pairs)]

    assert forwards == backwards[::-1]
    assert sum(isinstance(route, Route) for route in forwards) > 5


def test_a_route_may_end_at_a_gate_that_is_near_enough():
    start = Position(0x02F00120, Vec3(54.55, -39.35, -3.995))
    goal = Position(0x02F0011E, Vec3(41.07, -36.48, -3.995))

    route = plan(dats.geometry(), start, goal, within=3.5)

    assert route.waypoints[-1].position.distance_to(goal) <= 3.5

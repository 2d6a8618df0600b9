import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import (
    Placement,
    PlacementError,
    PlacementFlags,
    find_placement,
)
from portalspace.world.dat.writing import geometry_of
from portalspace.world.geometry import NO_GEOMETRY, ground_under
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.terrain import WATER
from portalspace.world.vectors import UP, Vec3
from tests.world.dat import samples
from tests.world.dungeons import random_dungeon
from tests.world.support import ROOM, Island, at

BODY = HUMAN.shape()
PLAIN = Island()
SLIDE = PlacementFlags.FIRST_ENTRY


def place(geometry, position, *obstacles, flags=SLIDE, shape=BODY, **options):
    return find_placement(geometry, shape, position, flags, obstacles, **options)


@pytest.mark.parametrize(
    ("geometry", "position"), [(NO_GEOMETRY, at(5, 5, 77)), (PLAIN, Position(ROOM, Vec3(5, 5, -6)))]
)
def test_without_terrain_or_indoors_a_body_stands_at_the_height_given(geometry, position):
    assert place(geometry, position) == Placement(PlacementError.OK, position, UP, walkable=True)


@pytest.mark.parametrize(
    ("geometry", "position"), [(PLAIN, at(200, 5)), (NO_GEOMETRY, Position(0, Vec3()))]
)
def test_a_landblock_that_the_data_lacks_or_an_unusable_cell_is_a_lost_cell(geometry, position):
    assert place(geometry, position).lost_cell


@pytest.mark.parametrize(("z", "end", "contact"), [(-9, 0.005, 1), (1.5, 0.005, 1), (1.6, 1.6, 0)])
def test_a_body_is_lifted_or_steps_down_or_stays_in_the_air(z, end, contact):
    placed = place(PLAIN, at(5, 5, z))
    assert (placed.position.origin.z, placed.contact) == (pytest.approx(end), contact)


def test_a_wall_of_rock_gives_no_contact():
    assert not place(Island(lambda x, y: 12 * x), at(5, 5)).contact


def test_a_missile_does_not_step_down_and_may_cross_the_sea():
    sea, flying = Island(word=WATER), at(5, 5, 0.25)
    assert place(sea, flying, missile=True) == Placement(position=flying)
    assert place(sea, flying).error is PlacementError.NO_VALID_POSITION


def test_a_body_does_not_step_down_into_another():
    placed = place(PLAIN, at(5, 5, 1.2), Obstacle(1, HUMAN.shape(0.5), at(5, 5)))
    assert placed == Placement(position=at(5, 5, 1.2))


def test_an_ethereal_body_is_touched_and_not_avoided():
    placed = place(NO_GEOMETRY, at(5, 5), Obstacle(7, BODY, at(5, 5), ethereal=True))
    assert (placed.position, placed.touched) == (at(5, 5), (7,))


@pytest.mark.parametrize(("scale", "flags"), [(1, PlacementFlags.PLACEMENT), (10, SLIDE)])
def test_a_blocked_body_that_may_not_or_cannot_slide_reports_what_it_hit(scale, flags):
    placed = place(PLAIN, at(50, 50), Obstacle(7, HUMAN.shape(scale), at(50, 50)), flags=flags)
    assert placed == Placement(PlacementError.COLLIDED, touched=(7,))


def test_a_body_does_not_slide_into_a_lost_cell():
    placed = place(PLAIN, at(50, 191.9), Obstacle(1, BODY, at(50, 191.5)))
    assert placed.position.landblock == at(50, 50).landblock
    assert placed.touched == ()


def test_indoors_a_body_stays_put_rather_than_slide_through_an_unknown_wall():
    spot = Position(ROOM, Vec3(5, 5, 0))
    placed = place(PLAIN, spot, Obstacle(7, BODY, spot))
    assert (placed.position, placed.touched) == (spot, (7,))


def test_a_body_does_not_slide_through_a_wall():
    town = geometry_of(samples.PORTAL, samples.CELL)
    spot = Position(samples.HALL, Vec3(12.4, 15.4, samples.GROUND))
    placed = place(town, spot, Obstacle(1, HUMAN.shape(1.5), spot))
    assert (placed.position.cell, placed.touched) == (samples.HALL, ())


def test_only_a_teleport_may_name_a_cell_that_is_far_from_the_point():
    dungeon = random_dungeon(0, columns=6, rows=1)
    first, *_, last = dungeon.corners
    spot = Position(first, dungeon.corners[last].plus(Vec3(7.4, 7.4)))
    assert place(dungeon.geometry, spot).lost_cell
    assert place(dungeon.geometry, spot, flags=PlacementFlags.CORRECTION).position.cell == last


def test_a_body_of_no_size_still_gets_an_answer():
    placed = place(PLAIN, at(5, 5, 1), Obstacle(1, BODY, at(5, 5)), shape=HUMAN.shape(0))
    assert 0.48 <= placed.position.horizontal_distance_to(at(5, 5)) < 0.6


@pytest.mark.parametrize(("z", "scale"), [(math.nan, 1), (0, math.nan), (0, math.inf)])
def test_numbers_that_are_not_finite_are_refused(z, scale):
    placed = place(PLAIN, at(5, 5, z), shape=HUMAN.shape(scale))
    assert placed.error is PlacementError.INVALID_ARGUMENTS


@given(st.lists(st.tuples(st.floats(49, 51), st.floats(49, 51)), max_size=8))
def test_a_body_ends_on_the_slope_and_clear_of_a_crowd(spots):
    slope = Island(lambda x, y: y / 4)
    crowd = [Obstacle(guid, BODY, at(x, y, y / 4)) for guid, (x, y) in enumerate(spots)]
    end = place(slope, at(50, 50), *crowd).position
    assert end.origin.z == pytest.approx(ground_under(slope, end).z + 0.005)
    assert all(end.horizontal_distance_to(other.position) > 0.959 for other in crowd)

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.position import Position
from portalspace.world.vectors import Quat, Vec3
from tests.world.support import ROOM, at

metres = st.floats(-5000, 5000)


@given(metres, metres, metres)
def test_moving_outdoors_keeps_the_point_inside_its_landblock(x, y, z):
    start = at(84, 7)
    end = start.moved(Vec3(x, y, z))
    assert start.offset_to(end) == pytest.approx((x, y, z), abs=0.001)
    assert 0 <= end.origin.x < 192
    assert 0 <= end.origin.y < 192
    assert end.cell & 0xFFFF == 1 + 8 * (end.origin.x // 24) + end.origin.y // 24


def test_moving_indoors_keeps_the_cell():
    assert Position(ROOM, Vec3(1, 2, 3)).moved(Vec3(-300, 0, 1)) == Position(ROOM, Vec3(-299, 2, 4))


@pytest.mark.parametrize("offset", [Vec3(-1e5), Vec3(0, 1e5), Vec3(math.nan), Vec3(0, math.inf)])
def test_moving_out_of_the_world_leaves_no_cell(offset):
    assert at(1, 1).moved(offset).cell == 0


@pytest.mark.parametrize("position", [at(0, 0), Position(ROOM, Vec3(-300, 900, -12)).facing(77)])
def test_valid_positions(position):
    assert position.is_valid


@pytest.mark.parametrize(
    "position",
    [
        *(Position(c, Vec3()) for c in (0, -1, 0xA9B40041, 0xA9B4FFFF, 0xFF000001, 2**32 + 1)),
        *(at(1, 1, z) for z in (math.nan, math.inf, 1e300)),
        Position(1, Vec3(-5, 0, 0)),
        Position(ROOM, Vec3(), Quat(0, 0, 0, 0)),
        Position(ROOM, Vec3(), Quat(1, 0, 0, 1)),
        Position(ROOM, Vec3(), Quat(math.nan)),
    ],
)
def test_invalid_positions_say_so_and_still_print(position):
    assert not position.is_valid
    assert str(position) == position.loc


def test_distances_and_bearing_cross_landblocks():
    here, there = at(190, 10, 0), at(193, 10, 4)
    assert (here.distance_to(there), here.horizontal_distance_to(there)) == (5, 3)
    assert (here.bearing_to(there), there.bearing_to(here)) == (90, 270)


def test_a_body_facing_east_has_its_front_to_the_east():
    position = at(1, 1).facing(90)
    assert position.heading == pytest.approx(90)
    assert position.rotation.rotate(Vec3(0, 2, 1)) == pytest.approx((2, 0, 1))

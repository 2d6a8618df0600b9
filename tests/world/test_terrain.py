import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.terrain import LAND, WATER, Landblock
from tests.world.support import HOME


def hills(x, y):
    return 20 * math.sin(x / 40) * math.cos(y / 55)


@given(st.floats(0, 192))
def test_sampled_landblocks_meet_at_their_edges(along):
    home, east, north = (Landblock.sampled(HOME + step, hills) for step in (0, 0x100, 1))
    assert home.ground_at(192, along).z == pytest.approx(east.ground_at(0, along).z, abs=1e-9)
    assert home.ground_at(along, 192).z == pytest.approx(north.ground_at(along, 0).z, abs=1e-9)


@pytest.mark.parametrize(("degrees", "walkable"), [(48.3, True), (48.5, False)])
def test_the_steepest_walkable_slope(degrees, walkable):
    slope = Landblock.sampled(0, lambda x, y: x * math.tan(math.radians(degrees)))
    assert slope.ground_at(30, 40).walkable == walkable


def test_water_deepens_away_from_the_shore():
    coast = Landblock.sampled(0, lambda x, y: 0, lambda x, y: WATER if x >= 48 else LAND)
    assert [coast.ground_at(x, 5).water_depth for x in (10, 30, 40, 60)] == [0, 0.1, 0.45, 0.9]
    assert not coast.ground_at(60, 5).open_sea


def test_a_landblock_needs_every_vertex():
    with pytest.raises(ValueError, match="81"):
        Landblock(HOME, (0.0,) * 64)

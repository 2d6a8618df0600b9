import math

import pytest

from portalspace.sandbox import ACADEMY, GEOMETRY, spot
from portalspace.sandbox.worlds.dats import geometry
from portalspace.viewer.floor_plans import describe_plans


@pytest.fixture(scope="module")
def dungeon():
    return describe_plans(geometry(), [ACADEMY["start"].landblock])[0]["plan"]


def wall_length(plan, cell):
    (room,) = (each for each in plan["rooms"] if each["cell"] == cell)
    return sum(math.dist(*wall) for wall in plan["shapes"][room["shape"]]["walls"])


def test_a_dungeon_has_its_two_levels_and_shares_its_shapes(dungeon):
    assert dungeon["dungeon"]
    assert dungeon["levels"][1] - dungeon["levels"][0] == 4
    assert len(dungeon["shapes"]) < len(dungeon["rooms"]) == 42


def test_a_doorway_is_a_gap_in_the_wall_although_it_has_a_lintel(dungeon):
    assert wall_length(dungeon, ACADEMY["vault"].cell) == pytest.approx(4 * 8 - 2.4)


def test_a_building_counts_its_levels_from_the_ground():
    town = describe_plans(geometry(), [spot().landblock])[0]["plan"]
    assert not town["dungeon"]
    assert town["rooms"]
    assert town["levels"][0] == pytest.approx(0, abs=0.5)


def test_a_geometry_without_walls_has_no_plans():
    assert describe_plans(GEOMETRY, [0x7F7F]) == [{"id": 0x7F7F, "plan": None}]


def test_the_walls_of_a_ramp_reach_both_levels(dungeon):
    def is_ramp(shape):
        return any(len({corner.z for corner in floor}) > 1 for floor in shape["floors"])

    (ramp,) = filter(is_ramp, dungeon["shapes"])
    sides = [(low.z, high.z) for low, high in ramp["walls"] if abs(low.y - high.y) == 8]
    assert sides == [(-4, 0), (-4, 0)]

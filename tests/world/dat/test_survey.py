"""A record that cannot be read costs its own place its walls, and nothing more."""

import pytest

from portalspace.world.collision.sites import has_walls
from portalspace.world.collision.sweep import sweep
from portalspace.world.dat import land
from portalspace.world.dat.container import DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.writing import geometry_of, write_record
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3
from tests.world.dat import samples
from tests.world.dat.samples import with_damaged

DOORSTEP = Position(0x10200001, Vec3(10.0, 9.0, samples.GROUND + 0.005))


def walk_north(geometry, metres, start=DOORSTEP):
    return sweep(geometry, HUMAN.shape(), start, Vec3(0.0, metres)).position


@pytest.mark.parametrize(
    "key",
    [
        0x1020FFFF,
        samples.INFO,
        samples.HALL,
        samples.ENVIRONMENT,
        samples.SHELL,
        samples.POST,
        samples.SCENE,
    ],
    ids=hex,
)
def test_the_fault_names_the_file_and_the_record(key):
    geometry = with_damaged(key)
    [fault] = geometry.site(samples.LANDBLOCK).faults
    file = "cell" if key in samples.CELL else "portal"
    assert fault == f"the {file} data is damaged: cannot read 0x{key:08X}, as it ends early"
    assert not has_walls(geometry, DOORSTEP.cell)


def test_a_body_enters_an_unreadable_room_and_comes_back_to_walls():
    geometry = with_damaged(samples.BACK_ROOM)
    inside = walk_north(geometry, 10)
    assert (inside.cell, inside.origin) == (samples.BACK_ROOM, pytest.approx((10, 19, 9.005)))
    assert [has_walls(geometry, cell) for cell in (samples.HALL, inside.cell)] == [True, False]
    back = walk_north(geometry, -6, inside)
    assert back.cell == samples.HALL
    assert sweep(geometry, HUMAN.shape(), back, Vec3(9.0)).position.origin.x == pytest.approx(12.52)


def test_a_region_whose_end_is_damaged_costs_only_the_scenery():
    region = write_record(DatKind.PORTAL, land.REGION_ID, samples.PORTAL[land.REGION_ID])
    geometry = geometry_of(samples.PORTAL | {land.REGION_ID: region[:1100]}, samples.CELL)
    assert "0x13000000" in geometry.site(samples.LANDBLOCK).faults[0]
    assert walk_north(geometry, 20).origin.y == pytest.approx(21.52)


def test_a_motion_table_needs_its_animations():
    assert with_damaged(0).motion_table(samples.MOTION_TABLE + 1) is None
    with pytest.raises(DatError, match="0x03000001"):
        with_damaged(samples.ANIMATION).motion_table(samples.MOTION_TABLE)

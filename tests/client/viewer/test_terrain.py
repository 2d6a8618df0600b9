import pytest

from portalspace.actors.hosts.graphical import Camera, Shadow
from portalspace.sandbox import GEOMETRY, spot
from portalspace.viewer.places import describe_view
from portalspace.viewer.terrain import describe_land
from portalspace.world.geometry import NO_GEOMETRY, GeometryUnavailable, IndoorCell, NoGeometry
from portalspace.world.position import Position
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import Vec3

ROOM, CAVE = 0x7F7F0100, 0x7F7F0101


class Island(NoGeometry):
    """One landblock that rises to the east, one that cannot be read, and a house."""

    has_terrain = True

    def terrain(self, landblock):
        if landblock == 0x0505:
            raise GeometryUnavailable("not yet")
        return Landblock.sampled(0, lambda x, y: x / 24) if landblock == 0 else None

    def indoor_cell(self, cell):
        return IndoorCell(cell == ROOM, frozenset())


def columns(values):
    return [values[start : start + 11] for start in range(0, 121, 11)]


def test_neighbours_agree_along_their_border():
    west, east = (each["ground"] for each in describe_land(GEOMETRY, [0x7E7E, 0x7F7E]))
    for key in ("heights", "types", "roads"):
        assert columns(west[key])[-3:] == columns(east[key])[:3]


def test_a_cliff_is_marked_and_level_ground_is_not():
    town, east = (each["ground"] for each in describe_land(GEOMETRY, [0x7F7F, 0x807F]))
    assert not any(town["cliffs"])
    assert east["cliffs"][8:16] == [0b1111] * 8


def test_missing_land_is_null_and_unreadable_land_is_left_for_later():
    corner, missing = describe_land(Island(), [0, 0x0505, 0x0101])
    assert [column[0] for column in columns(corner["ground"]["heights"])] == [0, *range(9), 8]
    assert missing == {"id": 0x0101, "ground": None}


@pytest.mark.parametrize(
    ("position", "geometry", "ground"),
    [
        (spot(), GEOMETRY, "terrain"),
        (spot(), NO_GEOMETRY, "plain"),
        (Position(ROOM, Vec3(9, 9)), Island(), "terrain"),
        (Position(CAVE, Vec3(9, 9)), Island(), "indoors"),
        (Position(ROOM, Vec3(9, 9)), NO_GEOMETRY, "indoors"),
    ],
)
def test_what_is_drawn_underfoot(position, geometry, ground):
    view = describe_view(Camera(1, position, 1), Shadow(position), geometry)
    assert view["camera"]["ground"] == ground

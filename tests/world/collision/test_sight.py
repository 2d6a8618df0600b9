import pytest

from portalspace.world.collision.sight import can_see, viewpoint_of
from portalspace.world.geometry import NO_GEOMETRY, GeometryUnavailable, IndoorCell, NoGeometry

STREET, NEXT_BLOCK, FAR_BLOCK = 0xA9B40019, 0xAAB30001, 0xABB40001
SHOP, STAIRS, CELLAR = 0xA9B40100, 0xA9B40101, 0xA9B40102


class Town(NoGeometry):
    def indoor_cell(self, cell):
        return {
            SHOP: IndoorCell(True, frozenset({STAIRS})),
            STAIRS: IndoorCell(False, frozenset({SHOP, CELLAR})),
            CELLAR: IndoorCell(False, frozenset({STAIRS})),
        }[cell]


class Unreadable(NoGeometry):
    def indoor_cell(self, cell):
        raise GeometryUnavailable("client_cell_1.dat")


def seen_from(geometry, viewer):
    everywhere = (STREET, NEXT_BLOCK, FAR_BLOCK, SHOP, STAIRS, CELLAR)
    return {cell for cell in everywhere if can_see(geometry, viewer, cell)}


@pytest.mark.parametrize(
    ("viewer", "seen"),
    [
        (STREET, {STREET, NEXT_BLOCK, SHOP}),
        (SHOP, {STREET, NEXT_BLOCK, SHOP, STAIRS}),
        (STAIRS, {SHOP, STAIRS, CELLAR}),
        (CELLAR, {STAIRS, CELLAR}),
    ],
)
def test_what_is_seen_from_each_place(viewer, seen):
    assert seen_from(Town(), viewer) == seen


@pytest.mark.parametrize("geometry", [NO_GEOMETRY, Unreadable()])
@pytest.mark.parametrize("viewer", [STREET, CELLAR])
def test_without_indoor_data_everything_near_is_kept(geometry, viewer):
    assert seen_from(geometry, viewer) == {STREET, NEXT_BLOCK, SHOP, STAIRS, CELLAR}


def test_rooms_without_data_share_the_viewpoint_of_their_landblock():
    assert len({viewpoint_of(NO_GEOMETRY, cell) for cell in (STREET, SHOP, CELLAR)}) == 1
    assert viewpoint_of(NO_GEOMETRY, STREET) != viewpoint_of(NO_GEOMETRY, NEXT_BLOCK)


def test_each_known_room_is_a_viewpoint_and_an_unreadable_one_is_none():
    assert len({viewpoint_of(Town(), cell) for cell in (STREET, SHOP, STAIRS, CELLAR)}) == 4
    assert viewpoint_of(Unreadable(), SHOP) is None

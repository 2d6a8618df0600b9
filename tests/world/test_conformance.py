"""Our answers beside those of ACE's loader and physics, on synthetic DAT files."""

import hashlib

import pytest

from portalspace.hosting.dats import CELL_FILE, PORTAL_FILE, open_dats
from portalspace.world import cells
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import find_placement
from portalspace.world.dat import land, setups
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.geometry import ground_under
from portalspace.world.notation import MapCoordinates
from portalspace.world.position import Position
from portalspace.world.stamps import is_newer
from portalspace.world.vectors import ZERO, Quat, Vec3
from tests import conformance

pytestmark = pytest.mark.conformance

FOLDER = conformance.ROOT / "world"
EXPECTED = conformance.load("world/expected.json")
LENGTH = 0.001


def rows(key):
    assert EXPECTED[key]
    return EXPECTED[key]


def number(text):
    return int(text, 16)


@pytest.fixture(scope="module")
def geometry():
    return open_dats(FOLDER).geometry


@pytest.fixture(scope="module")
def portal():
    return Container((FOLDER / PORTAL_FILE).read_bytes(), PORTAL_FILE, DatKind.PORTAL)


@pytest.fixture(scope="module")
def cell():
    return Container((FOLDER / CELL_FILE).read_bytes(), CELL_FILE, DatKind.CELL)


def levels(dat):
    nodes = [dat.node(dat.header.root_offset)]
    while nodes:
        yield nodes
        nodes = [dat.node(child) for node in nodes for child in node.children]


# The subset's cell file was packed anew, so ACE never described its directory.
@pytest.mark.parametrize("name", ["portal", "cell"] if conformance.FULL_SET else ["portal"])
def test_headers_and_directories(name, request):
    dat = request.getfixturevalue(name)
    tree = list(levels(dat))
    ids = [entry.id for level in tree for node in level for entry in node.entries]
    header = dat.header._asdict()
    header["data_set"] = header.pop("kind")
    assert EXPECTED[name] == header | {
        "tree_depth": len(tree),
        "tree_nodes": sum(map(len, tree)),
        "file_count": len(ids),
        "id_sum": sum(ids),
        "iteration": dat.iteration(),
    }
    assert all(dat.read(entry_id) for entry_id in ids)


def test_entries_are_reassembled(portal):
    for row in rows("portal_files"):
        data = portal.read(number(row["id"]))
        assert (len(data), hashlib.sha256(data).hexdigest()) == (row["size"], row["sha256"])


def test_region(portal):
    region, row = portal.parse(land.REGION_ID, land.parse_region), rows("region")
    assert region[:3] == (row["name"], row["square_length"], row["road_width"])
    assert region.height_table == pytest.approx(row["height_table"], abs=LENGTH)


def flattened(volumes):
    return [value for centre, *sizes in volumes for value in (*centre, *sizes)]


def expected_volumes(volumes, *sizes):
    return pytest.approx(flattened((v["origin"], *map(v.get, sizes)) for v in volumes), abs=LENGTH)


def test_setups(portal, geometry):
    for row in rows("setups"):
        entry = portal.parse(number(row["id"]), setups.parse_setup)
        setup = geometry.setup(number(row["id"]))
        assert len(entry.parts) == row["parts"]
        for key in ("flags", "lights", "hooks"):
            assert getattr(entry, key) == row[key]
        for key in ("sorting_sphere", "selection_sphere"):
            assert flattened([getattr(entry, key)]) == expected_volumes([row[key]], "radius")
        for key in ("height", "radius", "step_up", "step_down"):
            assert getattr(setup, key) == pytest.approx(row[key], abs=LENGTH)
        assert flattened(setup.spheres) == expected_volumes(row["spheres"], "radius")
        assert flattened(setup.cylspheres) == expected_volumes(
            row["cylspheres"], "radius", "height"
        )


def test_landblocks(cell, geometry):
    for row in rows("landblocks"):
        entry = cell.parse(number(row["id"]), land.parse_landblock)
        assert entry == (row["has_info"], tuple(row["terrain"]), bytes(row["heights"]))
        block = geometry.terrain(number(row["id"]) >> 16)
        splits = "".join(str(int(block.splits_northeast(i, j))) for i in range(8) for j in range(8))
        assert splits == row["split_sw_ne"]


def test_ground(geometry):
    for row in rows("points"):
        position = Position(number(row["cell"]), Vec3(row["x"], row["y"]))
        ground = ground_under(geometry, position)
        assert position.normalised().cell == position.cell, row
        assert ground.z == pytest.approx(row["z"], abs=LENGTH), row
        assert ground.water_depth == pytest.approx(row["water_depth"]), row
        if not row["on_edge"]:
            assert ground.normal == pytest.approx(row["normal"], abs=0.00001), row
            assert ground.walkable == row["walkable"], row


def test_finding_the_outdoor_cell():
    for row in rows("adjust_to_outside"):
        found, x, y = cells.locate(number(row["cell"]), row["x"], row["y"])
        assert (found, found != cells.NO_CELL) == (number(row["out_cell"]), row["ok"]), row
        assert (x, y) == pytest.approx((row["out_x"], row["out_y"]), abs=LENGTH), row


def test_cell_grid():
    for row in rows("cell_coords"):
        cell, grid = number(row["cell"]), row["grid"]
        assert (cells.is_usable(cell) and not cells.is_indoors(cell)) == (grid is not None), row
        assert grid is None or cells.from_grid(*grid) == number(row["back"]), row


def test_landblock_offsets():
    for row in rows("block_offsets"):
        start, end = Position(number(row["from"]), ZERO), Position(number(row["to"]), ZERO)
        assert list(start.offset_to(end)) == row["offset"], row


def test_loc_text():
    for row in rows("map_coords"):
        position = Position(number(row["cell"]), Vec3(*row["pos"]), Quat(*row["wxyz"]))
        assert position.loc == row["loc"]
        assert Position.parse(row["loc"]).loc == row["loc"]


def test_map_coordinates():
    for row in rows("from_map_coords"):
        text = str(MapCoordinates(row["north"], row["east"]))
        position = Position.parse(text)
        assert (position.cell, str(position)) == (number(row["cell"]), text)
        assert position.origin[:2] == pytest.approx((row["x"], row["y"]), abs=0.01), row


def test_stamps():
    for row in rows("stamps"):
        assert is_newer(row["incoming"], row["held"]) == row["newer"], row


def obstacles_of(row, geometry):
    if other := row.get("obstacle"):
        shape = geometry.setup(number(other["setup"])).shape()
        position = Position(number(row["cell"]), Vec3(*other["pos"]))
        yield Obstacle(1, shape, position, other["ethereal"])


@pytest.mark.parametrize("row", rows("placements"), ids=lambda row: row["kind"])
def test_placement(row, geometry):
    shape = geometry.setup(number(row["setup"])).shape(row["scale"])
    position = Position(number(row["cell"]), Vec3(*row["pos"]))
    placed = find_placement(geometry, shape, position, row["flags"], obstacles_of(row, geometry))
    assert (placed.error, placed.position is not None) == (row["error"], row["in_cell"])
    if row["in_cell"]:
        assert placed.position.cell == number(row["out_cell"])
        assert placed.position.origin == pytest.approx(row["out_pos"], abs=LENGTH)
        assert placed.contact == row["contact"]
        assert (placed.walkable, placed.water) == (row["on_walkable"], row["water_contact"])

"""Our readers beside ACE's loader, on the synthetic indoor files and tables."""

import pytest

from portalspace.hosting.dats import PORTAL_FILE
from portalspace.world.dat import land, models, motions, places
from portalspace.world.dat.catalog import Catalog
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.survey import Survey
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO
from tests import conformance
from tests.world.indoors import EXPECTED, geometry, number, rows

pytestmark = pytest.mark.conformance


def same(found, expected, tolerance=0.001):
    """Compares nested values with their JSON, in which ids are hex text."""
    if isinstance(expected, dict):
        return all(same(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        pairs = zip(found, expected, strict=False)
        return len(found) == len(expected) and all(same(*pair, tolerance) for pair in pairs)
    if isinstance(expected, str) and expected.startswith("0x"):
        return found == number(expected)
    return found == pytest.approx(expected, abs=tolerance)


def without(row, *keys):
    return {key: value for key, value in row.items() if key not in keys}


def stab(each):
    return {"model": each.model, "origin": each.frame.origin, "wxyz": each.frame.rotation}


def planes(each):
    return [(*plane.normal, plane.offset) for plane in each]


def polygons(model):
    def tree(found):
        return found and found._asdict()

    return {
        "vertices": model.vertex_count,
        "polygons": len(model.drawn),
        "physics_planes": planes(model.physics[key].plane for key in sorted(model.physics)),
        "physics_bsp": tree(model.physics_tree),
        "drawing_bsp": tree(model.drawing_tree),
    }


def portal(record_id, parse):
    return geometry().portal_file.require(number(record_id), parse)


def cell(record_id, parse):
    return geometry().cell_file.require(number(record_id), parse)


@pytest.mark.parametrize("name", ["portal", "cell"])
def test_headers(name):
    dat = getattr(geometry(), f"{name}_file")
    ids = list(dat.ids())
    listing = {"file_count": len(ids), "id_sum": sum(ids), "iteration": dat.iteration()}
    assert same(dat.header._asdict() | listing, EXPECTED[name])


def test_region():
    region = geometry().portal_file.require(land.REGION_ID, land.parse_region)
    found = region._asdict() | {"terrain_scene_types": region.terrain_types}
    assert same(found, without(rows("region"), "parts_mask"))


def test_landblocks():
    for row in rows("landblocks"):
        site = geometry().site(number(row["id"]) >> 16)
        has_info = cell(row["id"], land.parse_landblock).has_info
        assert (has_info, site.is_dungeon, site.faults) == (row["has_info"], row["is_dungeon"], ())


def test_landblock_infos():
    for row in rows("landblock_infos"):
        info = cell(row["id"], places.parse_info)
        keys = "flags", "other_cell", "other_portal", "visible"
        buildings = [
            stab(shell)
            | {"leaves": leaves, "portals": [dict(zip(keys, e, strict=True)) for e in entrances]}
            for shell, entrances, leaves in info.buildings
        ]
        found = {"cells": info.cells, "objects": [*map(stab, info.objects)], "buildings": buildings}
        assert same(found, without(row, "id", "restrictions")), row
        assert dict(info.restrictions) == {
            number(key): number(house) for key, house in row["restrictions"].items()
        }


def test_env_cells():
    for row in rows("env_cells"):
        record = cell(row["id"], places.parse_cell)
        found = record._asdict() | {
            "flags": record.flags,
            "surfaces": len(record.surfaces),
            "origin": record.frame.origin,
            "wxyz": record.frame.rotation,
            "objects": [*map(stab, record.objects)],
        }
        assert same(found, without(row, "id", "kind")), row


def test_structures():
    for row in rows("structures"):
        found = portal(row["environment"], models.parse_environment).structures[row["structure"]]
        own = {"portal_polygons": found.portals, "cell_planes": planes(found.planes)}
        assert same(polygons(found) | own, without(row, "environment", "structure")), row


def test_gfx_objs():
    for row in rows("gfx_objs"):
        found = portal(row["id"], models.parse_gfx_obj)
        own = {"flags": found.flags, "degrade": found.degrade}
        assert same(polygons(found) | own, without(row, "id")), row


def test_setups():
    for row in rows("setups"):
        setup = geometry().setup(number(row["id"]))
        found = {key: getattr(setup, key) for key in ("height", "radius", "step_up", "step_down")}
        found["spheres"] = [{"origin": s.centre, "radius": s.radius} for s in setup.spheres]
        found["cylspheres"] = [{"origin": c.base} | c._asdict() for c in setup.cylspheres]
        assert same(found, without(row, "id", "flags", "parts")), row
        assert bool(setup.mesh) == bool(row["flags"] & 8)


def test_scenes():
    for row in rows("scenes"):
        found = [
            each._asdict()
            | {"origin": each.frame.origin, "displace": each.spread}
            | {"max_rotation": each.most_rotation, "align": int(each.faces_uphill)}
            for each in portal(row["id"], land.parse_scene).objects
        ]
        assert same(found, row["objects"]), row


def test_scenery():
    catalog = Catalog(geometry().portal_file)
    for block in {number(row["cell"]) >> 16 for row in rows("scenery")}:
        info = geometry().cell_file.parse(places.info_id(block), places.parse_info)
        survey = Survey(catalog, geometry().cell_file, block)
        plants = survey.scenery(info or places.LandblockInfo(), geometry().terrain(block))
        expected = [row for row in rows("scenery") if number(row["cell"]) >> 16 == block]
        plants.sort(key=lambda plant: plant.frame.origin)
        expected.sort(key=lambda row: row["origin"])
        for (model, (origin, rotation), scale), row in zip(plants, expected, strict=True):
            under = Position(block << 16 | 1, origin).normalised().cell
            keys = "model", "cell", "origin", "scale"
            assert same([model, under, origin, scale], [row[key] for key in keys], 0.002), row
            turned = [[sign * part for part in rotation] for sign in (1, -1)]
            assert any(same(each, row["wxyz"], 0.002) for each in turned), row


@pytest.fixture(scope="module")
def tables():
    data = (conformance.ROOT / "tables" / PORTAL_FILE).read_bytes()
    return Container(data, PORTAL_FILE, DatKind.PORTAL), conformance.load("tables/expected.json")


def test_animations(tables):
    dat, expected = tables
    assert expected["animations"]
    for row in expected["animations"]:
        animation = dat.require(number(row["id"]), motions.parse_animation)
        total = ZERO
        for step in animation.steps:
            total = total.plus(step.origin)
        found = animation._asdict() | {"displacement": total if animation.steps else None}
        assert same(found, without(row, "id")), row


def test_motion_tables(tables):
    dat, expected = tables
    catalog = Catalog(dat)
    assert expected["motion_entries"]
    for row in expected["motion_tables"]:
        table = catalog.motion_table(number(row["id"]))
        assert table.default_stance == number(row["default_stance"])
        defaults = {number(key): number(value) for key, value in row["stance_defaults"].items()}
        assert dict(table.stance_defaults) == defaults
    for row in expected["motion_entries"]:
        table = catalog.motion_table(number(row["table"]))
        entry = getattr(table, row["kind"] + "s")[number(row["key"])]
        entry = entry[number(row["to"])] if row["to"] else entry
        found = entry._asdict() | {"anims": entry.clips}
        assert same(found, without(row, "table", "kind", "key", "to")), row
        assert all(clip.animation in table.animations for clip in entry.clips)

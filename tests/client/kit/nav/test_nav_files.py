"""Reading and writing VTank's routes."""

from pathlib import Path

import pytest

from portalspace import ConfigError, Position, Vec3, kit
from tests import conformance

ROUTES = conformance.load("vtank/expected.json")["routes"]
EVERY_KIND = Path(conformance.__file__).parent / "data/vtank/made/every-kind.nav"
HERE = Position(0xA9B40019, Vec3(84.0, 7.1, 94.0))

KINDS = {
    "point": kit.Point,
    "portal_by_id": kit.PortalById,
    "recall": kit.RecallSpell,
    "pause": kit.Pause,
    "chat": kit.ChatLine,
    "vendor": kit.OpenShop,
    "portal": kit.UsePortal,
    "npc": kit.UseNpc,
    "checkpoint": kit.Checkpoint,
    "jump": kit.JumpOff,
}


def check_place(point, row):
    expected = Position(int(row["landblock"], 16) << 16 | 1, Vec3(*row["pos"]))
    assert point.position().distance_to(expected) < 0.002


@pytest.mark.conformance
@pytest.mark.parametrize("name", ROUTES)
def test_a_route_is_read_as_metaf_reads_it_and_is_saved_whole(name, tmp_path):
    expected, route = ROUTES[name], kit.NavRoute.load(conformance.ROOT / "vtank" / name)
    assert (route.kind, len(route.waypoints)) == (expected["type"], expected["count"])
    assert (route.leader, route.leader_guid) == (expected.get("name", ""), expected.get("guid", 0))
    for waypoint, row in zip(route.waypoints, expected["waypoints"], strict=True):
        assert type(waypoint) is KINDS[row["kind"]]
        check_place(waypoint.at, row)
        if "target" in row:
            check_place(waypoint.target, row["target"])
        for key in row.keys() - {"kind", "landblock", "pos", "target"}:
            assert getattr(waypoint, "milliseconds" if key == "ms" else key) == row[key]
    route.save(tmp_path / "copy.nav")
    assert kit.NavRoute.load(tmp_path / "copy.nav") == route


def test_what_is_saved_is_spelled_as_vtank_spells_it(tmp_path):
    kit.NavRoute.load(EVERY_KIND).save(tmp_path / "copy.nav")
    original = EVERY_KIND.read_text().replace("500.00003", "500").replace("\n", "\r\n")
    assert (tmp_path / "copy.nav").read_bytes() == original.encode()


def saved(tmp_path, text):
    (tmp_path / "mine.nav").write_bytes(text.encode())
    return tmp_path / "mine.nav"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
        lambda text: text + "\n \n",
        lambda text: text.replace(".", ",").replace("NAV 1,2", "nav 1.2 "),
        lambda text: text.replace("True", " true").replace("0.3916875", "3.916875E-01 "),
    ],
)
def test_a_file_as_people_save_it_is_the_same_route(change, tmp_path):
    path = saved(tmp_path, change(EVERY_KIND.read_text()))
    assert kit.NavRoute.load(path) == kit.NavRoute.load(EVERY_KIND)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("NAV 1.2", "NAV 2.0", "line 1: a VTank route begins with"),
        ("\n4\n16\n", "\n7\n16\n", "line 2: the route's type must be from 1 to 4"),
        ("\n16\n0\n", "\n16\n10\n", "line 4: a waypoint's kind must be from 0 to 9"),
        ("\n16\n", "\n4000000000\n", "the file ends before a waypoint's kind"),
        ("\n16\n", "\n15\n", "15 waypoints ends here, but more follows"),
        ("\n33.6\n", "\nNaN\n", "line 5: a waypoint's east must be a number"),
        ("\n1500\n", "\n-1\n", "line 19: 'milliseconds' must be >= 0"),
        ("False", "No", "True or False must stand here"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(old, new, complaint, tmp_path):
    with pytest.raises(ConfigError, match=complaint):
        kit.NavRoute.load(saved(tmp_path, EVERY_KIND.read_text().replace(old, new, 1)))


def test_text_cannot_add_lines_to_a_file():
    with pytest.raises(ValueError, match="single line"):
        kit.ChatLine(HERE, "hello\n4")


def test_a_point_in_a_dungeon_stays_in_its_landblock():
    inside = Position(0x8A040123, Vec3(30.0, -50.0, -6.0))
    point = kit.MapPoint.of(inside)
    assert point.position().landblock == 0x8A03
    found = point.position(near=Position(0x8A040100, Vec3(0.0, 0.0, 0.0)))
    assert (found.cell, found.origin) == (0x8A040100, pytest.approx(inside.origin))
    assert not kit.MapPoint.of(HERE).position(near=inside).indoors


def test_saving_replaces_a_file_or_says_why_not(tmp_path):
    path = saved(tmp_path, "old")
    kit.NavRoute.along([HERE], "circular").save(path)
    assert kit.NavRoute.load(path) == kit.NavRoute([kit.Point(HERE)], "circular")
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(ConfigError, match="cannot write"):
        kit.NavRoute().save(tmp_path / "no folder" / "mine.nav")

import json
from xml.etree import ElementTree

import pytest

from portalspace import Position
from portalspace.kit import JumpOff, NavRoute
from tests.client.cli.support import invoke
from tests.world.indoors import EXPECTED, FOLDER, number

pytestmark = pytest.mark.conformance


def row(kind):
    return next(each for each in EXPECTED["routes"] if each["kind"] == kind)


def route(capsys, kind, *options):
    ends = (row(kind)[end]["loc"] for end in ("from", "to"))
    return invoke(capsys, "route", "--dats", FOLDER, *ends, *options)


def drawn(path):
    return [each.get("class") for each in ElementTree.parse(path).iter()]


def test_a_route_is_reported_drawn_and_saved(capsys, tmp_path):
    plot, nav = tmp_path / "route.svg", tmp_path / "route.nav"
    report = route(capsys, "cellar", "--json", "--plot", plot, "--nav", nav).json
    assert report["found"]
    assert report["length"] == pytest.approx(row("cellar")["length"], rel=0.15, abs=2)
    last = report["waypoints"][-1]
    assert last["cell"] == row("cellar")["to"]["cell"]
    assert last["origin"] == pytest.approx(row("cellar")["to"]["origin"], abs=0.01)
    legs = len(report["waypoints"]) - 1
    assert (drawn(plot).count("walk"), len(NavRoute.load(nav).waypoints)) == (legs, legs + 1)
    assert {"floor", "wall", "land", "start", "goal"} <= set(drawn(plot))


def test_a_ledge_takes_a_jump(capsys, tmp_path):
    plot, nav = tmp_path / "route.svg", tmp_path / "route.nav"
    on_foot = route(capsys, "one_way_back", "--no-jumps", "--json", "--plot", plot, "--nav", nav)
    assert (on_foot.code, json.loads(on_foot.out)["found"], nav.exists()) == (1, False, False)
    assert "nearest" in drawn(plot)
    result = route(capsys, "one_way_back", "--skill", 300, "--nav", nav)
    assert (result.code, result.out.count("\njump ")) == (0, 1)
    assert sum(isinstance(each, JumpOff) for each in NavRoute.load(nav).waypoints) == 1


def test_map_coordinates_are_put_on_the_ground(capsys):
    ends = [str(Position.parse(f"{number(EXPECTED['town']):04X}0001 {x} 60 0")) for x in (36, 132)]
    report = invoke(capsys, "route", "--dats", FOLDER, *ends, "--json").json
    assert all(each["origin"][2] > 1 for each in report["waypoints"])


def test_bad_input_is_one_line(capsys):
    assert "for TO: 'home' is not a position" in invoke(
        capsys, "route", "--dats", FOLDER, "1N 1E", "home"
    ).error(2)
    assert "is not a folder" in invoke(
        capsys, "route", "--dats", "nowhere", "1N 1E", "1N 2E"
    ).error(3)
    output = FOLDER / "client_portal.dat"
    assert "will not write" in route(capsys, "ramp", "--plot", output).error(3)
    assert "the same file" in route(capsys, "ramp", "--plot", "a", "--nav", "./a").error(3)


def test_the_folder_may_be_named_by_the_environment_as_windows_users_type_it(capsys, monkeypatch):
    assert "Give --dats" in invoke(capsys, "route", "1N 1E", "home").error(2)
    monkeypatch.setenv("PORTALSPACE_DATS", f'"{FOLDER}" ')
    assert "for TO: " in invoke(capsys, "route", "1N 1E", "home").error(2)

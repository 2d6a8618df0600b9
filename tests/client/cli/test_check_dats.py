import json

import attrs
import pytest

from portalspace.hosting.dats import CELL_FILE, PORTAL_FILE
from portalspace.world.dat import tables
from portalspace.world.dat.container import DatKind
from portalspace.world.dat.models import Environment
from portalspace.world.dat.writing import write_dat
from portalspace.world.shapes import Plane
from portalspace.world.vectors import UP
from tests.client.cli.support import invoke
from tests.world.dat import samples


@pytest.fixture
def check(capsys, tmp_path):
    def run(*options, portal=samples.PORTAL, cell=samples.CELL):
        (tmp_path / PORTAL_FILE).write_bytes(write_dat(DatKind.PORTAL, portal, iteration=12))
        (tmp_path / CELL_FILE).write_bytes(write_dat(DatKind.CELL, cell))
        return invoke(capsys, "check-dats", tmp_path, *options)

    return run


def test_sound_files_pass_with_a_count_of_each_kind(check):
    report = check("--json").json
    assert (report["passed"], report["files"][0]["iteration"]) == (True, 12)
    assert report["kinds"]["EnvCell"] == report["kinds"]["placement"] == {"tried": 2, "failed": 0}
    assert len(report["kinds"]) == 15


def test_each_damaged_record_is_named_without_the_folder(check, tmp_path):
    cut = {key: samples.pack("I", key) for key in (samples.RAMP, tables.SPELL_TABLE_ID)}
    result = check(portal=samples.PORTAL | cut)
    assert result.code == 1
    for key in cut:
        assert (
            f"\n{PORTAL_FILE} is damaged: cannot read 0x{key:08X}, as it ends early" in result.out
        )
    assert tmp_path.name not in result.out


def test_a_record_that_another_names_is_missed(check):
    result = check("--json", portal={k: v for k, v in samples.PORTAL.items() if k != samples.SHELL})
    assert json.loads(result.out)["failures"] == [f"{PORTAL_FILE} lacks 0x01000002"]


def test_a_room_that_does_not_hold_its_own_floor_fails(check):
    structures = dict(samples.PORTAL[samples.ENVIRONMENT].structures)
    structures[1] = attrs.evolve(structures[1], planes=(Plane(UP, -2.0),))
    result = check(portal=samples.PORTAL | {samples.ENVIRONMENT: Environment(structures)})
    assert "no cell holds a body on the floor of 0x10200101\n1 of" in result.out


def test_a_folder_without_the_files(capsys, tmp_path):
    assert f"{PORTAL_FILE} is missing" in invoke(capsys, "check-dats", tmp_path).error(3)

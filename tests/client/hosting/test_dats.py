import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import portalspace
from portalspace.hosting.dats import CELL_FILE, PORTAL_FILE, open_dats
from portalspace.testing import simulated
from portalspace.world.dat.container import HEADER_OFFSET, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.land import LandblockEntry
from portalspace.world.dat.writing import FIRST_BLOCK, write_dat
from portalspace.world.geometry import GeometryUnavailable, IndoorCell
from portalspace.world.shapes import HUMAN
from tests.world.dat import samples

FILES = {PORTAL_FILE: samples.portal_file(), CELL_FILE: samples.cell_file()}


def fill(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def test_everything_that_the_files_hold(tmp_path):
    dats = open_dats(fill(tmp_path, FILES))
    assert (dats.portal_iteration, dats.cell_iteration) == (12, 5)
    assert (dats.tables.spells[5].name, dats.tables.skills[24].name) == ("Spark", "Run")
    attributes = {2: 45, 6: 70}
    assert {vital: f.apply(attributes) for vital, f in dats.tables.vitals.items()} == {
        1: 23,
        3: 45,
        5: 70,
    }
    assert dats.geometry.terrain(0x1020).ground_at(5, 5).z == samples.HEIGHT_TABLE[6]
    assert dats.geometry.setup(0x02000007).step_down == 0.375
    assert dats.geometry.indoor_cell(0x10200100) == IndoorCell(True, {0x10200101})
    assert dats.geometry.indoor_cell(0x10200101) == IndoorCell(False, {0x10200100})


def test_what_the_files_lack_is_no_error(tmp_path):
    geometry = open_dats(fill(tmp_path, FILES)).geometry
    assert geometry.terrain(0x1021) is None
    assert geometry.indoor_cell(0x10200102) is geometry.indoor_cell(0x1020FFFF) is None
    assert geometry.setup(0x02000008) is geometry.setup(0x01000001) is HUMAN


def test_names_in_any_letter_case_under_the_home_folder(tmp_path, monkeypatch):
    fill(tmp_path / "Turbine Games", {name.upper(): data for name, data in FILES.items()})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert open_dats("~/Turbine Games").cell_iteration == 5


def test_all_threads_share_one_copy_however_they_spell_the_folder(tmp_path):
    folder = fill(tmp_path / "dats", FILES)
    with ThreadPoolExecutor(4) as pool:
        opened = set(pool.map(open_dats, [folder, str(folder), folder / ".." / "dats"] * 4))
    assert len(opened) == 1


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:100], "is not a DAT file"),
        (lambda data: b"<html>" * 1000, "is not a DAT file"),
        (lambda data: data[:-1], "is cut short"),
        (lambda data: data[:0x144] + bytes(4) + data[0x148:], "is damaged: its block size"),
        (lambda data: data[:FIRST_BLOCK].ljust(len(data), b"\0"), "is damaged"),
        (lambda data: write_dat(DatKind.LANGUAGE, {}), "holds language data"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, spoil, cause):
    with pytest.raises(DatError, match=f"{name} {cause}"):
        open_dats(fill(tmp_path, FILES | {name: spoil(FILES[name])}))


def test_swapped_files(tmp_path):
    with pytest.raises(DatError, match=f"{PORTAL_FILE} holds cell data, not portal data"):
        open_dats(fill(tmp_path, {PORTAL_FILE: FILES[CELL_FILE], CELL_FILE: FILES[PORTAL_FILE]}))


def test_a_portal_file_without_a_region(tmp_path):
    with pytest.raises(DatError, match=f"{PORTAL_FILE} is not the game's main portal file"):
        open_dats(fill(tmp_path, FILES | {PORTAL_FILE: write_dat(DatKind.PORTAL, {})}))


def test_a_damaged_table_draws_a_warning_and_spares_the_rest(tmp_path, caplog):
    portal = write_dat(DatKind.PORTAL, samples.PORTAL | {0x0E00000E: samples.pack("I", 0x0E00000E)})
    tables = open_dats(fill(tmp_path, FILES | {PORTAL_FILE: portal})).tables
    assert (len(tables.spells), len(tables.skills)) == (0, 1)
    assert f"{PORTAL_FILE} is damaged: cannot read 0x0E00000E" in caplog.text


def test_each_wrong_path_is_named_until_it_is_put_right(tmp_path):
    fill(tmp_path, {PORTAL_FILE: FILES[PORTAL_FILE]})
    for wrong in ("nowhere", PORTAL_FILE):
        with pytest.raises(DatError, match=f"{wrong} is not a folder"):
            open_dats(tmp_path / wrong)
    with pytest.raises(DatError, match=f"{CELL_FILE} is missing"):
        open_dats(tmp_path)
    (tmp_path / CELL_FILE).mkdir()
    with pytest.raises(DatError, match=f"{CELL_FILE} is not a file"):
        open_dats(tmp_path)
    (tmp_path / CELL_FILE).rmdir()
    assert open_dats(fill(tmp_path, {CELL_FILE: FILES[CELL_FILE]})).cell_iteration == 5


def test_two_files_that_differ_only_in_case(tmp_path):
    fill(tmp_path, FILES | {CELL_FILE.upper(): FILES[CELL_FILE]})
    if len(list(tmp_path.iterdir())) == len(FILES):
        pytest.skip("this file system ignores letter case")
    with pytest.raises(DatError, match="differ only in letter case"):
        open_dats(tmp_path)


def test_damage_to_one_landblock_shows_when_it_is_read_and_spares_the_rest(tmp_path):
    entries = {
        0x1020FFFF: samples.pack("I95x", 0x1020FFFF),
        0x1021FFFF: LandblockEntry(),
    }
    dats = open_dats(fill(tmp_path, FILES | {CELL_FILE: write_dat(DatKind.CELL, entries)}))
    with pytest.raises(GeometryUnavailable, match=f"{CELL_FILE} is damaged.*0x1020FFFF"):
        dats.geometry.terrain(0x1020)
    assert dats.geometry.terrain(0x1021).id == 0x1021


@st.composite
def mutated_files(draw):
    name, write = draw(
        st.sampled_from([(PORTAL_FILE, samples.portal_file), (CELL_FILE, samples.cell_file)])
    )
    data = bytearray(write(compress=draw(st.booleans()), fanout=2))
    # Most of a small file is padding, where a change would test nothing.
    words = [*range(HEADER_OFFSET, HEADER_OFFSET + 36, 4)]
    words += [i for i in range(FIRST_BLOCK, len(data), 4) if data[i] != 0]
    blocks = st.sampled_from(range(FIRST_BLOCK, len(data), 256))
    values = blocks | st.integers(0, 2**32 - 1) | st.sampled_from([0, 2**32 - 1])
    for offset in draw(st.lists(st.sampled_from(words), min_size=1, max_size=6)):
        data[offset : offset + 4] = samples.pack("I", draw(values))
    return name, bytes(data)


def errors_reading_everything(folder):
    try:
        geometry = open_dats(folder).geometry
        geometry.terrain(0x1020)
        geometry.setup(0x02000007)
        geometry.indoor_cell(0x10200100)
        yield from geometry.site(0x1020).faults
    except DatError as error:
        yield str(error)


@settings(max_examples=150)
@given(mutated_files())
def test_any_damage_is_harmless_or_an_error_naming_the_file(mutated):
    name, data = mutated
    # Windows will not delete a file that is still mapped.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        errors = errors_reading_everything(fill(Path(folder), FILES | {name: data}))
        # A changed id in one file shows as a record that the other lacks.
        assert all(name in error or " lacks " in error for error in errors)


@simulated(world="academy")
async def test_the_files_versions_are_reported_so_that_a_server_can_refuse_them(sim, tmp_path):
    retail = {
        PORTAL_FILE: write_dat(DatKind.PORTAL, samples.PORTAL, iteration=2072),
        CELL_FILE: write_dat(DatKind.CELL, samples.CELL, iteration=982),
    }
    async with sim.connect("alice", dats=fill(tmp_path / "retail", retail)) as bot:
        await bot.say("in")
    for name in FILES:
        folder = fill(tmp_path / name, retail | {name: FILES[name]})
        with pytest.raises(portalspace.LoginRefused, match="your data files differ"):
            async with sim.connect("bob", dats=folder):
                pass

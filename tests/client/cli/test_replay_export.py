import csv
import json
import os

import pytest

from portalspace.cli.tables import csv_lines
from portalspace.net import messages as m
from portalspace.net.names import PropertyInt
from portalspace.testing import simulated
from tests.client.cli.support import invoke

FORMULA = '=HYPERLINK("x")\x1b[2J'


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A rat lives from 10 s to 20 s, and another from 20 s on."""
    folder = tmp_path_factory.mktemp("replay")
    capture, journal = folder / "session.pcap", folder / "session.journal"

    @simulated(world="empty")
    async def record(sim):
        async with sim.connect(record=capture, journal=journal) as bot:
            sim.server.send("Alice", m.PrivateUpdatePropertyInt(key=PropertyInt.LEVEL, value=-7))
            await bot.say("early")
            await bot.sleep(10)
            rat = sim.server.spawn("Rat", at=bot.player.position, name="Old Rat")
            await bot.sleep(10)
            sim.server.delete(rat)
            sim.server.spawn("Rat", at=bot.player.position, name=FORMULA)
            await bot.say("-late")

    record()
    return {"capture": capture, "journal": journal}


@pytest.fixture
def rows(capsys, files):
    def run(*options, file="capture"):
        result = invoke(capsys, "replay", files[file], *options)
        assert result.code == 0
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def column(rows, name):
    return [row[name] for row in rows]


def test_messages_are_chosen_by_opcode_name_object_and_time(rows):
    talk = rows("--name", "talk")
    assert [row["fields"]["text"] for row in talk] == ["early", "-late"]
    assert rows("--opcode", "0xF7B1/0x0015") == rows("--opcode", "15") == talk
    assert rows("--name", "Talk", "--from", "0:15") == talk[1:]
    assert rows("--name", "Talk", "--to", "15") == talk[:1]
    about_the_rat = rows("--object", " old rat")
    assert column(about_the_rat, "name") == ["CreateObject", "DeleteObject"]
    guid = about_the_rat[0]["fields"]["guid"]
    assert rows("--object", f"0x{guid:08x}") == rows("--object", guid) == about_the_rat


@pytest.mark.parametrize("file", ["capture", "journal"])
def test_events_chat_and_objects(rows, file):
    events = rows("--export", "events", "--object", "Old Rat", file=file)
    assert (events[0]["name"], events[-1]["name"]) == ("Spawned", "Removed")
    assert [round(row["seconds"]) for row in (events[0], events[-1])] == [10, 20]
    chat = rows("--export", "chat", "--name", "chat", file=file)
    assert [(row["sender"], row["text"]) for row in chat] == [
        ("Alice", "early"),
        ("Alice", "-late"),
    ]
    monsters = "--export", "objects", "--name", "monster"
    rat, other = rows(*monsters, file=file)
    assert (rat["name"], round(rat["gone"]), other["gone"]) == ("Old Rat", 20, None)
    assert column(rows(*monsters, "--to", 15, file=file), "name") == ["Old Rat"]
    assert column(rows(*monsters, "--from", 20.5, file=file), "name") == [FORMULA]


def test_a_csv_file_is_private_names_properties_and_keeps_an_earlier_file(rows, tmp_path):
    path = tmp_path / "Objects.CSV"
    path.write_text("earlier")
    rows("--export", "objects", "--output", path)
    table = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert '\'=HYPERLINK("x")\\x1b[2J' in column(table, "name")
    assert {"description.wcid", "position.cell"} <= table[0].keys()
    assert "-7" in column(table, "properties.level")
    assert (tmp_path / "Objects.1.CSV").read_text() == "earlier"
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "  =1", "\N{FULLWIDTH EQUALS SIGN}1"])
def test_text_that_looks_like_a_formula_stays_text_and_numbers_stay_numbers(text):
    _, line = csv_lines([{"text": text, "number": -1, "more": "a;=1"}], ())
    assert line == f'"\'{text}",-1,"a;=1"\n'


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (["--name", "CreateObjekt"], 2, "Did you mean CreateObject?"),
        (["--opcode", "talk"], 2, "in hex"),
        (["--export", "chat", "--opcode", "15"], 2, "Only messages have an opcode"),
        (["--from", "noon"], 2, "as in 90 or 1:30"),
        (["--from", "2", "--to", "1"], 2, "later than"),
        (["--to", "0", "--json"], 2, "leave out --json"),
        (["--output", "{capture}"], 3, "which this command reads"),
    ],
)
def test_bad_input_gets_one_line(capsys, files, options, code, words):
    options = [each.format(**files) for each in options]
    result = invoke(capsys, "replay", files["capture"], *options)
    assert (result.code, words in result.err) == (code, True)

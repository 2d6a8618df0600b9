import json

import pytest

from portalspace.testing import simulated
from tests.client.cli.support import invoke
from tests.conformance import ROOT, capture_names, load, needs_captures

HOSTILE = "[bold]\x1b[2J"


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "session.pcap"

    @simulated(world="empty")
    async def record(sim):
        async with sim.connect(record=path) as bot:
            sim.server.spawn("Rat", at=bot.player.position, name=HOSTILE)
            sim.server.send("Alice", b"\xcd\xab\x00\x00")
            sim.server.send("Alice", b"\x47\xf7\x00\x00\x01")
            await bot.say("for the record")

    record()
    return path


def test_a_recording_replays_with_its_counts_and_entities(capsys, recording):
    report = invoke(capsys, "replay", recording, "--json").json
    counts = {(row["direction"], row["opcode"]): row["count"] for row in report["counts"]}
    assert counts["c2s", "0xF7B1/0x0015"] == counts["s2c", "0xABCD"] == 1
    assert sum(counts.values()) == sum(report["messages"].values())
    assert (report["unknown"], report["malformed"]) == (1, 1)
    (rat,) = (row for row in report["entities"] if row["name"] == HOSTILE)
    assert len(rat["origin"]) == 3
    assert "Alice at" in invoke(capsys, "replay", recording).out


def test_messages_are_json_lines(capsys, recording):
    result = invoke(capsys, "replay", recording, "--messages")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert [line["fields"]["text"] for line in lines if line.get("name") == "Talk"] == [
        "for the record"
    ]
    assert sum("malformed" in line for line in lines) == 1
    assert "\x1b" not in result.out


def test_a_truncated_file_gives_what_it_holds_and_a_warning(capsys, recording):
    data = recording.read_bytes()
    recording.write_bytes(data[:-5])
    result = invoke(capsys, "replay", recording, "--json")
    assert result.json["entities"]
    assert result.err.startswith("warning: ")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot read"), (b"", "empty"), (b"dear diary", "neither pcap")]
)
def test_a_file_that_is_no_capture_exits_3(capsys, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    assert cause in invoke(capsys, "replay", tmp_path / "file").error(3)


@pytest.mark.conformance
@needs_captures
@pytest.mark.parametrize("name", capture_names())
def test_a_real_capture_replays_with_exactly_its_counts(capsys, name):
    expected = load(f"captures/{name}.expected.json")
    report = invoke(capsys, "replay", ROOT / "captures" / f"{name}.pcap", "--json").json

    def counts(rows):
        return {(row["direction"], row["opcode"]): row["count"] for row in rows}

    assert report["messages"] == expected["messages"]
    assert counts(report["counts"]) == counts(expected["counts"])
    assert report["malformed"] == 0
    assert report["unknown"] <= 0.01 * sum(report["messages"].values())
    created = {(row["guid"], row["wcid"]) for row in expected.get("create_object", ())}
    assert {(row["guid"], row["wcid"]) for row in report["entities"]} <= created
    assert bool(report["entities"]) == bool(created)

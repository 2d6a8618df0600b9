import json

import pytest

from portalspace.runtime.search import BadSchedule, Schedule
from portalspace.runtime.search.schedule import SIZE_LIMIT

SCHEDULE = Schedule("é.py:Race", 2**47, (("message", "a", "b", "Note"), ("end", "", "", "")))
GOOD = {"format": "portalspace-schedule", "version": 1, "scenario": "x", "seed": 0, "steps": []}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("schedule", [SCHEDULE, Schedule("empty", 0, ())])
def test_a_file_survives_an_editor(tmp_path, schedule, encoding):
    path = tmp_path / "saved.json"
    schedule.save(path)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert Schedule.load(path) == schedule


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not valid JSON"),
        (b"\x80\x81", "not valid JSON"),
        (b"[" * 200_000, "not valid JSON"),
        (b"[]", "not a schedule"),
        ({"version": 3}, "version is 3, and this release reads 1 and 2"),
        ({"version": 2, "parameters": []}, '"parameters" must be an object'),
        ({"seed": True}, '"seed" must be a whole number'),
        ({"scenario": None}, '"scenario" must be text'),
        ({"steps": [["end", "", "", ""], ["end", 1, "", ""]]}, "step 2 is not"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, words):
    path = tmp_path / "bad.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(GOOD | content).encode())
    with pytest.raises(BadSchedule, match=rf"bad\.json: .*{words}"):
        Schedule.load(path)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "huge.json"
    with pytest.raises(BadSchedule, match="cannot read"):
        Schedule.load(path)
    with path.open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(BadSchedule, match="16 MiB"):
        Schedule.load(path)

"""A schedule file, which is then replayed against a small scenario and drawn."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from portalspace.runtime.search import BadSchedule, Diverged, Run, Schedule, replay
from portalspace.testing.scenarios import SCENARIOS

NAME = "delete-reincarnate"


def seeds() -> Iterator[bytes]:
    run = Run(SCENARIOS[NAME], 0)
    while not run.over:
        ready, faults = run.moves()
        run.take([*ready, *faults][-1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "schedule.json")
        for length in (0, 1, 3, len(run.entries)):
            Schedule(NAME, 0, tuple(run.entries[:length])).save(path)
            yield path.read_bytes()


def check(data: bytes) -> None:
    try:
        playback = replay(SCENARIOS[NAME], Schedule.parse(data))
    except (BadSchedule, Diverged) as refusal:
        shown = str(refusal)
    else:
        assert playback.violation is None, playback
        shown = f"{playback}{playback.mermaid()}"
    assert shown.replace("\n", "").isprintable(), shown

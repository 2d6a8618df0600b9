"""What `explore` saves and prints."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from portalspace.cli.output import complain, say
from portalspace.runtime.search import Playback, Report
from portalspace.runtime.search.tally import stable_hash

Files = Mapping[str, Path | None]
"""By scenario, where its failure was saved, if it could be."""


def save(failure: Playback, folder: Path) -> Path | None:
    """The name comes from the contents, so one failure never overwrites another."""
    schedule = failure.schedule
    stem = re.sub(r"\W+", "-", schedule.scenario.rpartition(":")[2])
    path = folder / f"{stem}-{stable_hash(schedule):012x}.schedule.json"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        schedule.save(path)
    except OSError as error:
        complain(f"error: cannot write {path}: {error.strerror}; choose a folder with --save")
        return None
    return path


def draw(playback: Playback, mermaid: bool) -> None:
    for line in (playback.mermaid() if mermaid else str(playback)).splitlines():
        say(line)


def print_search(reports: Sequence[Report], files: Files, mermaid: bool) -> None:
    width = max(len(name) for name in ["scenario", *(each.name for each in reports)])
    say(f"{'scenario':{width}}  schedules   distinct  search    digest        result")
    for each in reports:
        say(
            f"{each.name:{width}}  {each.schedules:9,}  {each.distinct:9,}  "
            f"{'complete' if each.complete else 'bounded':8}  {each.digest}  "
            f"{'BROKEN' if each.failure else 'ok'}"
        )
    schedules = sum(each.schedules for each in reports)
    say(f"{schedules:,} schedules in {sum(each.cpu_seconds for each in reports):.1f} CPU seconds")
    for each in reports:
        if each.failure is not None:
            say()
            draw(each.failure, mermaid)
            if path := files[each.name]:
                say()
                say(f"Replay it with: {_replay_command(path)}")


def search_as_json(reports: Sequence[Report], files: Files, mermaid: bool) -> dict[str, object]:
    rows = []
    for each in reports:
        row = {name: getattr(each, name) for name in _COLUMNS} | _verdict(each.failure, mermaid)
        if path := files.get(each.name):
            row |= {"file": str(path), "replay": _replay_command(path)}
        rows.append(row)
    return {"scenarios": rows, "cpu_seconds": sum(each.cpu_seconds for each in reports)}


def replay_as_json(playback: Playback, mermaid: bool, cpu_seconds: float) -> dict[str, object]:
    row = {
        "name": playback.schedule.scenario,
        "schedules": 1,
        "distinct": 1,
        "complete": False,
        "digest": f"{stable_hash(playback.steps):012x}",
    }
    return {"scenarios": [row | _verdict(playback, mermaid)], "cpu_seconds": cpu_seconds}


_COLUMNS = ("name", "schedules", "distinct", "outcomes", "complete", "digest", "cpu_seconds")


def _verdict(playback: Playback | None, mermaid: bool) -> dict[str, object]:
    verdict: dict[str, object] = {"violations": 0}
    if playback is not None:
        if broken := playback.violation:
            verdict = {"violations": 1, "invariant": broken.invariant, "detail": broken.detail}
        verdict["steps"] = playback.steps
        if mermaid:
            verdict["mermaid"] = playback.mermaid()
    return verdict


def _replay_command(path: Path) -> str:
    words = ["portalspace", "explore", "--replay", str(path)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

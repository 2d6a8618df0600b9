"""What `explore` saves and prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from portalspace.cli.output import complain, say
from portalspace.runtime.search import Playback, Report
from portalspace.runtime.search.saving import replay_command, save_in
from portalspace.runtime.search.tally import stable_hash

Files = Mapping[str, Path | None]
"""By scenario, where its failure was saved, if it could be."""


def save(failure: Playback, folder: Path) -> Path | None:
    try:
        return save_in(folder, failure.schedule)
    except OSError as error:
        complain(f"error: cannot write in {folder}: {error.strerror}; choose a folder with --save")
        return None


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
        if each.bounds and not each.failure:
            say(f"  bounded by {'; '.join(each.bounds)}")
    schedules, distinct = (sum(getattr(each, n) for each in reports) for n in _COLUMNS[1:3])
    seconds = sum(each.cpu_seconds for each in reports)
    say(f"{schedules:,} schedules, {distinct:,} of them distinct, in {seconds:.1f} CPU seconds")
    for each in reports:
        if each.failure is not None:
            say()
            draw(each.failure, mermaid)
            if path := files[each.name]:
                say()
                say(f"Replay it with: {replay_command(path, each.name)}")


def search_as_json(reports: Sequence[Report], files: Files, mermaid: bool) -> dict[str, object]:
    rows = []
    for each in reports:
        row = {name: getattr(each, name) for name in _COLUMNS} | _verdict(each.failure, mermaid)
        if path := files.get(each.name):
            row |= {"file": str(path), "replay": replay_command(path, each.name)}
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


_COLUMNS = (
    "name",
    "schedules",
    "distinct",
    "outcomes",
    "complete",
    "bounds",
    "digest",
    "cpu_seconds",
)


def _verdict(playback: Playback | None, mermaid: bool) -> dict[str, object]:
    verdict: dict[str, object] = {"violations": 0}
    if playback is not None:
        if broken := playback.violation:
            verdict = {"violations": 1, "invariant": broken.invariant, "detail": broken.detail}
        verdict["steps"] = playback.steps
        if playback.race is not None:
            verdict["race"] = playback.race
        if mermaid:
            verdict["mermaid"] = playback.mermaid()
    return verdict

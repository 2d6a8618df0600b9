"""Every target, in groups that can be run alone. Each group takes whether to be `quick`."""

import importlib.util
import math
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import (
    academy,
    crowds,
    dungeons,
    exploring,
    growth,
    imports,
    journal,
    looting,
    messages,
    pykka_programs,
    replaying,
    stepping,
    trials,
)
from benchmarks.figure import Figure
from benchmarks.growth import Cost, Size

CAPTURE = "captures/training-academy.pcap"
_IGNORING = "ignoring how others move"

Figures = Iterator[Figure]


class Skipped(Exception):
    """A group lacks something that is not in this repository."""


def actor_messages(quick: bool) -> Figures:
    for row in messages.measure(rounds=1 if quick else 7):
        yield Figure(row.runtime, row.messages_per_cpu_second, " /s")
        if row.target:
            yield Figure("  ours against it", row.ours_over_this, "x", at_least=row.target)


def idle_crowd(quick: bool) -> Figures:
    clients = 11 if quick else 2000
    report = crowds.measure(clients, "idle", 3 if quick else 20)
    lost = report.dropped + report.failed
    yield Figure(f"{clients:,} idle clients: dropped or never in", lost, at_most=0)
    yield Figure("  memory each", report.rss_mib_per_client, " MiB", at_most=0.25)
    yield Figure("  share of a core each", report.core_percent_per_client, "%", at_most=0.02)


def wandering_crowd(quick: bool) -> Figures:
    clients = 11 if quick else 300
    report = crowds.measure(clients, "wander", 3 if quick else 40)
    lost, lateness = report.dropped + report.failed, report.scheduler_lateness_ms
    yield Figure(f"{clients:,} wandering clients: dropped or never in", lost, at_most=0)
    yield Figure("  share of a core each", report.core_percent_per_client, "%", at_most=0.2)
    yield Figure("  scheduler lateness, p99", lateness.p99 if lateness else None, " ms", at_most=50)


def hunting_crowd(quick: bool) -> Figures:
    camps, seconds = 2, 3 if quick else 75
    (crowd,) = trials.crowds([sys.executable], "academy", "hunt", camps, seconds)
    yield Figure(f"{camps * trials.CAMP} hunters in the dungeon: dropped", crowd.lost, at_most=0)
    yield Figure("  kills", crowd.kills, at_least=1)
    yield Figure("  share of a core each", crowd.percent, "%")
    yield Figure("  memory each", crowd.mib, " MiB")


def comparison(quick: bool, other: str) -> Figures:
    """`other` is a Python that has another version installed. The targets are set against 0.1.0."""
    pythons, rounds = [sys.executable, other], 1 if quick else 3
    camps, seconds = (2, 3) if quick else (10, 45)
    for behaviour, most in (("idle", 1 / 3), ("wander", 1 / 2)):
        ours, theirs = trials.crowds(pythons, "spread", behaviour, camps, seconds)
        what = f"{camps * trials.CAMP} clients, {behaviour}"
        yield Figure(f"{what}: dropped", ours.lost + theirs.lost, at_most=0)
        yield from _pair("  share of a core each", ours.percent, theirs.percent, "%", at_most=most)
        yield from _pair("  memory each", ours.mib, theirs.mib, " MiB", at_most=1)
    floor, theirs = trials.crowds([trials.FLOOR, other], "spread", "wander", camps, seconds)
    yield from _pair(f"  share of a core, {_IGNORING}", floor.percent, theirs.percent, "%")
    speeds = trials.speeds(pythons, "messages", rounds=rounds)
    yield from _pair("Actor messages", speeds[0], speeds[1], " /s", at_least=1)
    speeds = trials.speeds([*pythons, trials.FLOOR], "replay", _capture().resolve(), rounds=rounds)
    yield from _pair(f"Replays of {_capture().name}", speeds[0], speeds[1], " /s", at_least=1.5)
    yield from _pair(f"  {_IGNORING}", speeds[2], speeds[1], " /s")


def _pair(what: str, ours: float, theirs: float, unit: str, **target: float) -> Figures:
    yield Figure(what, ours, unit)
    yield Figure("    in the other version", theirs, unit)
    yield Figure("    ours against it", ours / theirs if theirs else None, "x", **target)


def _capture() -> Path:
    folder = os.environ.get("PORTALSPACE_CONFORMANCE")
    if not folder or not Path(folder, CAPTURE).is_file():
        raise Skipped(f"set PORTALSPACE_CONFORMANCE to a folder that holds {CAPTURE}")
    return Path(folder, CAPTURE)


def replay(quick: bool) -> Figures:
    played = replaying.measure(_capture(), rounds=1 if quick else 5)
    cpu, whole, busy = played.replay_cpu, played.seconds, played.last_message_at
    yield Figure(f"Replay of {Path(CAPTURE).name}", cpu, " s")
    yield Figure(f"  against its {whole:,.0f} s", whole / cpu, "x", at_least=1000)
    yield Figure(f"  against the {busy:,.0f} s up to its last message", busy / cpu, "x")
    yield Figure("  only reading the file", played.reading_cpu, " s")
    decoded = played.messages / played.decoding_cpu
    yield Figure(f"Decoding its {played.messages:,} messages", decoded, " /s")


def more_clients(quick: bool) -> Figures:
    clients = 2 if quick else 33
    scaling = crowds.scaling(clients, seconds=3 if quick else 20)
    yield Figure(f"{10 * clients} wanderers against {clients}: time", scaling.time, "x", at_most=12)
    yield Figure("  memory", scaling.memory, "x", at_most=10)


def more_entities(quick: bool) -> Figures:
    few = 20 if quick else 300
    costs = growth.measure(Size(few, 30), Size(10 * few, 30), rounds=1 if quick else 3)
    return _tenfold(f"{10 * few:,} entities against {few}", *costs, most_memory=10)


def longer_capture(quick: bool) -> Figures:
    """The short one is long enough to fill the bounded caches, such as the reader's of repeats."""
    short = 10 if quick else 700
    costs = growth.measure(Size(50, short), Size(50, 10 * short), rounds=1 if quick else 3)
    return _tenfold(f"{10 * short:,} s of capture against {short}", *costs, most_memory=1.25)


def _tenfold(what: str, before: Cost, after: Cost, *, most_memory: float) -> Figures:
    yield Figure(f"{what}: time", after.cpu / before.cpu, "x", at_most=12)
    memory = f"  memory, {after.mib:.1f} MiB against {before.mib:.1f}"
    yield Figure(memory, after.mib / before.mib if before.mib else None, "x", at_most=most_memory)


def import_time(quick: bool) -> Figures:
    times = imports.measure(rounds=1 if quick else 7)
    for name, seconds in times.items():
        yield Figure(name, 1000 * seconds, " ms")
        if name != imports.BASELINE:
            most = {imports.PACKAGE: 2, imports.CLIENT: 2.5}.get(name, math.inf)
            yield Figure(
                "  against the three", seconds / times[imports.BASELINE], "x", at_most=most
            )


def simulation(quick: bool) -> Figures:
    """It has one size only."""
    for row in exploring.measure():
        yield Figure(f"{row.what}: {row.unit}", row.per_cpu_second, " /s", at_least=row.target)


def plain_pykka(quick: bool) -> Figures:
    if importlib.util.find_spec("interleave_test") is None:
        raise Skipped("it needs Python 3.12 or newer, and `pip install interleave-test`")
    for row in pykka_programs.measure(20, rounds=1) if quick else pykka_programs.measure():
        yield Figure(f"{row.program}: both verdicts agree", row.verdicts_agree, at_least=1)
        yield Figure(f"{row.program}: our schedules", row.ours, " /s")
        yield Figure(f"{row.program}: interleave-test's", row.theirs, " /s")
        yield Figure(f"{row.program}: ours over theirs", row.ours / row.theirs, "x", at_least=5)


def loot_profile(quick: bool) -> Figures:
    seconds = looting.measure(rounds=1 if quick else 7)
    yield Figure(f"judging an item by {looting.RULES:,} rules", 1000 * seconds, " ms")


def player_steps(quick: bool) -> Figures:
    folder = (
        os.environ.get("PORTALSPACE_CONFORMANCE") or Path(__file__).parent.parent / "tests/data"
    )
    costs = stepping.measure(Path(folder, "indoors"), rounds=1 if quick else 5)
    yield Figure("A running player's step outdoors", 1e6 * costs.outdoors, " us")
    yield Figure("  indoors", 1e6 * costs.indoors, " us")
    yield Figure("  against outdoors", costs.indoors / costs.outdoors, "x", at_most=3)


GROUPS: dict[str, Callable[[bool], Figures]] = {
    "messages": actor_messages,
    "idle": idle_crowd,
    "wander": wandering_crowd,
    "hunt": hunting_crowd,
    "replay": replay,
    "clients": more_clients,
    "entities": more_entities,
    "length": longer_capture,
    "journal": journal.figures,
    "dungeons": dungeons.figures,
    "academy": academy.figures,
    "steps": player_steps,
    "imports": import_time,
    "loot": loot_profile,
    "simulation": simulation,
    "pykka": plain_pykka,
}

"""Runs `trial.py` under one interpreter or several, each with its own version of portalspace."""

import contextlib
import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import trio

from benchmarks.trial import CAMP
from portalspace.hosting.links.loopback import open_sandbox

_ROOT = Path(__file__).parent.parent

FLOOR = "floor"
"""In place of an interpreter: this one, with clients that ignore how other bodies move."""


class Crowd(NamedTuple):
    """The share of a core and the memory are those of one client.

    Memory is counted from the second camp on, when most of what clients share has been loaded.
    """

    percent: float
    mib: float
    lost: int
    kills: int


def speeds(pythons: Sequence[str], *arguments: object, rounds: int) -> list[float]:
    """For each interpreter, the mean of the rounds.

    A virtual core's speed drifts by half within seconds, so they all share one at the same time.
    """

    def race() -> list[float]:
        trials = [_start(each, *arguments) for each in pythons]
        if hasattr(psutil.Process, "cpu_affinity"):  # macOS has none.
            for trial in trials:
                psutil.Process(trial.pid).cpu_affinity(psutil.Process().cpu_affinity()[:1])
        return list(map(_result, trials))

    return [statistics.fmean(each) for each in zip(*(race() for _ in range(rounds)), strict=True)]


def crowds(
    pythons: Sequence[str], world: str, behaviour: str, camps: int, seconds: float
) -> list[Crowd]:
    """A crowd for each interpreter, all at the same time, against one sandbox in this process."""

    def conduct(server: str) -> list[Crowd]:
        with contextlib.ExitStack() as stack:
            trials = []
            for python, name in zip(pythons, "abcdefgh", strict=False):
                trial = _start(python, "crowd", server, name, behaviour, camps * CAMP, seconds)
                trials.append(stack.enter_context(trial))
                stack.callback(trial.kill)
                _await_line(trial)
            first = _fill_camp(trials)
            for _ in range(camps - 1):
                _fill_camp(trials)
            for trial in trials:
                _give_turn(trial)
            last, results = list(map(_mib_when_waiting, trials)), []
            for trial, before, after in zip(trials, first, last, strict=True):
                _give_turn(trial)
                mib = (after - before) / ((camps - 1) * CAMP)
                results.append(Crowd(mib=mib, **_result(trial)))
            return results

    async def serve() -> list[Crowd]:
        settings = {"max_sessions": 4096, "log_off_time": 0.0, "message_history": 0}
        async with open_sandbox(world=world, **settings) as sandbox:
            return await trio.to_thread.run_sync(conduct, sandbox.address)

    return trio.run(serve)


def _start(python: str, *arguments: object) -> subprocess.Popen[bytes]:
    if python == FLOOR:
        python, arguments = sys.executable, (FLOOR, *arguments)
    command = [python, "-m", "benchmarks.trial", *map(str, arguments)]
    return subprocess.Popen(command, cwd=_ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _fill_camp(trials: list[subprocess.Popen[bytes]]) -> list[float]:
    sizes = []
    for trial in trials:
        _give_turn(trial)
        sizes.append(_mib_when_waiting(trial))
    return sizes


def _mib_when_waiting(trial: subprocess.Popen[bytes]) -> float:
    _await_line(trial)
    return psutil.Process(trial.pid).memory_info().rss / 2**20


def _give_turn(trial: subprocess.Popen[bytes]) -> None:
    assert trial.stdin is not None
    trial.stdin.write(b"\n")
    trial.stdin.flush()


def _await_line(trial: subprocess.Popen[bytes]) -> bytes:
    assert trial.stdout is not None
    if line := trial.stdout.readline():
        return line
    raise subprocess.CalledProcessError(trial.wait(), trial.args)


def _result(trial: subprocess.Popen[bytes]) -> Any:
    with trial:
        return json.loads(_await_line(trial))

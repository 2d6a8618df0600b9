"""Runs a simulated test on each seed. A failure is shrunk, saved, and raised with a diagram."""

import contextlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.runtime.search.saving import command_line, failures_folder, write_new
from portalspace.sandbox import Settings
from portalspace.testing.deviations import Deviations, LinkFault, Overtaking
from portalspace.testing.saved_run import (
    REPLAY_VARIABLE,
    RESULT_VARIABLE,
    SUFFIX,
    SavedRun,
    load_run,
)
from portalspace.testing.shrinking import Attempt, fails_alike, shrink

Seeds = int | Iterable[int]
Runner = Callable[[Settings, Deviations | None], Attempt]

SEED_VARIABLE = "PORTALSPACE_SEED"
SHRINK_VARIABLE = "PORTALSPACE_SHRINK"

LINK_SETTINGS = ("loss", "duplication", "reordering", "delay")

DEVIATIONS_SHOWN = 10


def listed(seeds: Seeds) -> list[int]:
    chosen = list(range(seeds) if isinstance(seeds, int) else seeds)
    if not chosen:
        raise ValueError("a simulation needs at least one seed")
    return chosen


def run_seeds(function: str, run: Runner, seeds: list[int], settings: dict[str, Any]) -> None:
    __tracebackhide__ = True
    if (saved := _run_to_repeat(function)) is not None:
        attempt = run(Settings(seed=saved.seed, **settings), Deviations(saved.deviations))
        if result := os.environ.get(RESULT_VARIABLE):
            with Path(result).open("xb") as file:
                file.write(_as_saved(function, saved.seed, attempt).dump())
        if attempt.error is not None:
            attempt.error.add_note(attempt.history.report(attempt.error))
            raise attempt.error
        return
    only = os.environ.get(SEED_VARIABLE, "").strip()
    for seed in [int(only)] if only else seeds:
        chosen = Settings(seed=seed, **settings)
        if (attempt := run(chosen, None)).error is not None:
            raise _explained(function, run, chosen, attempt)


def _explained(function: str, run: Runner, settings: Settings, failed: Attempt) -> BaseException:
    test, seed = _current_test(), settings.seed
    command = f' and run: pytest "{test}"' if test else ""
    lines = [f"Failed on seed {seed}. To repeat it alone, set {SEED_VARIABLE}={seed}{command}"]
    if os.environ.get(SHRINK_VARIABLE, "").strip() != "0":
        recorded = run(settings, Deviations())
        if fails_alike(recorded.error, failed.error):
            failed = shrink(recorded, lambda script: run(settings, Deviations(script)))
            lines += _shrunk_to(failed, len(recorded.deviations))
            lines += _saved(_as_saved(function, seed, failed))
        else:
            lines.append("It did not fail in the same way twice, so it was not shrunk.")
    error = failed.error
    assert error is not None
    error.add_note("\n".join([*lines, "", failed.history.report(error)]))
    if faults := [name for name in LINK_SETTINGS if getattr(settings, name)]:
        clean: dict[str, Any] = dict.fromkeys(faults, 0.0)
        again = run(attrs.evolve(settings, **clean), None).error
        verdict = f"also fails, with {type(again).__name__}" if again else "passes"
        error.add_note(f"\nWithout {' or '.join(faults)}, this seed {verdict}.")
    return error


def _shrunk_to(attempt: Attempt, before: int) -> list[str]:
    if not attempt.deviations:
        return ["It fails with no fault on the link, and with no message overtaking another."]
    lines = [f"Of its {before:,} faults and overtakings, it needs {len(attempt.deviations):,}:"]
    lines += [f"  {each}" for each in attempt.deviations[:DEVIATIONS_SHOWN]]
    return lines + ["  ..."] * (len(attempt.deviations) > DEVIATIONS_SHOWN)


def _saved(run: SavedRun) -> list[str]:
    with contextlib.suppress(OSError):
        path = write_new(failures_folder(), run.function.rpartition(".")[2], SUFFIX, run.dump())
        return [f"Replay it with: {command_line('portalspace', 'explore', '--replay', str(path))}"]
    return ["It could not be saved."]


def _as_saved(function: str, seed: int, attempt: Attempt) -> SavedRun:
    steps, violation = attempt.history.diagram(attempt.error)
    return SavedRun(
        _current_test(),
        function,
        seed,
        tuple(each for each in attempt.deviations if isinstance(each, LinkFault)),
        tuple(each for each in attempt.deviations if isinstance(each, Overtaking)),
        tuple(steps),
        (violation.invariant, violation.detail) if violation else None,
    )


def _run_to_repeat(function: str) -> SavedRun | None:
    if not (path := os.environ.get(REPLAY_VARIABLE, "").strip()):
        return None
    if (saved := load_run(path)) is None:
        raise ConfigError(f"{REPLAY_VARIABLE} names {path}, which is not a saved run")
    # The path in an id depends on where pytest was started.
    same_test = saved.test.partition("::")[2] == _current_test().partition("::")[2]
    return saved if same_test and saved.function == function else None


def _current_test() -> str:
    return os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]

"""The explorer in a test: one call for pytest, and a strategy for Hypothesis."""

import contextlib
import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from portalspace.runtime.search.explorer import Report, explore
from portalspace.runtime.search.moves import Move, oldest
from portalspace.runtime.search.playback import Playback, replay
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.run import Run, Searchable, Subject, subject_of
from portalspace.runtime.search.saving import failures_folder, replay_command, save_in


def verify(scenario: Searchable, strategy: str = "pct", **options: Any) -> Report:
    """As `explore`, but it saves a failure and raises `AssertionError` with the diagram.

    An exhaustive search that runs out of budget raises too, since it has proved nothing.
    """
    __tracebackhide__ = True
    subject = subject_of(scenario)
    source = _source_of(subject)
    report = explore(subject, strategy, **{"name": source, **options})
    if report.failure is not None:
        lines = [str(report.failure)]
        with contextlib.suppress(OSError):
            path = save_in(failures_folder(), report.failure.schedule)
            command = source and f"Replay it with: {replay_command(path, source)}"
            lines += ["", command or f"The schedule is in {path}"]
        cause = report.failure.violation and report.failure.violation.__cause__
        raise AssertionError("\n".join(lines)) from cause
    if strategy == "exhaustive" and not report.complete:
        raise AssertionError(f"the search did not finish. {report}")
    return report


def _source_of(subject: Subject) -> str | None:
    """`FILE.py:NAME`, if the command could load it."""
    named: Any = subject.function if isinstance(subject, Program) else subject
    name = getattr(named, "__qualname__", "")
    file = getattr(inspect.getmodule(named), "__file__", None)
    if file is None or not name.isidentifier():
        return None
    path = Path(file).resolve()
    shown = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else path
    return f"{Path(shown).as_posix()}:{name}"


class DrawnRun(Run):
    """A finished run whose moves Hypothesis chose. Its `repr` names them; its `str` draws them."""

    def playback(self) -> Playback:
        return replay(self.subject, self.schedule)

    def __str__(self) -> str:
        return str(self.playback())


class _Drawing:
    def __init__(self, draw_below: Callable[[int], int]) -> None:
        self._draw_below = draw_below

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move:
        """Zero is the oldest move, so that shrinking leaves only the overtakings that matter."""
        first = oldest(ready)
        moves = [first, *(move for move in ready if move is not first), *faults]
        if len(moves) == 1 or len(run.entries) >= DRAWN_STEPS:
            return first
        # As one choice among a few, a fault would always land early.
        if faults and self._draw_below(FAULT_ODDS) == FAULT_ODDS - 1:
            return faults[self._draw_below(len(faults))]
        return moves[self._draw_below(len(ready))]


DRAWN_STEPS = 1_000
"""After so many steps a drawn run goes oldest first, since Hypothesis bounds its draws."""

FAULT_ODDS = 6


def runs(scenario: Searchable, **parameters: Any) -> Any:
    """A Hypothesis strategy of finished runs. A parameter may be a strategy itself."""
    from hypothesis import strategies  # an optional dependency

    @strategies.composite
    def drawn(draw: strategies.DrawFn) -> DrawnRun:
        values = {
            name: draw(value) if isinstance(value, strategies.SearchStrategy) else value
            for name, value in parameters.items()
        }
        run = DrawnRun(subject_of(scenario, values), draw(strategies.integers(0, 2**32)))
        run.play(_Drawing(lambda count: draw(strategies.integers(0, count - 1))))
        return run

    return drawn()

"""Repeats a schedule exactly, and tells what happened at each step."""

from collections.abc import Sequence

import attrs

from portalspace.runtime.search import diagram
from portalspace.runtime.search.moves import Entry, Move, entry_of, in_words, oldest
from portalspace.runtime.search.race import find_race
from portalspace.runtime.search.run import Run, Searchable, hosting, subject_of
from portalspace.runtime.search.schedule import UNSAVED, Schedule
from portalspace.runtime.search.step import Race, Step
from portalspace.runtime.search.violations import ScenarioError, Violation
from portalspace.runtime.text import printable


class Diverged(Exception):
    """A schedule no longer fits the code."""

    def __init__(self, step: int, expected: Entry, possible: Sequence[Entry]) -> None:
        instead = "; ".join(map(in_words, possible))
        super().__init__(
            printable(
                f"the schedule diverges at step {step}: it expects {in_words(expected)}, "
                f"but the code now offers {instead}"
            )
        )
        self.step = step


@attrs.frozen
class Playback:
    """As text, it is the verdict and a sequence diagram."""

    schedule: Schedule
    steps: tuple[Step, ...]
    violation: Violation | None
    race: Race | None = None
    """The two steps whose order decided the failure, if such a pair was found."""

    def mermaid(self) -> str:
        return diagram.mermaid(self.steps, self.violation, self.race)

    def __str__(self) -> str:
        return diagram.terminal(self.schedule.title, self.steps, self.violation, self.race)


class Replay:
    """Follows the entries to the letter, and after them delivers the oldest first."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move:
        step = len(run.entries)
        if step >= len(self._entries):
            return oldest(ready)
        moves = [*ready, *faults]
        possible = [entry_of(move) for move in moves]
        if self._entries[step] not in possible:
            needed = [entry for entry in possible if entry[0] != "delay"]
            raise Diverged(step + 1, self._entries[step], needed)
        return moves[possible.index(self._entries[step])]


def replay(scenario: Searchable, schedule: Schedule, *, explain: bool = True) -> Playback:
    """Raises `Diverged` if a step of the schedule has become impossible.

    The schedule's parameters apply, except for those that `scenario` was given already. With
    `explain`, a failure is run again in other orders, to find the race behind it.
    """
    subject = subject_of(scenario)
    saved = {k: v for k, v in schedule.parameters.items() if k not in subject.parameters}
    if missing := [name for name, value in saved.items() if value is UNSAVED]:
        raise ScenarioError(f"the schedule could not hold the parameter {missing[0]}: pass it")
    subject = subject_of(subject, saved)
    with hosting(subject):
        run = Run(subject, schedule.seed, narrated=True).play(Replay(schedule.entries))
        race = find_race(run) if explain and run.violation else None
    steps, race = _without_resumes(run.steps, race)
    return Playback(schedule, steps, run.violation, race)


def _without_resumes(steps: list[Step], race: Race | None) -> tuple[tuple[Step, ...], Race | None]:
    """A program can be held up after any send. Only the places where that mattered are shown."""
    notable = (race.delivered.number, race.overtaken.number) if race else ()
    kept = [s for s in steps if s.kind != "resume" or s.failed or s.number in notable]
    numbers = {step.number: number for number, step in enumerate(kept, 1)}

    def renumbered(step: Step) -> Step:
        return attrs.evolve(step, number=numbers.get(step.number, 0))

    if race is not None:
        delivered, overtaken = renumbered(race.delivered), renumbered(race.overtaken)
        race = Race(delivered, overtaken, race.queued and renumbered(race.queued), race.moved)
    return tuple(map(renumbered, kept)), race

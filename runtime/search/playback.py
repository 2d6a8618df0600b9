"""Repeats a schedule exactly, and tells what happened at each step."""

from collections.abc import Sequence

import attrs

from portalspace.runtime.authority import Rejected, Versioned
from portalspace.runtime.search import diagram
from portalspace.runtime.search.run import Entry, Move, Ready, Run, entry_of
from portalspace.runtime.search.scenario import Fault, Scenario, Violation
from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.step import Step
from portalspace.runtime.text import printable
from portalspace.runtime.trace import Trace, type_name


class Diverged(Exception):
    """A schedule no longer fits the code."""

    def __init__(self, step: int, expected: Entry, possible: Sequence[Entry]) -> None:
        instead = "; ".join(map(_in_words, possible))
        super().__init__(
            printable(
                f"the schedule diverges at step {step}: it expects {_in_words(expected)}, "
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

    def mermaid(self) -> str:
        return diagram.mermaid(self.steps, self.violation)

    def __str__(self) -> str:
        return diagram.terminal(self.schedule.scenario, self.steps, self.violation)


class Replay:
    """Follows the entries to the letter, and after them delivers the oldest first."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    def choose(self, run: Run, ready: Sequence[Ready], faults: Sequence[Fault]) -> Move:
        step = len(run.entries)
        if step >= len(self._entries):
            return oldest(ready)
        moves: list[Move] = [*ready, *faults]
        possible = [entry_of(move) for move in moves]
        if self._entries[step] not in possible:
            raise Diverged(step + 1, self._entries[step], possible)
        return moves[possible.index(self._entries[step])]


class _NarratedRun(Run):
    def __init__(self, scenario: type[Scenario], seed: int) -> None:
        super().__init__(scenario, seed)
        self.steps: list[Step] = []
        self._trace = Trace(limit=1)
        # First, so that it sees the end of a delivery at which a checker raises.
        self.dispatcher.observers = (self._trace, *self.dispatcher.observers)

    def _perform(self, move: Move) -> None:
        message, deliveries = move.message, self._trace.count
        try:
            super()._perform(move)
        finally:
            message = move.message if isinstance(move, Fault) else message
            subject = message.message if isinstance(message, Rejected) else message
            step = Step(
                len(self.entries),
                self.dispatcher.now(),
                *move.key,
                message="" if message is None else type_name(message),
                authority=subject.authority.claims if isinstance(subject, Versioned) else (),
            )
            if self._trace.count > deliveries:
                [turn] = self._trace.deliveries
                step = attrs.evolve(
                    step, time=turn.time, rejected=turn.rejected, failed=turn.failed
                )
            self.steps.append(step)


def replay(scenario: type[Scenario], schedule: Schedule) -> Playback:
    """Raises `Diverged` if a step of the schedule has become impossible."""
    run = _NarratedRun(scenario, schedule.seed)
    run.play(Replay(schedule.entries))
    return Playback(schedule, tuple(run.steps), run.violation)


def oldest(ready: Sequence[Ready]) -> Ready:
    """What a production dispatcher would do."""
    return ready[0] if len(ready) == 1 else min(ready, key=lambda move: move.age)


def _in_words(entry: Entry) -> str:
    kind, sender, receiver, message = entry
    return {
        "message": f"{message} from {sender} to {receiver}",
        "timer": f"{receiver}'s timer {message}",
        "fault": f"the fault {sender}",
        "wait": "a wait for the next timer",
        "end": "the end",
    }.get(kind, f"a step of the unknown kind {kind}")

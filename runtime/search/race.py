"""Finds the race behind a failure, by holding back one step at a time until the failure goes."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence

import attrs

from portalspace.runtime.authority import Stale
from portalspace.runtime.search.moves import FAULT_KINDS, Entry, Move, Pause, entry_of, oldest
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.step import Race, Step
from portalspace.runtime.search.violations import ScenarioError
from portalspace.runtime.simulated import Key

TURN_BUDGET = 60_000
"""The failure goes unexplained if this much work finds no order that passes."""


def find_race(failed: Run) -> Race | None:
    """`failed` is a narrated run. Its last steps are tried first, being nearest to the harm."""
    turns_left = TURN_BUDGET
    for step, rival, alone in _experiments(failed):
        run = Run(failed.subject, failed.seed, narrated=True)
        try:
            run.play(_HoldBack(failed.entries, step, rival, alone))
        except ScenarioError:
            continue
        if run.over and run.violation is None:
            return _race_between(failed, run, step)
        if (turns_left := turns_left - run.system.turns - 1) < 0:
            break
    return None


def _experiments(failed: Run) -> Iterator[tuple[int, Key, bool]]:
    """A step, a move that could have gone in its place, and whether that move alone goes first."""
    follower = _Follow(failed.entries)
    Run(failed.subject, failed.seed).play(follower)
    for alone in (True, False):
        for step, rivals in reversed(list(enumerate(follower.rivals))):
            receiver = failed.entries[step][2]
            for rival in sorted(rivals, key=lambda key: key[2] != receiver):
                yield step, rival, alone


class _Follow:
    """Repeats some entries and stops. It notes the other moves that were ready at each."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self.rivals: list[list[Key]] = []

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        if len(run.entries) == len(self._entries):
            return None
        entry = self._entries[len(run.entries)]
        others = (move.key for move in ready if not isinstance(move, Pause))
        self.rivals.append([key for key in others if key != entry[:3]])
        return _offered(entry, [*ready, *faults])


class _HoldBack:
    """Lets a rival go before one step, and perhaps all that follows from it. Then it goes on."""

    def __init__(self, entries: Sequence[Entry], step: int, rival: Key, alone: bool) -> None:
        self._before, self._after = deque(entries[:step]), deque(entries[step:])
        self._held, self._holding = entries[step][:3], not alone
        self._rival: Key | None = rival

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        moves = [*ready, *faults]
        if self._before:
            return _offered(self._before.popleft(), moves)
        if self._rival is not None:
            rival, self._rival = self._rival, None
            return next((move for move in ready if move.key == rival), None)
        others = [move for move in ready if move.key != self._held and not isinstance(move, Pause)]
        if self._holding and others:
            return oldest(others)
        self._holding = False
        # A fault that can still land does, since a run that merely lacks it shows no race.
        while self._after:
            if move := _offered(self._after.popleft(), moves):
                return move
        return oldest(ready)


def _offered(entry: Entry, moves: Sequence[Move]) -> Move | None:
    return next((m for m in moves if m.key == entry[:3] and entry_of(m) == entry), None)


def _race_between(failed: Run, passed: Run, fork: int) -> Race:
    """The pair is the first at which one actor hears different things in the two runs."""
    theirs: dict[str, deque[Step]] = {}
    for step in filter(_is_heard, passed.steps[fork:]):
        theirs.setdefault(step.receiver, deque()).append(step)
    delivered, overtaken = failed.steps[fork], passed.steps[fork]
    for step in filter(_is_heard, failed.steps[fork:]):
        others = theirs.get(step.receiver)
        if others and _identity(other := others.popleft()) != _identity(step):
            delivered, overtaken = step, other
            break
    queued, moved = _state_around(failed, delivered)
    earlier = passed.steps[fork : overtaken.number]
    done = Counter(map(_identity, failed.steps[fork : delivered.number]))
    waiting = set(map(_identity, queued))
    leads = (each for each in reversed(earlier) if _identity(each) in waiting)
    lead = next((each for each in leads if each is overtaken or not done[_identity(each)]), None)

    def as_in_the_failure(step: Step) -> Step:
        later = (s for s in failed.steps[delivered.number :] if _identity(s) == _identity(step))
        return next(later, attrs.evolve(step, number=0, rejected=None, failed=None))

    claimed = {name for step in (overtaken, lead) if step for name, _ in step.authority}
    moved.sort(key=lambda stale: stale.version not in claimed)
    return Race(
        delivered,
        as_in_the_failure(overtaken),
        lead and as_in_the_failure(lead),
        moved[0] if moved else None,
    )


def _state_around(failed: Run, step: Step) -> tuple[list[Step], list[Stale]]:
    """What was queued when the step began, and the versions that it moved."""
    queued: list[Step] = []
    before: Mapping[str, int] = {}

    class Stop(_Follow):
        def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
            nonlocal queued, before
            if len(run.entries) == step.number - 1:
                queued, before = run.system.queued(), run.system.versions(step.receiver)
            return super().choose(run, ready, faults)

    run = Run(failed.subject, failed.seed).play(Stop(failed.entries[: step.number]))
    after = run.system.versions(step.receiver)
    moved = [Stale(name, was, after[name]) for name, was in before.items() if name in after]
    return queued, [stale for stale in moved if stale.held != stale.current]


def _is_heard(step: Step) -> bool:
    return bool(step.receiver) and step.kind in ("message", "timer", *FAULT_KINDS)


def _identity(step: Step) -> tuple[str, str, str, str]:
    return step.kind, step.sender, step.receiver, step.message

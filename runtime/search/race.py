"""Finds the race behind a failure, by holding back one step at a time until the failure goes."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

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
            run.play(experiment := _HoldBack(failed.entries, step, rival, alone))
        except ScenarioError:
            continue
        if run.over and run.violation is None:
            return _race_between(failed, run, experiment, step)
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
        self.messages: defaultdict[int, object] = defaultdict(object)
        self._causes: dict[int, int] = {}
        self._step_of_turn: dict[int, int] = {}

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        step = len(run.entries)
        self._step_of_turn.setdefault(run.system.turns, step - 1)
        if (move := self._pick(ready, faults)) is not None:
            self.messages[step] = move.message
            if move.cause in self._step_of_turn:
                self._causes[step] = self._step_of_turn[move.cause]
        return move

    def ancestry(self, run: Run, step: Step) -> Iterator[Step]:
        """The step, the one that sent its message or else its actor's last, and so on."""
        at = step.number - 1
        while at >= 0:
            yield (step := run.steps[at])
            own = (each for each in reversed(range(at)) if run.entries[each][2] == step.receiver)
            at = self._causes[at] if at in self._causes else next(own, -1)

    def _pick(self, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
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


def _race_between(failed: Run, passed: Run, experiment: _HoldBack, fork: int) -> Race:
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
    queued, moved = _state_around(failed, delivered, experiment.messages[overtaken.number - 1])
    waiting = set(map(_identity, queued))
    lead = next(
        (s for s in experiment.ancestry(passed, overtaken) if _identity(s) in waiting), None
    )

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


def _state_around(failed: Run, step: Step, rival: object) -> tuple[list[Step], list[Stale]]:
    """What was queued when the step began, and the versions that it moved."""
    run, follower = Run(failed.subject, failed.seed), _Follow(failed.entries)
    queued, was = list[Step](), dict[str, int]()
    while len(run.entries) < step.number and (move := follower.choose(run, *run.moves())):
        if len(run.entries) == step.number - 1:
            queued, was = run.system.queued(), dict(run.system.versions(step.receiver, rival))
        run.take(move)
    now = run.system.versions(step.receiver, rival)
    run.system.close()
    return queued, [Stale(k, v, now[k]) for k, v in was.items() if now.get(k, v) != v]


def _is_heard(step: Step) -> bool:
    return bool(step.receiver) and step.kind in ("message", "timer", *FAULT_KINDS)


def _identity(step: Step) -> tuple[str, str, str, str]:
    return step.kind, step.sender, step.receiver, step.message

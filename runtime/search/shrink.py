"""Cuts a failing schedule down until no step can be left out."""

from collections import deque
from collections.abc import Iterator, Sequence

from portalspace.runtime.search.moves import (
    END,
    FAULT_KINDS,
    WAIT,
    Entry,
    Move,
    Pause,
    entry_of,
    oldest,
)
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.violations import ScenarioError

TURN_BUDGET = 300_000
"""Shrinking settles for its best after this much work, counted so that it is repeatable."""


class _Guide:
    """Follows the entries that are still possible. What they leave out goes when time must pass."""

    def __init__(self, entries: Sequence[Entry], limit: int) -> None:
        self._entries = deque(entries)
        self._limit = limit
        self.followed: list[Entry] = []
        self.faults = self.overtakings = 0

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        if len(self.followed) > self._limit:
            return None
        usual = oldest(ready)
        move = self._next([*ready, *faults], usual)
        self.followed.append(entry_of(move))
        if move.kind in FAULT_KINDS:
            self.faults += 1
        elif move is not usual:
            self.overtakings += 1
        return move

    def _next(self, moves: Sequence[Move], usual: Move) -> Move:
        while self._entries:
            kind = self._entries[0][0]
            if kind == END.kind or (kind == WAIT.kind and not isinstance(usual, Pause)):
                break
            entry = self._entries.popleft()
            for move in moves:
                if move.key == entry[:3] and entry_of(move) == entry:
                    return move
        return usual


class _Shrinker:
    def __init__(self, failed: Run) -> None:
        assert failed.violation is not None
        self._subject, self._seed = failed.subject, failed.seed
        self._invariant = failed.violation.invariant
        self._turns_left = TURN_BUDGET
        self._cost = (len(failed.entries) + 1, 0, 0)
        self.best = failed.entries
        if not self._improves(failed.entries):
            raise ScenarioError(f"the same choices did not break '{self._invariant}' a second time")

    def shrink(self) -> None:
        improved = True
        while improved:
            improved = False
            for candidate in self._candidates():
                if self._turns_left <= 0:
                    return
                improved |= self._improves(candidate)

    def _candidates(self) -> Iterator[list[Entry]]:
        """Each is made from the best so far: without a fault, then without ever shorter spans."""
        for fault in [entry for entry in self.best if entry[0] in FAULT_KINDS]:
            yield [entry for entry in self.best if entry != fault]
        span = len(self.best)
        while span:
            end = len(self.best)
            while end > 0:
                start = max(0, end - span)
                faults = [entry for entry in self.best[start:end] if entry[0] in FAULT_KINDS]
                if len(faults) < end - start:
                    yield [*self.best[:start], *faults, *self.best[end:]]
                end = min(start, len(self.best))
            span //= 2

    def _improves(self, entries: Sequence[Entry]) -> bool:
        guide = _Guide(entries, limit=self._cost[0])
        run = Run(self._subject, self._seed).play(guide)
        self._turns_left -= run.system.turns + 1
        cost = (len(run.entries), guide.faults, guide.overtakings)
        if run.violation and run.violation.invariant == self._invariant and cost < self._cost:
            self._cost, self.best = cost, guide.followed
            return True
        return False


def shrunk(failed: Run) -> tuple[Entry, ...]:
    """Breaks the same invariant with fewer steps, then fewer faults, then less overtaking."""
    shrinker = _Shrinker(failed)
    shrinker.shrink()
    return tuple(shrinker.best)

"""Steers a sampler towards orderings that it has not yet seen.

An ordering is what each actor heard, in order. So a move is new if its actor has never been given
it after the same history, and a run that makes one new move is a new ordering.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

from portalspace.runtime.search.moves import Entry, Move, entry_of
from portalspace.runtime.search.run import Run, Strategy, Subject

LEADS_KEPT = 10_000
"""Past this many untried moves, further ones are not noted."""


class _Histories:
    """A hash of what each actor has heard. A step that is no one actor's is heard by all."""

    def __init__(self) -> None:
        self._common = 0
        self._by_actor: dict[str, int] = {}

    def after(self, entry: Entry) -> int:
        if actor := entry[2]:
            return hash((self._by_actor.get(actor, self._common), entry))
        return hash((self._common, sum(self._by_actor.values()), entry))

    def add(self, entry: Entry) -> int:
        history = self.after(entry)
        if entry[2]:
            self._by_actor[entry[2]] = history
        else:
            self._common, self._by_actor = history, {}
        return history


class _Lead(NamedTuple):
    """A move that some run was offered and did not take."""

    history: int
    seed: int
    entries: list[Entry]
    step: int
    entry: Entry


class Memory:
    """What one batch of runs has seen, and the moves that would lead to something else."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._seen: set[int] = set()
        self._unread: list[list[Entry]] = []
        self._leads: list[_Lead] = []
        self._offered: set[int] = set()
        self._failures = self._rest = 0

    def remember(self, run: Run) -> None:
        """The work is put off, since a scenario that never repeats itself is never steered."""
        self._unread.append(run.entries)

    def play(self, subject: Subject, seed: int, sampler: Strategy) -> Run:
        """Repeats an earlier run as far as a new move, if one is known, and then samples."""
        if self._rest:
            self._rest -= 1
            return Run(subject, seed).play(sampler)
        while self._unread:
            self._seen.update(map(_Histories().add, self._unread.pop()))
        prefix: list[Entry] = []
        while self._leads and not prefix:
            lead = self._leads.pop(self._random.randrange(len(self._leads)))
            if lead.history not in self._seen:
                seed, prefix = lead.seed, [*lead.entries[: lead.step], lead.entry]
        run = Run(subject, seed).play(_Steered(self, prefix, sampler))
        # Looking for new moves takes time, so it is done ever more rarely while none turn up.
        self._failures = self._failures // 2 if prefix else self._failures + 1
        self._rest = 0 if self._leads else self._failures**2
        return run

    def offer(self, history: int, run: Run, entry: Entry) -> None:
        is_new = history not in self._seen and history not in self._offered
        if is_new and len(self._leads) < LEADS_KEPT:
            self._offered.add(history)
            self._leads.append(_Lead(history, run.seed, run.entries, len(run.entries), entry))


class _Steered:
    def __init__(self, memory: Memory, prefix: list[Entry], sampler: Strategy) -> None:
        self._memory, self._prefix, self._sampler = memory, prefix, sampler
        self._histories = _Histories()

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        move, step = self._sampler.choose(run, ready, faults), len(run.entries)
        if step:
            self._histories.add(run.entries[-1])
        for each in (*ready, *faults):
            entry = entry_of(each)
            if step < len(self._prefix):
                if entry == self._prefix[step]:
                    return each
            elif each is not move:
                self._memory.offer(self._histories.after(entry), run, entry)
        return move

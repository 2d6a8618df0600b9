"""Strategies that draw a schedule from a seed."""

import abc
import math
import random
from collections.abc import Sequence

from portalspace.runtime.search.moves import DELAY_KINDS, END, Move
from portalspace.runtime.search.run import Run
from portalspace.runtime.simulated import Key

FAULT_CHANCE = 0.875
DELAY_CHANCE = 0.5
STRETCH_CHANCE = 0.125
"""So often a run is taken to be up to four times as long as any before it, in case it is."""
DEEPEST = 4
"""PCT aims at bugs that need up to this many steps to come in a given order."""

_DELAY = "the next delay"


class Sampler(abc.ABC):
    """Draws a step for each fault. As one choice among others, it would nearly always land early.

    `length` is about how many steps a run takes. With a length of 0, no fault lands.
    """

    def __init__(self, seed: int, length: int) -> None:
        self._random = random.Random(seed)
        if self._random.random() < STRETCH_CHANCE:
            length *= self._random.randint(2, 4)
        self._length = length
        self._step = 0
        self._due: dict[object, float] = {}

    @abc.abstractmethod
    def _pick(self, ready: Sequence[Move]) -> Move: ...

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move:
        self._step += 1
        if faults and self._length:
            first = min(faults, key=self._due_step) if len(faults) > 1 else faults[0]
            due = self._due_step(first)
            if due <= self._step or (ready[0] is END and due < math.inf):
                self._step = max(self._step, int(due))
                if first.kind not in DELAY_KINDS:
                    return first
                del self._due[_DELAY]
                return self._random.choice([each for each in faults if each.kind in DELAY_KINDS])
        return self._pick(ready)

    def _due_step(self, fault: Move) -> float:
        is_delay = fault.kind in DELAY_KINDS
        name = _DELAY if is_delay else fault
        due = self._due.get(name)
        if due is None:
            lands = self._random.random() < (DELAY_CHANCE if is_delay else FAULT_CHANCE)
            last = max(self._length, self._step + self._length // 4)
            due = self._due[name] = self._random.randint(self._step, last) if lands else math.inf
        return due


class Uniform(Sampler):
    """Every waiting message or timer is as likely as any other."""

    def _pick(self, ready: Sequence[Move]) -> Move:
        return ready[0] if len(ready) == 1 else self._random.choice(ready)


class Pct(Sampler):
    """Probabilistic concurrency testing, with each sender-receiver pair as a thread.

    The pair of highest priority always goes next, and at a few steps the leader drops to last.
    So one message can be held back for long, which a uniform draw almost never does.
    """

    def __init__(self, seed: int, length: int) -> None:
        super().__init__(seed, length)
        self._priorities: dict[Key, float] = {}
        changes = self._random.randrange(DEEPEST)
        self._demotions = sorted(self._random.randint(1, self._length) for _ in range(changes))
        self._fair_after = 4 * self._length + 100
        """Past this step all moves are alike, or an actor that polls could starve the others."""

    def _pick(self, ready: Sequence[Move]) -> Move:
        if len(ready) == 1:
            return ready[0]
        if self._step > self._fair_after:
            return self._random.choice(ready)
        # A demotion waits for a step that offers a choice, where it can make a difference.
        if self._demotions and self._demotions[0] <= self._step:
            del self._demotions[0]
            self._priorities[max(ready, key=self._priority).key] = -self._step
        return max(ready, key=self._priority)

    def _priority(self, move: Move) -> float:
        priority = self._priorities.get(move.key)
        if priority is None:
            priority = self._priorities[move.key] = self._random.random()
        return priority


SAMPLERS: dict[str, type[Sampler]] = {"random": Uniform, "pct": Pct}

"""Strategies that draw a schedule from a seed."""

import abc
import math
import random
from collections.abc import Sequence

from portalspace.runtime.search.run import END, Move, Ready, Run
from portalspace.runtime.search.scenario import Fault
from portalspace.runtime.simulated import Key

FAULT_CHANCE = 0.875
DEEPEST = 4
"""PCT aims at bugs that need up to this many steps to come in a given order."""


class Sampler(abc.ABC):
    """Draws a step for each fault. As one choice among others, it would nearly always land early.

    `length` is about how many steps a run takes.
    """

    def __init__(self, seed: int, length: int) -> None:
        self._random = random.Random(seed)
        self._length = length
        self._step = 0
        self._due: dict[Fault, float] = {}

    @abc.abstractmethod
    def _pick(self, ready: Sequence[Ready]) -> Ready: ...

    def choose(self, run: Run, ready: Sequence[Ready], faults: Sequence[Fault]) -> Move:
        self._step += 1
        if faults:
            first = min(faults, key=self._due_step)
            due = self._due[first]
            if due <= self._step or (ready[0] is END and due < math.inf):
                self._step = max(self._step, int(due))
                return first
        return self._pick(ready)

    def _due_step(self, fault: Fault) -> float:
        due = self._due.get(fault)
        if due is None:
            lands = self._random.random() < FAULT_CHANCE
            last = max(self._length, self._step + self._length // 4)
            due = self._due[fault] = self._random.randint(self._step, last) if lands else math.inf
        return due


class Uniform(Sampler):
    """Every waiting message or timer is as likely as any other."""

    def _pick(self, ready: Sequence[Ready]) -> Ready:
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
        self._demotions = sorted(self._random.randint(1, length) for _ in range(changes))

    def _pick(self, ready: Sequence[Ready]) -> Ready:
        if len(ready) == 1:
            return ready[0]
        # A demotion waits for a step that offers a choice, where it can make a difference.
        if self._demotions and self._demotions[0] <= self._step:
            del self._demotions[0]
            self._priorities[max(ready, key=self._priority).key] = -self._step
        return max(ready, key=self._priority)

    def _priority(self, move: Ready) -> float:
        priority = self._priorities.get(move.key)
        if priority is None:
            priority = self._priorities[move.key] = self._random.random()
        return priority


SAMPLERS: dict[str, type[Sampler]] = {"random": Uniform, "pct": Pct}

"""A thread of the program as a greenlet, and the things that it can be waiting for."""

import math
from collections.abc import Callable, Hashable
from typing import Any, NoReturn, Protocol

import pykka
from greenlet import GreenletExit, getcurrent, greenlet

from portalspace.runtime.search.moves import Label, entry_of, in_words
from portalspace.runtime.search.reach import Sealed
from portalspace.runtime.search.step import Step
from portalspace.runtime.simulated import Key

_TICK = 1e-6
"""Each reading of the clock is this much later, so that no measured time is zero or too short."""

_UNWINDINGS = 100
"""A loop with a bare `except` cannot be unwound. After so many tries it is left suspended."""


class Scheduler(Protocol):
    """What the tasks need of the system that runs them."""

    now: float
    turns: int
    reading: float
    """The latest that any task has read from its clock."""
    closed: bool
    registry: list["pykka.ActorRef[Any]"]
    guards: list[BaseException]
    """The `Timeout`s that were raised early."""

    def start(self, actor: pykka.Actor) -> None: ...

    def touch(self, what: Hashable | None) -> None:
        """The current step uses this, or with `None` anything at all."""

    def share(self, *values: object) -> None:
        """Another task can now get at these."""

    def fail(self, error: BaseException) -> None:
        """Ends the run once the current step is over."""


class _Carrier(greenlet):
    """Runs one task after another, since a new greenlet costs more than most tasks do."""

    task: "Task | None" = None

    def run(self, *_: object) -> None:
        while self.task is not None:
            self.task.body()
            self.task.dead, self.task = True, None
            _idle.append(self)
            assert self.parent is not None
            self.parent.switch()


_idle: list[_Carrier] = []


def end_idle_greenlets() -> None:
    """They belong to one thread, so they are not kept from one search to the next."""
    while _idle:
        carrier = _idle.pop()
        carrier.parent = getcurrent()
        carrier.switch()


class Task(Sealed):
    def __init__(self, scheduler: Scheduler, name: str, body: Callable[[], object]) -> None:
        self.body, self.dead = body, False
        self._carrier: _Carrier | None = None
        self.scheduler, self.name = scheduler, name
        self.key: Key = (Wait.kind, "", name)
        self.wait: Wait = Resume(self)
        self.actor: pykka.Actor | None = None
        self.questions = self.children = 0
        self.late_until = 0.0
        """An early timeout puts this task's clock ahead of the others'."""
        self._lead = 0.0
        self._unwindings = 0

    @property
    def now(self) -> float:
        return max(self.scheduler.now, self.late_until)

    def read_clock(self) -> float:
        """Never behind another task's reading, though that one may have timed out early."""
        scheduler = self.scheduler
        scheduler.touch("the clock")
        self._lead = max(self._lead, scheduler.reading - self.now) + _TICK
        scheduler.reading = self.now + self._lead
        return scheduler.reading

    def resume(self, expiry: "Expiry | None" = None) -> None:
        """Runs this task until it blocks or ends."""
        carrier = self._carrier
        if carrier is None:
            carrier = self._carrier = _idle.pop() if _idle else _Carrier()
            carrier.task, carrier.gr_context = self, None
        carrier.parent = getcurrent()
        carrier.switch(expiry)

    def unwind(self) -> None:
        if self._carrier is not None and not self.dead:
            self._carrier.parent = getcurrent()
            self._carrier.throw()

    def block(self, wait: "Wait") -> "Expiry | None":
        """Suspends this task until the search chooses it. Gives the `Expiry` if it timed out."""
        if self.scheduler.closed and self._unwindings < _UNWINDINGS:
            self._unwindings += 1
            raise GreenletExit
        self.wait = wait
        assert self._carrier is not None
        assert self._carrier.parent is not None
        expiry: Expiry | None = self._carrier.parent.switch()
        return expiry

    def pause(self) -> None:
        """Lets any other task go first."""
        self.block(Resume(self))

    def abort(self, error: BaseException) -> NoReturn:
        """Ends the run in a way that the program cannot catch."""
        self.scheduler.fail(error)
        self.block(Wait(self))
        raise GreenletExit


def current_task() -> Task | None:
    running = getcurrent()
    return running.task if type(running) is _Carrier else None


class Wait:
    """Once it `is_over`, it is the move that resumes its task. This base is a sleep."""

    kind = "task"
    what = "sleep"
    """Names the wait when it times out."""
    races = False
    """Whether its timeout may fire early, while the answer is still on its way."""

    def __init__(self, task: Task, seconds: float | None = None) -> None:
        self.task, self.key = task, task.key
        self.deadline = math.inf if seconds is None else task.now + max(seconds, 0.0)
        self._began = task.scheduler.turns

    def is_over(self) -> bool:
        return False

    @property
    def message(self) -> Label | None:
        return None

    @property
    def cause(self) -> int:
        return -1

    @property
    def age(self) -> tuple[float, int]:
        return -math.inf, max(self._began, self.cause)

    @property
    def awaited(self) -> Task | None:
        """The only task that can end this wait, if that is known."""
        return None

    def explain(self) -> str:
        return "a lock, an event or a queue"

    def step(self) -> Step:
        return Step(0, 0.0, "resume", self.task.name, self.task.name)

    def __repr__(self) -> str:
        return f"<{in_words(entry_of(self))}>"


class Resume(Wait):
    def is_over(self) -> bool:
        return True

    @property
    def age(self) -> tuple[float, int]:
        """Left alone, a task runs on until it has to wait."""
        return -math.inf, -1


class Expiry:
    """The move in which a sleep ends or a wait times out."""

    cause = -1

    def __init__(self, wait: Wait, *, early: bool) -> None:
        self.wait, self.task, self.early = wait, wait.task, early
        self.kind = "timeout" if early else "timer"
        self.key: Key = (self.kind, wait.task.name, wait.task.name)
        self.message = Label(wait.what)
        self.age = (wait.deadline, 0)

    def step(self) -> Step:
        text = f"{self.message} ends" if type(self.wait) is Wait else "timeout"
        if self.wait.races:
            text += f" of the wait for {self.wait.explain()}"
        return Step(0, 0.0, "timer", self.task.name, self.task.name, str(self.message), text=text)

    def __repr__(self) -> str:
        return f"<{in_words(entry_of(self))}>"

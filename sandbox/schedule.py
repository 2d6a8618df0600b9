"""The sandbox's one clock and timer heap."""

import heapq
from collections.abc import Callable, Iterator
from typing import TypeVarTuple

Arguments = TypeVarTuple("Arguments")

# Anything that takes time is a generator, which yields the seconds to wait before its next step.
Routine = Iterator[float]


class Timer:
    """A call that is waiting for its time."""

    __slots__ = ("call", "due")

    def __init__(self, due: float, call: Callable[[], object] | None) -> None:
        self.due = due
        self.call = call

    @property
    def pending(self) -> bool:
        return self.call is not None

    def cancel(self) -> None:
        self.call = None


NO_TIMER = Timer(0.0, None)


class Schedule:
    """Runs calls in order of time, and those due together in the order they were made."""

    def __init__(self, now: float) -> None:
        self.now = now
        self._heap: list[tuple[float, int, Timer]] = []
        self._made = 0

    def __len__(self) -> int:
        return len(self._heap)

    def at(self, due: float, call: Callable[[*Arguments], object], *args: *Arguments) -> Timer:
        timer = Timer(due, lambda: call(*args))
        self._made += 1
        heapq.heappush(self._heap, (due, self._made, timer))
        return timer

    def after(self, delay: float, call: Callable[[*Arguments], object], *args: *Arguments) -> Timer:
        return self.at(self.now + delay, call, *args)

    def next_deadline(self) -> float | None:
        while self._heap and not self._heap[0][2].pending:
            heapq.heappop(self._heap)
        return self._heap[0][0] if self._heap else None

    def advance(self, now: float) -> None:
        """Each call sees the time it was due, so a late driver changes no outcome."""
        while self._heap and self._heap[0][0] <= now:
            due, _, timer = heapq.heappop(self._heap)
            call, timer.call = timer.call, None
            if call:
                self.now = max(self.now, due)
                call()
        self.now = max(self.now, now)


class Task:
    """A routine under way. One that is cancelled from within still runs to its next wait."""

    __slots__ = ("_group", "_steps", "_timer")

    def __init__(self, group: "Tasks", steps: Routine) -> None:
        self._group, self._steps, self._timer = group, steps, NO_TIMER

    @property
    def running(self) -> bool:
        return self in self._group.running

    def cancel(self) -> None:
        self._timer.cancel()
        self._group.running.pop(self, None)

    def resume(self) -> None:
        wait = next(self._steps, None)
        if wait is None:
            self.cancel()
        elif self.running:
            self._timer = self._group.schedule.after(wait, self.resume)


class Tasks:
    """The tasks of one owner, which end with it."""

    __slots__ = ("running", "schedule")

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.running: dict[Task, None] = {}

    def start(self, steps: Routine) -> Task:
        """The first step runs before this returns."""
        task = Task(self, steps)
        self.running[task] = None
        task.resume()
        return task

    def after(self, delay: float, call: Callable[[*Arguments], object], *args: *Arguments) -> Task:
        def steps() -> Routine:
            yield delay
            call(*args)

        return self.start(steps())

    def cancel(self) -> None:
        for task in list(self.running):
            task.cancel()


NO_TASK = Task(Tasks(Schedule(0.0)), iter(()))

"""One run of a plain pykka program: which of its tasks can go on, and what counts as a failure."""

import _thread
import functools
import math
import random
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import pykka
from greenlet import GreenletExit

from portalspace.runtime.actor import require_plain
from portalspace.runtime.search.moves import END, WAIT, Footprint, Move
from portalspace.runtime.search.programs.mail import Inbox, Mail, refuse_unrun
from portalspace.runtime.search.programs.patches import is_patched, patched
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.programs.tasks import Expiry, Task, Wait, current_task
from portalspace.runtime.search.reach import UNFOLLOWABLE, Watch
from portalspace.runtime.search.step import Step
from portalspace.runtime.search.values import brief
from portalspace.runtime.search.violations import ScenarioError, Violation, as_violation, unexpected

NO_DEADLOCK = "there is no deadlock"

_OF_TASKS = (Wait, Expiry)
# From Python 3.13 this class is `threading.Lock` itself, whose names a search replaces.
_REAL_LOCKS = (_thread.LockType, _thread.RLock)


class ProgramSystem:
    def __init__(self, program: Program, seed: int) -> None:
        self.bounds: set[str] = set()
        self.now, self.turns, self.closed = 0.0, 0, False
        self.reading = 0.0
        self.registry: list[pykka.ActorRef[Any]] = []
        self.guards: list[BaseException] = []
        self._program, self._seed = program, seed
        self._function = program.main
        self._main = Task(self, "main", functools.partial(self._run, self._run_main))
        self._tasks = [self._main]
        self._inboxes: list[Inbox] = []
        self._names = Counter(main=1)
        self.delays_left = program.delays
        self._result: object = None
        self._error: BaseException | None = None
        self._set_aside = False
        self._shared: Watch | None = None
        self._used: set[str] | None = set()
        self._real_locks: list[Any] = []
        self._random: Any = None

    def begin(self) -> None:
        for each in self._program.reach.opaque.values():
            if isinstance(each, threading.local):
                raise ScenarioError("a threading.local cannot be searched: use an attribute")
            if isinstance(each, _REAL_LOCKS):
                self._real_locks.append(each)

    def moves(self) -> tuple[Sequence[Move], Sequence[Move]]:
        if self._set_aside:
            return (END,), ()
        ready: list[Move] = []
        timed: list[Wait] = []
        for task in self._tasks:
            wait = task.wait
            if wait.is_over():
                ready.append(wait)
            elif wait.deadline == math.inf:
                pass
            elif wait.deadline <= task.now:
                ready.append(Expiry(wait, early=False))
            else:
                timed.append(wait)
        if ready and not timed:
            return ready, ()
        if not ready and not any(self._holds_the_program_open(wait.task) for wait in timed):
            return (END,), ()
        soonest = -math.inf if ready else min(wait.deadline for wait in timed)
        early = [Expiry(w, early=True) for w in timed if w.races and w.deadline > soonest]
        if early and self.delays_left <= 0:
            self.bounds.add(f"{self._program.delays} early timeouts in a run")
            early = []
        return ready or (WAIT,), early

    def perform(self, move: Move) -> None:
        self._used = None
        if move is WAIT:
            self.now = min(task.wait.deadline for task in self._tasks)
        elif isinstance(move, _OF_TASKS):
            self._resume(move)
            self._judge(move.task)

    def settle(self) -> Iterator[Move]:
        return iter(())

    def check_end(self) -> None:
        if self._set_aside:
            return
        blocked = [task for task in self._tasks if not isinstance(task.wait, Mail)]
        if any(map(self._holds_the_program_open, blocked)):
            raise self._deadlock()
        for answer in (answer for inbox in self._inboxes for answer in inbox.answers):
            # pykka hands the error to the asker, so it would vanish with the unread future.
            if answer.error and not answer.was_read and (broken := as_violation(answer.error)):
                raise broken

    def close(self) -> None:
        """Unwinds the tasks that are left, so that their `finally` blocks run now."""
        if self.closed:
            return
        self.closed = True
        with patched(self._program):
            for task in self._tasks:
                task.unwind()

    def fingerprint(self) -> object:
        return brief(self._result)

    def vacancies(self) -> Mapping[str, bool]:
        return {}

    def watch(self) -> None:
        self._shared = Watch()

    def footprint(self) -> Footprint:
        return None if self._used is None else frozenset(self._used)

    def narrate(self, move: Move, steps: list[Step]) -> None:
        step = move.step() if isinstance(move, _OF_TASKS) else Step(0, 0.0, *move.key)
        try:
            self.perform(move)
        finally:
            time = move.task.now if isinstance(move, _OF_TASKS) else self.now
            failed = self._error and not self._set_aside and type(self._error).__name__
            steps.append(
                attrs.evolve(step, number=len(steps) + 1, time=time, failed=failed or None)
            )

    def queued(self) -> list[Step]:
        letters = [inbox.step(letter) for inbox in self._inboxes for letter in inbox.letters]
        waits = (task.wait for task in self._tasks if task.wait.races and task.wait.is_over())
        return letters + [wait.step() for wait in waits]

    def versions(self, actor: str, message: object) -> Mapping[str, int]:
        return {}

    # The tasks call these four.

    def start(self, actor: pykka.Actor) -> None:
        starter, inbox, name = current_task(), actor.actor_inbox, type(actor).__name__
        assert starter is not None
        try:
            for hook in (actor.on_start, actor.on_stop, actor.on_failure):
                require_plain(hook)
            if not isinstance(inbox, Inbox):
                raise TypeError(f"{name} has an inbox of its own, which cannot be searched")
        except TypeError as error:
            starter.abort(ScenarioError(error))
        self._names[name] += 1
        name += f"#{self._names[name]}" if self._names[name] > 1 else ""
        task = Task(self, name, functools.partial(self._run, actor._actor_loop))
        task.actor, inbox.owner, inbox.name = actor, task, name
        vars(actor)["_handle_receive"] = functools.partial(_handle, task, actor._handle_receive)
        vars(actor)["_handle_failure"] = functools.partial(self._on_death, actor)
        self._tasks.append(task)
        self._inboxes.append(inbox)
        self.touch(None)
        if getattr(actor.on_start, "__func__", None) is pykka.Actor.on_start:
            task.resume()  # only pykka's own code runs before its first message
        else:
            starter.pause()

    def touch(self, what: Hashable | None) -> None:
        if what is None:
            self._used = None
        elif self._used is not None and self._shared is not None:
            self._used.add(str(what))

    def share(self, *values: object) -> None:
        if self._shared is not None:
            self._shared.add(*values)

    def fail(self, error: BaseException) -> None:
        if self._error is None and not self.closed:
            self._error = error

    def _run(self, body: Callable[[], object]) -> None:
        try:
            body()
        except GreenletExit:
            pass
        except BaseException as error:
            self.fail(error)

    def _run_main(self) -> None:
        try:
            self._result = self._function()
        except SystemExit as leaving:
            if leaving.code:
                raise
        refuse_unrun(self._main, self._result)

    def _on_death(self, actor: pykka.Actor, _: object, error: BaseException, __: object) -> None:
        self.fail(error)
        pykka.ActorRegistry.unregister(actor.actor_ref)
        actor.actor_stopped.set()

    def _resume(self, move: Wait | Expiry) -> None:
        task, registered = move.task, len(self.registry)
        expiry = move if isinstance(move, Expiry) else None
        self.turns += 1
        self._used = {task.name}
        if expiry and expiry.early:
            self.delays_left -= 1
            self._used, task.late_until = None, expiry.wait.deadline
        self._switch_to(task, expiry)
        if task.dead:
            self._tasks.remove(task)
        # Anyone can see that an actor has stopped, by `is_alive` or in the registry.
        if len(self.registry) != registered or (task.dead and task.actor) or self._wrote_shared():
            self._used = None

    def _switch_to(self, task: Task, expiry: Expiry | None) -> None:
        if not is_patched(self._program):
            # The run is driven by hand, and other code may draw from `random` between its steps.
            with patched(self._program):
                random.setstate(self._random or random.getstate())
                self._switch_to(task, expiry)
                self._random = random.getstate()
            return
        if self.turns == 1:
            random.seed(self._seed)
        task.resume(expiry)

    def _wrote_shared(self) -> bool:
        if self._shared is None:
            return False
        reach = self._shared.reach
        is_blind = reach.opaque or not UNFOLLOWABLE.isdisjoint(reach.names)
        return bool(is_blind) or self._shared.changed()

    def _judge(self, task: Task) -> None:
        error = self._error
        if error is None:
            if self._real_locks and any(map(_is_held, self._real_locks)):
                raise ScenarioError(
                    f"{task.name} sends or waits while it holds a lock that was made before the "
                    "search began: make the lock in the function"
                )
            if task.wait.races and _waits_for_itself(task):
                raise self._deadlock()
        elif any(error is guard for guard in self.guards):
            self._set_aside, self._used = True, None
            self.bounds.add("timeouts that nothing catches, which were taken to be long enough")
        elif isinstance(error, ScenarioError):
            raise error
        elif violation := as_violation(error):
            raise violation
        elif isinstance(error, Exception | SystemExit):
            raise unexpected(task.name.partition("#")[0], error)
        else:
            raise error

    def _holds_the_program_open(self, task: Task) -> bool:
        return not (self._main.dead and getattr(task.actor, "use_daemon_thread", False))

    def _deadlock(self) -> Violation:
        waits = [task.wait for task in self._tasks if task.wait.deadline == math.inf]
        stuck = [wait for wait in waits if not isinstance(wait, Mail) and not wait.is_over()]
        lines = [f"{wait.task.name} waits for {wait.explain()}" for wait in stuck]
        return Violation(NO_DEADLOCK, "\n".join(lines))


def _handle(task: Task, handle: Callable[[object], object], message: object) -> object:
    """pykka would answer a `pytest.fail` or an exit by stopping every actor, and tell no one."""
    try:
        result = handle(message)
        refuse_unrun(task, result)
    except Exception:
        raise
    except BaseException as error:
        vars(task.actor)["_stop"] = _unwind
        task.abort(error)
    return result


def _is_held(lock: Any) -> bool:
    return bool(lock.locked() if isinstance(lock, _REAL_LOCKS[0]) else lock._is_owned())


def _unwind() -> None:
    raise GreenletExit


def _waits_for_itself(task: Task) -> bool:
    """Whether the task is in a circle of waits that have no timeout."""
    waiter: Task | None = task
    passed: list[Task] = []
    while waiter is not None and waiter not in passed:
        passed.append(waiter)
        wait = waiter.wait
        stuck = not waiter.dead and wait.deadline == math.inf and not wait.is_over()
        waiter = wait.awaited if stuck else None
    return waiter is task

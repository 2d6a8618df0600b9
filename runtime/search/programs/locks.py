"""Locks that suspend a task and not the whole search.

`threading` builds its conditions, events and semaphores on these, and `queue` its queues.
"""

import _thread
from typing import Any

from greenlet import getcurrent

from portalspace.runtime.search.programs.tasks import Task, Wait, current_task

_ROUNDING = 1e-9
"""A caller that works out its own deadline must find that it has passed."""


class Lock:
    """Outside a task it is an ordinary lock, since it may outlive the search."""

    def __init__(self) -> None:
        self._real = _thread.allocate_lock()
        self.release, self.locked = self._real.release, self._real.locked

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        task = current_task()
        if task is None or not blocking or not self._real.locked():
            return self._real.acquire(blocking, timeout)
        task.scheduler.touch(None)
        task.block(_Contended(task, self, None if timeout < 0 else timeout + _ROUNDING))
        task.scheduler.touch(None)
        return self._real.acquire(False)

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _at_fork_reinit(self) -> None:
        Lock.__init__(self)


class RLock:
    def __init__(self) -> None:
        self._lock = Lock()
        self._owner: object = None
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not self._is_owned():
            if not self._lock.acquire(blocking, timeout):
                return False
            self._owner = getcurrent()
        self._depth += 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1
        if not self._depth:
            self._release_save()

    def __exit__(self, *_: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._lock.locked()

    # `threading.Condition` and `logging` call the rest.

    def _is_owned(self) -> bool:
        return self._owner is getcurrent()

    def _release_save(self) -> Any:
        depth, self._owner, self._depth = self._depth, None, 0
        self._lock.release()
        return depth

    def _acquire_restore(self, depth: Any) -> None:
        self.acquire()
        self._depth = depth

    def _at_fork_reinit(self) -> None:
        RLock.__init__(self)


class _Contended(Wait):
    what = "timeout"

    def __init__(self, task: Task, lock: Lock, seconds: float | None) -> None:
        super().__init__(task, seconds)
        self._lock = lock

    def is_over(self) -> bool:
        return not self._lock.locked()

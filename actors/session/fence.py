"""Resets the other actors one at a time, and waits for each to acknowledge."""

from collections import deque

from portalspace.actors.protocol.lifetime import Reset
from portalspace.runtime import Actor, Address


class Fence:
    def __init__(self, session: Actor, posts: tuple[Address, ...], generation: int) -> None:
        self.generation = generation
        self._session = session
        self._remaining = deque(posts)
        self._waiting = False
        self._failure: Exception | None = None

    def advance(self) -> bool:
        """True once all are reset. Raises a failure once; the next call asks that actor again."""
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure
        if self._remaining and not self._waiting:
            self._waiting = True
            self._session.send(self._remaining[0], Reset(self.generation))
        return not self._remaining

    def answered(self, generation: int, failure: Exception | None = None) -> None:
        if generation != self.generation:
            return
        self._waiting, self._failure = False, failure
        if failure is None:
            self._remaining.popleft()

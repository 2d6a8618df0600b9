"""The handle on one client. It only tells its host messages and reads what that publishes."""

import contextlib
import math
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any, TypeVar, overload

from portalspace.actors.errors import (
    ActionTimedOut,
    FellBehind,
    NotInWorld,
    RuntimeFailure,
)
from portalspace.actors.events.base import Event
from portalspace.actors.events.session import RawMessage
from portalspace.actors.hosts.headless import Act, Close, LogInAgain, Remind, Withdraw
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.protocol.lifetime import Choose, Eavesdrop
from portalspace.actors.session.login import playable
from portalspace.actors.snapshot import Snapshot
from portalspace.api.base_client import BaseClient
from portalspace.api.bookmarks import Bookmarks
from portalspace.api.streams import EventStream
from portalspace.api.verbs import Verbs
from portalspace.api.verbs.base import plain_test
from portalspace.hosting.assembly import Hosted
from portalspace.hosting.history import HISTORY_LIMIT, Kinds, Start
from portalspace.hosting.outbox import Answer
from portalspace.hosting.waiting import Bell, checkpoint, shielded

T = TypeVar("T")
E = TypeVar("E", bound=Event)

STREAM_LIMIT = 1024

_FAREWELL_PAUSES = (0.0, 0.01, 0.05, 0.2, 0.75)
"""How long closing waits for attached hosts to hear of it."""


class Client(BaseClient, Verbs):
    """One account's presence on a server, through any number of reconnects.

    Use it from any thread, under trio or asyncio. Once it has given up, whatever is awaited raises
    the error that it gave up on.
    """

    def __init__(self, assembly: Hosted) -> None:
        super().__init__(assembly)
        self._bookmarks = Bookmarks()

    @overload
    def events(self, *, limit: int = ...) -> EventStream[Event]: ...
    @overload
    def events(self, kind: type[E], /, *kinds: type[E], limit: int = ...) -> EventStream[E]: ...
    def events(self, *kinds: type[Event], limit: int = STREAM_LIMIT) -> EventStream[Event]:
        """A stream of the events of these types, or of all, from this call on."""
        stream = EventStream(self._outbox, kinds or (Event,), limit, self._bookmarks.note_read)
        with self._outbox.lock:
            return self._open(stream, self._unread(stream.kinds))

    async def wait_for(
        self,
        kind: type[E] | tuple[type[E], ...],
        where: Callable[[E], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> E:
        """Returns the first such event since this task's last action began, or its last wait ended.

        A task that repeats a wait never skips a tell, gift or question, whatever it does between.
        Raises ActionTimedOut, or FellBehind if the event may have been one that is no longer kept.
        """
        _check_seconds(timeout)
        kinds = kind if isinstance(kind, tuple) else (kind,)
        stream = EventStream(self._outbox, kinds, 2 * HISTORY_LIMIT)
        outbox, bookmark, now = self._outbox, self._bookmarks.mine(), self.now
        wait, matches = (kinds, _origin(where)), plain_test(where or bool)
        with outbox.lock:
            earlier, gap = bookmark.look_back(outbox.history, wait, kinds, now)
            earlier = sorted(earlier + self._unread(kinds), key=lambda event: event.sequence)
            self._open(stream, earlier)
            # If nothing is looked at, the next wait starts just before what is waiting now.
            reached = earlier[0].sequence - 1 if earlier else outbox.published
        found: E | None = None

        def first_match() -> E | None:
            nonlocal reached, found
            for event in iter(stream.poll, None):
                reached = event.sequence
                if event.sequence not in bookmark.returned and matches(event):
                    found = event
                    self._bookmarks.note_read(event)
                    return event
            return None

        try:
            if gap and gap.crowded_out:
                bookmark.warned = outbox.published
                raise FellBehind(gap.many)
            names = " or ".join(each.__name__ for each in kinds)
            return await self._poll(stream.bell, first_match, timeout, names)
        except ActionTimedOut:
            if gap:
                raise FellBehind(gap.many) from None
            raise
        finally:
            stream.close()
            bookmark.note_wait(wait, reached, found)

    async def wait_until(
        self, condition: Callable[[], T | None], *, timeout: float | None = None
    ) -> T:
        """Returns the condition's first true value, asking now and whenever anything changes."""
        return await self._poll(
            self._outbox.changed, plain_test(condition), timeout, "the condition", sees_bodies=True
        )

    async def sleep(self, seconds: float) -> None:
        """Lets time pass on the runtime's clock, under any loop or none."""
        _check_seconds(seconds)
        await self._call(partial(Remind, delay=seconds))

    async def ready(self, *, timeout: float | None = None) -> None:
        """Returns when the character is in the world, which may be at once."""
        outbox = self._outbox
        self._bookmarks.mark(
            await self._poll(outbox.changed, lambda: outbox.arrival, timeout, "the login")
        )
        await self._unpacked()

    async def reconnect(self) -> None:
        """Logs off, and returns when back in the world."""
        self._bookmarks.mark(self._outbox.published)
        await self._call(LogInAgain)
        await self._unpacked()

    async def switch_character(self, character: str | int) -> None:
        """Logs off, and returns when in the world as another character of the account.

        Raises CharacterNotFound, and stays where it is, if the account has no such character.
        """
        await self.ready()
        session = self.snapshot.session
        chosen = playable(character, session.characters, session.account)
        if chosen.guid != self.snapshot.world.player_guid:
            self._assembly.tell(Choose(chosen.name))
            await self.reconnect()
        if self.character.name.removeprefix("+") != chosen.name.removeprefix("+"):
            raise NotInWorld(f"another login came before that of {chosen.name}; try again")

    async def wait_closed(self) -> None:
        """Returns when the client is closed, or raises the error that it gave up on."""
        await self._poll(self._outbox.changed, lambda: self._outbox.ended, None, "the end")
        if self._outbox.error:
            raise self._outbox.final_error()

    async def close(self) -> None:
        """Logs off for good and frees everything, even in a task that is being cancelled.

        Raises RuntimeFailure if a recording could not be written to its end.
        """
        await self._close()
        self._assembly.check_files()

    async def _close(self) -> None:
        assembly, outbox = self._assembly, self._outbox
        try:
            with shielded():
                if assembly.tell(Close()):
                    await self.wait_until(lambda: outbox.ended)
                    for pause in _FAREWELL_PAUSES:
                        if not assembly.hosts_have_heard_the_end():
                            await self._ask(partial(Remind, delay=pause))
        finally:
            assembly.dismantle()

    async def _perform(self, action: Action, timeout: float | None) -> Any:
        _check_seconds(timeout)
        self._bookmarks.mark(self._outbox.published)
        # Taken now: however long the message is on its way, it cannot reach a later login.
        authority = self.snapshot.session.authority
        return await self._call(lambda ticket: Act(ticket, authority, action, timeout))

    async def _until(self, condition: Callable[[Snapshot], object], timeout: float | None) -> Any:
        return await self.wait_until(lambda: condition(self.snapshot), timeout=timeout)

    def _open(self, stream: EventStream[E], earlier: list[Event]) -> EventStream[E]:
        """Hold the outbox's lock, so that nothing comes between `earlier` and what follows."""
        for event in earlier:
            stream._offer(event)
        self._outbox.subscribe(stream)
        if RawMessage in stream.kinds:
            self._assembly.tell(Eavesdrop(True))
        return stream

    def _unread(self, kinds: Kinds) -> list[Event]:
        addressed = partial(self._outbox.history.since, Start(self._outbox.published, 0), kinds)
        return self._bookmarks.take_unread(addressed, kinds)

    def _events_so_far(self, kinds: tuple[type[E], ...]) -> EventStream[E]:
        """For a supervisor: it starts with all that is kept, and marks nothing as read."""
        stream = EventStream(self._outbox, kinds, HISTORY_LIMIT)
        with self._outbox.lock:
            return self._open(stream, self._outbox.history.since(Start(0, 0), kinds))

    async def _call(self, request: Callable[[int], object]) -> Any:
        await checkpoint()  # a task that is already cancelled sends nothing
        self._outbox.check_open()
        reply = await self._ask(request)
        if reply.error is not None:
            raise reply.error
        return reply.result

    async def _ask(self, request: Callable[[int], object]) -> Answer:
        with self._pending(request, Bell()) as reply:
            await reply.bell.wait(0)
        return reply

    async def _poll(
        self,
        bell: Bell,
        probe: Callable[[], T | None],
        timeout: float | None,
        awaited: str,
        *,
        sees_bodies: bool = False,
    ) -> T:
        """A probe that `sees_bodies` is also tried at each step, while it reads one on a course."""
        _check_seconds(timeout)
        await checkpoint()
        with contextlib.ExitStack() as stack, contextlib.ExitStack() as frames:
            deadline = frame = None
            while True:
                rings, ended = bell.rings, self._outbox.ended
                reads, looked_at = self._outbox.course_reads.count, self.now if sees_bodies else 0.0
                if found := probe():
                    return found
                if ended:
                    raise self._outbox.final_error()
                if deadline is None and timeout is not None:
                    reminder = self._pending(partial(Remind, delay=timeout), bell)
                    deadline = stack.enter_context(reminder)
                elif deadline is not None and deadline.settled:
                    raise deadline.error or ActionTimedOut(f"waited {timeout:g} s for {awaited}")
                has_looked = sees_bodies and self._outbox.course_reads.count != reads
                seconds = self._outbox.snapshot.world.frame_time(looked_at) if has_looked else None
                if seconds and (frame is None or frame.settled):
                    frames.close()
                    frame = frames.enter_context(
                        self._pending(partial(Remind, delay=seconds), bell)
                    )
                await bell.wait(rings)

    @contextlib.contextmanager
    def _pending(self, request: Callable[[int], object], bell: Bell) -> Iterator[Answer]:
        outbox = self._outbox
        reply = outbox.expect_reply(bell)
        try:
            if not self._assembly.tell(request(reply.ticket)):
                swamped = RuntimeFailure("too many requests are waiting for the runtime")
                outbox.settle(reply.ticket, error=outbox.final_error() if outbox.ended else swamped)
            yield reply
        finally:
            if not reply.settled:
                outbox.forget_reply(reply)
                self._assembly.tell(Withdraw(reply.ticket))


Bot = Callable[[Client], Awaitable[object]]


def _origin(where: object) -> object:
    """The same for a `where` that a loop makes anew on each round."""
    function = getattr(where, "func", where)
    return getattr(function, "__code__", type(function))


def _check_seconds(seconds: float | None) -> None:
    if seconds is not None and (math.isnan(seconds) or seconds < 0):
        raise ValueError(f"a time must be 0 seconds or more, not {seconds}")

"""Puts a fresh set of actors through a journal's turns, and notices where they do otherwise."""

import contextlib
import math
from collections import deque
from typing import Any

import attrs

from portalspace.actors.crew import Crew
from portalspace.actors.events.base import Event
from portalspace.actors.game_data import GameData
from portalspace.actors.protocol.hosts import Acknowledge
from portalspace.actors.protocol.link import DatagramReceived
from portalspace.hosting.journal.follower import FollowingDispatcher
from portalspace.hosting.journal.layout import Form, Turn
from portalspace.hosting.journal.values import Reader, Unreadable, checksum
from portalspace.net.transport import Datagram, Port
from portalspace.runtime import Address
from portalspace.runtime.workers import DoWork, Task, WorkDone, WorkFailed

_INPUTS = (Form.DATAGRAM, Form.ACKNOWLEDGEMENT, Form.VALUE)
_EVENTS_AHEAD = 1 << 20
_LONGEST_GAP = 60.0
"""A connected client has turns more often, so the rest of a longer gap is skipped."""


@attrs.frozen
class Divergence:
    """The first step at which a replay did not do what the recorded run did."""

    step: int
    time: float
    """In seconds from the start of the journal."""
    reason: str

    def __str__(self) -> str:
        return f"the run diverges at step {self.step}, {self.time:.3f} s in: {self.reason}"


class _Differs(Exception):
    pass


class Rerun:
    """After a divergence the actors run in their own order, and still get every recorded input."""

    def __init__(self, data: GameData) -> None:
        self.now = self.start = 0.0
        self.steps = 0
        self.divergence: Divergence | None = None
        self.dispatcher = FollowingDispatcher(lambda: self.now)
        self.reader = Reader(self.address_of)
        self.data = data
        self._addresses: dict[str, Address] = {}
        self._told: deque[tuple[int, float, Event]] = deque(maxlen=_EVENTS_AHEAD)
        self._recorded: deque[int] = deque(maxlen=_EVENTS_AHEAD)

    def follow(self, crew: Crew) -> None:
        self._crew = crew
        for address in (*crew.members, crew.worker):
            self._addresses[address.name] = address
            self.dispatcher.followed.add(address)

    def address_of(self, name: str) -> Address:
        """The recorded hosts and link have an address here, but no actor."""
        return self._addresses.setdefault(name, Address(name))

    def note_event(self, event: Event) -> None:
        if self.divergence is None:
            self._told.append((self.steps, self.now, event))

    def expect_events(self, checksums: list[int]) -> None:
        self._recorded += checksums
        self._compare_events()

    def _compare_events(self) -> None:
        while self._told and self._recorded and self.divergence is None:
            step, time, event = self._told.popleft()
            if checksum(event) != self._recorded.popleft():
                self._diverge(step, time, f"the journal has no such {type(event).__name__} there")

    def take(self, turn: Turn) -> None:
        self.steps += 1
        if self.divergence is None:
            self.now = turn.time
            try:
                self._repeat(turn)
            except (_Differs, Unreadable) as difference:
                what = f"{turn.kind.message} from {turn.kind.sender or 'outside'}"
                reason = f"{turn.kind.receiver} handled {what}, but now {difference}"
                self._diverge(self.steps, turn.time, reason)
            else:
                self._compare_events()
                return
        self._pass_time(turn.time)
        if turn.kind.form in _INPUTS:
            with contextlib.suppress(_Differs, Unreadable):
                self._repeat(turn)
            self.settle()

    def settle(self) -> None:
        while self.dispatcher.pump():
            pass

    def _repeat(self, turn: Turn) -> None:
        kind, dispatcher = turn.kind, self.dispatcher
        to = self._addresses.get(kind.receiver)
        if to is None or to not in self._crew.members:
            raise _Differs("there is no such actor")
        sender = self.address_of(kind.sender) if kind.sender else None
        if kind.form is Form.TIMER:
            timer = dispatcher.timer_of(to, turn.content)
            if timer is None:
                raise _Differs("no timer is set for that time")
            _expect(timer.message, kind.message)
            dispatcher.fire(timer)
        elif kind.form is Form.MESSAGE:
            if sender is None or not (channel := dispatcher.channels.get((sender, to))):
                raise _Differs("none was sent")
            _expect(channel[0], kind.message)
            dispatcher.deliver(sender, to, channel.popleft())
        else:
            message = self._answer(to, turn) if kind.form is Form.WORK else self._input(turn)
            _expect(message, kind.message)
            to.told += 1
            dispatcher.deliver(sender, to, message)

    def _input(self, turn: Turn) -> object:
        if turn.kind.form is Form.ACKNOWLEDGEMENT:
            handled, flags = turn.content
            return Acknowledge(
                handled, "it raised an error" if flags & 1 else None, bool(flags & 2)
            )
        if turn.kind.form is Form.VALUE:
            return self.reader.read(turn.content)
        socket, port, data = turn.content
        return DatagramReceived(socket, Datagram(data, Port.SECONDARY if port else Port.PRIMARY))

    def _answer(self, asker: Address, turn: Turn) -> WorkDone | WorkFailed:
        """The work is done again, here and now. A failure is taken from the journal."""
        worker = self._crew.worker
        requests: deque[Any] = self.dispatcher.channels[asker, worker]
        # What else the worker was told has had its effect on the answers that were recorded.
        for other in [each for each in requests if type(each) is not DoWork]:
            requests.remove(other)
            worker.delivered += 1
        match turn.content:
            case [int(wanted), str() | None as reason]:
                place = next(
                    (at for at, r in enumerate(requests) if checksum(r.work) == wanted), -1
                )
            case _:
                place = -1
        if place < 0:
            raise _Differs("no such work was asked for")
        request: DoWork = requests[place]
        if reason is None:
            task = Task(self.data, request.work)
            task.advance(math.inf)
            if task.error is not None:
                raise _Differs(f"the work fails: {task.error}")
        del requests[place]
        worker.delivered += 1
        if reason is None:
            return WorkDone(request.authority, request.work, task.result)
        return WorkFailed(request.authority, request.work, reason)

    def _diverge(self, step: int, time: float, reason: str) -> None:
        self.divergence = Divergence(step, time - self.start, reason)
        self.dispatcher.release()
        self.settle()

    def _pass_time(self, until: float) -> None:
        end = min(until, self.now + _LONGEST_GAP)
        while (due := self.dispatcher.next_due()) is not None and due < end:
            self.now = max(due, math.nextafter(self.now, math.inf))
            self.settle()
        self.now = max(self.now, until)


def _expect(message: object, name: str) -> None:
    if type(message).__name__ != name:
        raise _Differs(f"it is {type(message).__name__}")

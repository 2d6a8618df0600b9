"""Runs procedures: their turns, their deadlines, and exactly one outcome for each."""

import itertools
import math
from collections.abc import Callable, Sequence

import attrs

from portalspace.actors.character.procedure import Context, Lane, Procedure, Steps
from portalspace.actors.character.tracker import Tracker
from portalspace.actors.crew import Member
from portalspace.actors.errors import ActionError, ActionRefused, ActionTimedOut, TargetGone
from portalspace.actors.events.base import Outcome
from portalspace.actors.events.entities import Removed
from portalspace.actors.protocol.hosts import Change, Steered
from portalspace.actors.protocol.lifetime import Relay
from portalspace.actors.protocol.steering import Steer, StopSteering
from portalspace.net import messages as m
from portalspace.runtime import Address, Timer
from portalspace.runtime.timers import cancel
from portalspace.world.motion.orders import Order

ACTION_LIMIT = 256
"""Past this many unfinished actions, a new one is refused."""

LINGER = 20.0
"""How long an action that was given up keeps its lane, to soak up the server's late answer.

It is above the 15 seconds after which ACE gives up walking a player to an object.
"""


@attrs.frozen
class Wake:
    serial: int


@attrs.frozen
class Expire:
    serial: int


@attrs.define(eq=False)
class _Job:
    host: Address
    request: int
    procedure: Procedure
    me: Context
    has_own_deadline: bool
    steps: Steps[object] | None = None
    deadline: Timer | None = None
    alarm: Timer | None = None


class Runner:
    def __init__(
        self, owner: Member, tracker: Tracker, report: Callable[[Outcome, Address], None]
    ) -> None:
        self.tracker = tracker
        self._owner = owner
        self._report = report
        self._serials = itertools.count(1)
        self._jobs: dict[int, _Job] = {}
        self._turn_ended = False
        self._pings = self._pongs = 0
        self.next_line = -math.inf
        """When the next line of chat may be sent."""
        self.busy_until = -math.inf
        """Until when the server may still count the last pick-up as under way."""

    def __len__(self) -> int:
        return len(self._jobs)

    @property
    def now(self) -> float:
        return self._owner.now

    @property
    def approaching(self) -> bool:
        return any(job.me.approaching and not job.me.settled for job in self._jobs.values())

    def begin(
        self, host: Address, request: int, procedure: Procedure, timeout: float | None
    ) -> None:
        """A `timeout` counts from now, so it includes the wait for a turn."""
        serial = next(self._serials)
        job = _Job(
            host,
            request,
            procedure,
            Context(self, serial, procedure.targets()),
            timeout is not None,
        )
        try:
            if len(self._jobs) >= ACTION_LIMIT:
                raise ActionRefused(f"{ACTION_LIMIT} actions are already waiting")
            for target in procedure.targets():
                job.me.entity(target)
        except ActionError as error:
            self._settle(job, error=error)
            return
        if timeout is not None:
            job.deadline = self._owner.after(timeout, Expire(serial))
        self._jobs[serial] = job
        if procedure.lane is None or self._head(procedure.lane) is job:
            self._start(job)
        self._hand_over()

    def observe(self, changes: Sequence[Change]) -> None:
        if not self._jobs and self._pongs == self._pings:
            return
        pongs = sum(isinstance(change, m.PingResponse) for change in changes)
        self._pongs = min(self._pongs + pongs, self._pings)
        removed = [change.entity for change in changes if isinstance(change, Removed)]
        for job in list(self._jobs.values()):
            if job.steps is not None:
                job.me.hear(changes)
                self._resume(job)
            for entity in removed:
                if (entity.guid, entity.incarnation) in job.me.watched:
                    self._give_up(job, TargetGone(f"{entity.name} is no longer there"))
        self._hand_over()

    def allow(self, serial: int, seconds: float) -> None:
        job = self._jobs[serial]
        if not (job.has_own_deadline or job.me.settled):
            cancel(job.deadline)
            job.deadline = self._owner.after(seconds, Expire(serial))

    def wake(self, serial: int) -> None:
        if job := self._jobs.get(serial):
            job.alarm = None
            self._resume(job)
            self._hand_over()

    def expire(self, serial: int) -> None:
        job = self._jobs[serial]
        if job.me.settled:
            self._drop(job)
        elif job.steps is None:
            self._give_up(job, ActionTimedOut(f"{job.procedure} timed out waiting for its turn"))
        else:
            self._give_up(job, ActionTimedOut(f"the game did not finish {job.procedure} in time"))
        self._hand_over()

    def abandon(self, host: Address, request: int | None = None) -> None:
        """Without a `request`, all of the host's actions."""
        for job in list(self._jobs.values()):
            if job.host is host and request in (None, job.request):
                self._give_up(job, ActionError(f"{job.procedure} was abandoned"))
        self._hand_over()

    def end_all(self, error: Callable[[], ActionError]) -> None:
        for job in list(self._jobs.values()):
            self._settle(job, error=error())
            self._drop(job)
        self._pings = self._pongs = 0

    def transmit(self, message: m.ClientMessage) -> None:
        """Raises ActionRefused for what cannot be encoded, so that the caller is the one told."""
        try:
            m.encode(message)
        except m.UnencodableMessage as error:
            raise ActionRefused(str(error)) from None
        self._owner.send(self._owner.crew.directory, Relay(self._owner.authority, (message,)))
        self.tracker.read(message)

    def ping(self) -> int:
        self.transmit(m.PingRequest())
        self._pings += 1
        return self._pings

    def has_answered(self, ping: int) -> bool:
        return self._pongs >= ping

    def steer(self, order: Order) -> int:
        request = next(self._serials)
        self._owner.send(self._owner.crew.directory, Steer(self._owner.authority, request, order))
        return request

    def stop_steering(self, request: int) -> None:
        self._owner.send(self._owner.crew.directory, StopSteering(self._owner.authority, request))

    def steering_refused(self, request: int, error: ActionError) -> None:
        self.observe([Steered(request, error)])

    def _head(self, lane: Lane) -> _Job | None:
        return next((job for job in self._jobs.values() if job.procedure.lane is lane), None)

    def _hand_over(self) -> None:
        """Starts whatever is next in each lane, and lets the others see that a turn has ended."""
        while self._turn_ended:
            self._turn_ended = False
            for job in list(self._jobs.values()):
                self._resume(job)
            for lane in Lane:
                if (head := self._head(lane)) and head.steps is None:
                    self._start(head)

    def _start(self, job: _Job) -> None:
        self.allow(job.me.serial, job.procedure.deadline)
        job.steps = job.procedure.steps(job.me)
        self._resume(job)

    def _resume(self, job: _Job) -> None:
        if job.steps is None:
            return
        try:
            due = next(job.steps)
        except StopIteration as end:
            self._settle(job, result=end.value)
            self._drop(job)
        except ActionError as error:
            self._settle(job, error=error.with_traceback(None))
            self._drop(job)
        else:
            if due is not None and (job.alarm is None or job.alarm.due != due):
                cancel(job.alarm)
                job.alarm = self._owner.at(due, Wake(job.me.serial))

    def _give_up(self, job: _Job, error: ActionError) -> None:
        if job.me.settled:
            return
        self._settle(job, error=error)
        if job.me.undo is not None:
            job.me.undo()
        if job.steps is None or job.procedure.lane is None:
            self._drop(job)
        else:
            cancel(job.deadline)
            job.deadline = self._owner.after(LINGER, Expire(job.me.serial))
            self._turn_ended = True

    def _settle(self, job: _Job, result: object = None, error: ActionError | None = None) -> None:
        if not job.me.settled:
            job.me.settled = True
            self._report(Outcome(job.request, result, error), job.host)

    def _drop(self, job: _Job) -> None:
        cancel(job.deadline)
        cancel(job.alarm)
        job.steps = job.me.undo = None
        del self._jobs[job.me.serial]
        self._turn_ended = True

"""Runs actions: their turns, their deadlines, and exactly one outcome for each."""

import copy
import itertools
import logging
import math
from collections.abc import Callable, Sequence
from typing import Any

from portalspace.actors.character.claims import Answers, may_hear
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.character.requests import Requests
from portalspace.actors.character.tracker import Tracker
from portalspace.actors.character.unfinished import ListUnfinished, Unfinished
from portalspace.actors.crew import Member
from portalspace.actors.errors import (
    ActionCrashed,
    ActionError,
    ActionRefused,
    ActionTimedOut,
    TargetGone,
)
from portalspace.actors.events.base import Outcome
from portalspace.actors.events.entities import Removed
from portalspace.actors.protocol.hosts import Change, Steered
from portalspace.classes import define, frozen
from portalspace.net import messages as m
from portalspace.runtime import Address, Timer
from portalspace.runtime.timers import cancel

logger = logging.getLogger("portalspace.actions")

ACTION_LIMIT = 256
"""Past this many unfinished actions, a new one is refused."""

SILENCE = 35.0
"""How long a default deadline is put off while the server says nothing at all.

It is above the link's default timeout, so that a dead link is reported as one.
"""

LINGER = 120.0
"""The longest that an action keeps its turn after its outcome, if the server stays silent."""


@frozen
class Wake:
    serial: int


@define(eq=False)
class _Job:
    serial: int
    host: Address
    request: int
    procedure: Procedure[Any]
    me: Context
    limit: float | None
    """When the host's timeout runs out, or, after the outcome, the time to linger."""
    asked_at: float
    waits: Waits[object] | None = None
    wake_at: float = math.inf
    timer: Timer | None = None
    probe: int | None = None
    """The ping that was sent when the default deadline passed."""


class Runner:
    """The jobs stand in one queue. Each runs unless one ahead of it shares one of its claims."""

    def __init__(
        self, owner: Member, tracker: Tracker, report: Callable[[Outcome, Address], None]
    ) -> None:
        self._owner, self._report = owner, report
        self._serials = itertools.count(1)
        self._jobs: dict[int, _Job] = {}
        self._stirred = False
        self.requests = Requests(owner, tracker, self._serials)

    def __len__(self) -> int:
        return len(self._jobs)

    def reset(self, tracker: Tracker) -> None:
        self.requests = Requests(self._owner, tracker, self._serials)

    def begin(
        self, host: Address, request: int, procedure: Procedure[Any], timeout: float | None
    ) -> None:
        """A `timeout` counts from now, so it includes the wait for a turn."""
        limit = None if timeout is None else self._owner.now + timeout
        me = Context(self.requests, procedure.claims)
        job = _Job(next(self._serials), host, request, procedure, me, limit, self._owner.now)
        if isinstance(procedure, ListUnfinished):
            self._settle(job, tuple(map(self._describe, self._jobs.values())))
            return
        try:
            if len(self._jobs) >= ACTION_LIMIT:
                raise ActionRefused(f"{ACTION_LIMIT} actions are already waiting")
            me.aim_at(procedure.targets())
            self._take_over(job)
        except Exception as error:
            self._fail(job, error)
            return
        self._jobs[job.serial] = job
        self._advance()

    def observe(self, news: Sequence[Sequence[Change]]) -> None:
        """Takes each change of one turn, followed by the events that it caused."""
        requests, now, removed = self.requests, self._owner.now, []
        for group in news:
            match change := group[0]:
                case m.PingResponse():
                    requests.count_pong()
                case Steered():
                    requests.count_steered(change.request)
                    for job in self._jobs.values():
                        job.me.note_steered(change.request, change.error)
                case Removed():
                    removed.append(change.entity)
            for me in (job.me for job in self._jobs.values()):
                if me.pings and may_hear(me, change, requests.pongs, requests.answering):
                    for each in group:
                        me.history.add(each, now, requests.pongs < me.pings[1])
        if not self._jobs:
            return
        self._advance()  # An action may yet release what has gone, or succeed by it.
        for entity, job in itertools.product(removed, self._jobs.values()):
            if (entity.guid, entity.incarnation) in job.me.watched:
                self._give_up(job, TargetGone(f"{entity.name} is no longer there"))
        if self._stirred:
            self._advance()

    def wake(self, serial: int) -> None:
        if job := self._jobs.get(serial):
            job.timer = None
            self._advance()

    def abandon(self, host: Address, request: int | None = None) -> None:
        """Without a `request`, all of the host's actions."""
        for job in list(self._jobs.values()):
            if job.host is host and request in (None, job.request):
                self._give_up(job, ActionError(f"{job.procedure} was abandoned"))
        self._advance()

    def end_all(self, error: ActionError) -> None:
        for job in list(self._jobs.values()):
            self._cut_short(job, error)
            self._drop(job)

    def _describe(self, job: _Job) -> Unfinished:
        state = "keeping its turn" if job.me.settled else "running" if job.waits else "queued"
        things = (job.me.world.entities.get(each.guid) for each in job.procedure.targets())
        names = tuple(thing.name for thing in things if thing)
        return Unfinished(str(job.procedure), state, self._owner.now - job.asked_at, names)

    def _take_over(self, job: _Job) -> None:
        for earlier in self._jobs.values():
            is_open = earlier.me.keeping_turn and earlier.host is job.host
            if is_open and job.procedure.continues(earlier.procedure):
                cancel(earlier.timer)
                job.serial = earlier.serial
                return

    def _advance(self) -> None:
        """Resumes every job that has its turn, and again whenever one has ended or given way."""
        self._stirred = True
        while self._stirred:
            self._stirred = False
            taken: set[Answers] = set()
            for job in list(self._jobs.values()):
                if taken.isdisjoint(job.me.claims) and not self._stirred:
                    self._resume(job)
                if job.serial in self._jobs:
                    taken.update(job.me.claims)
                    self._keep_time(job)

    def _resume(self, job: _Job) -> None:
        me, procedure = job.me, job.procedure
        me.waiting = {type(each.procedure) for each in self._rivals(job)}
        try:
            if job.waits is None:
                me.allow(procedure.deadline)
                job.waits = procedure.run(me)
            due = next(job.waits)
        except StopIteration as end:
            self._settle(job, end.value)
            self._drop(job)
        except Exception as error:
            self._fail(job, error)
            self._drop(job)
        else:
            job.wake_at = math.inf if due is None else due
            if me.keeping_turn and me.result:
                self._settle(job, me.result())
            if me.giving_way:
                self._send_to_the_back(job)

    def _rivals(self, job: _Job) -> list[_Job]:
        claims = set(job.me.claims)
        others = (each for each in self._jobs.values() if each is not job)
        return [each for each in others if not claims.isdisjoint(each.me.claims)]

    def _send_to_the_back(self, job: _Job) -> None:
        """Those of its own type go with it, so that two fights do not take blow and blow about.

        One that has only just made its claim goes alone.
        """
        rivals = self._rivals(job) if job.procedure.claims else []
        alike = [each for each in rivals if type(each.procedure) is type(job.procedure)]
        for each in (job, *alike):
            self._jobs[each.serial] = self._jobs.pop(each.serial)
        job.me.giving_way, self._stirred = False, True

    def _keep_time(self, job: _Job) -> None:
        """Ends a job whose time is up, and otherwise sets its timer."""
        now, me = self._owner.now, job.me
        due = me.due if job.limit is None else job.limit
        if now < due:
            job.probe = None
        elif job.limit is None:
            job.probe = job.probe or self.requests.ping()
            due += SILENCE if self.requests.pongs < job.probe else 0
        if now < due:
            due = min(due, job.wake_at if job.wake_at > now else math.inf)
            if job.timer is None or job.timer.due != due:
                cancel(job.timer)
                job.timer = self._owner.at(due, Wake(job.serial)) if due < math.inf else None
        elif me.settled:
            self._drop(job)
        elif job.waits is None:
            self._give_up(job, ActionTimedOut(f"{job.procedure} timed out waiting for its turn"))
        else:
            self._give_up(job, ActionTimedOut(f"the game did not finish {job.procedure} in time"))

    def _give_up(self, job: _Job, error: ActionError) -> None:
        """One that has begun keeps its turn, to soak up the answer that it is owed."""
        if not job.me.settled:
            self._cut_short(job, error)
            self._undo(job)
            self._stirred = True
            if job.waits is None or not job.me.claims:
                self._drop(job)

    def _cut_short(self, job: _Job, error: ActionError) -> None:
        try:
            if job.me.result is None:
                raise copy.copy(error)
            self._settle(job, job.me.result())
        except Exception as failure:
            self._fail(job, failure)

    def _undo(self, job: _Job) -> None:
        undo, job.me.undo = job.me.undo, None
        if undo is not None:
            undo()

    def _fail(self, job: _Job, error: Exception) -> None:
        """A bug in an action fails that action alone."""
        if not isinstance(error, ActionError):
            logger.error("%s raised an exception", job.procedure, exc_info=error)
            error = ActionCrashed(f"{job.procedure} raised {type(error).__name__}; see the log")
            self._undo(job)
        self._settle(job, error=error.ending(job.me.sent, job.me.partial))

    def _settle(self, job: _Job, result: object = None, error: ActionError | None = None) -> None:
        if not job.me.settled:
            job.me.settled, job.limit = True, self._owner.now + LINGER
            self._report(Outcome(job.request, result, error), job.host)

    def _drop(self, job: _Job) -> None:
        cancel(job.timer)
        if job.waits is not None:
            job.waits.close()
        job.waits = job.me.undo = job.me.result = None
        del self._jobs[job.serial]
        self._stirred = True

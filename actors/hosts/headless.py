"""The headless host: keeps a session in the world, and serves a program outside the actors."""

import logging
import random
from typing import Protocol

from portalspace.actors.errors import ConnectionFailed, Error, HostDetached
from portalspace.actors.events import session as events
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Arrived
from portalspace.actors.hosts.backoff import NEVER, Backoff, Retrying
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.hosts import Action, Glimpse
from portalspace.actors.protocol.lifetime import Choose, Dispose, Eavesdrop, PlanRetry
from portalspace.actors.snapshot import Snapshot
from portalspace.classes import frozen
from portalspace.runtime import Authority, Timer, handles
from portalspace.runtime.timers import cancel

logger = logging.getLogger("portalspace.host")

ARRIVAL_TIMEOUT = 60.0


class Outlet(Protocol):
    """Where the host leaves snapshots, events and results for its program. No method may block."""

    def show(self, snapshot: Snapshot) -> None: ...

    def publish(self, event: Event) -> None: ...

    def has_readers(self, kind: type[Event]) -> bool: ...

    def settle(self, ticket: int, result: object = None, error: Error | None = None) -> None: ...

    def end(self, error: Error | None) -> None: ...


@frozen
class Begin:
    pass


@frozen
class Close:
    pass


@frozen
class Act:
    """Its `ticket` is settled once, as are those of the next two. It fails once its login ends."""

    ticket: int
    authority: Authority
    action: Action
    timeout: float | None


@frozen
class Remind:
    ticket: int
    delay: float


@frozen
class LogInAgain:
    """Settled when a new login has arrived."""

    ticket: int


@frozen
class Withdraw:
    ticket: int


@frozen
class ReminderDue:
    ticket: int


@frozen
class ArrivalOverdue:
    pass


class HeadlessHost(Host):
    """Tell it `Begin`, and in the end `Close`. A `passive` session need never arrive."""

    draws_frames, _only_passes_on = False, True

    def __init__(
        self, outlet: Outlet, account: str, backoff: Backoff = NEVER, *, passive: bool = False
    ) -> None:
        super().__init__()
        self._outlet, self._account = outlet, account
        self._backoff, self._passive = backoff, passive
        self._tickets: dict[int, int] = {}
        self._reminders: dict[int, Timer] = {}
        self._awaiting_login: list[int] = []
        self._retry: Timer | None = None
        self._arrival: Timer | None = None
        self._arrived_at: float | None = None
        self._failure: Error | None = None
        self._retries = self._failures_in_a_row = 0
        self._has_arrived = self._closing = False

    def on_event(self, event: Event) -> None:
        self._outlet.show(self.snapshot)
        if isinstance(event, Outcome):
            self._outlet.settle(self._tickets.pop(event.request), event.result, event.error)
            return
        self._outlet.publish(event)
        match event:
            case events.RawMessage() if not self._outlet.has_readers(events.RawMessage):
                self.send(self._session, Eavesdrop(False))
            case events.Connecting():
                cancel(self._retry)
            case events.EnteredWorld() if not self._passive:
                self._arrival = self.after(ARRIVAL_TIMEOUT, ArrivalOverdue())
            case Arrived() if self._arrival is not None and self._arrival.pending:
                self._on_first_arrival()
            case events.Disconnecting():
                cancel(self._arrival)
            case events.Disconnected() if not self._closing:
                self._on_disconnected(event)
            case events.TeardownStalled():
                self._give_up_at_once(event.error)
            case events.Disposed():
                self._outlet.end(self._failure)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        self._outlet.show(snapshot)

    def on_detached(self, error: HostDetached) -> None:
        self._give_up_at_once(error)

    @handles(Glimpse)
    def _on_glimpse(self, message: Glimpse) -> None:
        self.snapshot = message.snapshot
        self._outlet.show(message.snapshot)

    @handles(Begin)
    def _on_begin(self, message: Begin) -> None:
        if not self._closing:
            self.start_session()

    @handles(Close)
    def _on_close(self, message: Close) -> None:
        if not self._closing:
            self._close(None)

    @handles(Act)
    def _on_act(self, message: Act) -> None:
        request = self.perform(message.action, message.timeout, message.authority)
        self._tickets[request] = message.ticket

    @handles(Choose, Eavesdrop)
    def _pass_to_session(self, message: Choose | Eavesdrop) -> None:
        self.send(self._session, message)

    @handles(Remind)
    def _on_remind(self, message: Remind) -> None:
        self._reminders[message.ticket] = self.after(message.delay, ReminderDue(message.ticket))

    @handles(ReminderDue)
    def _on_reminder_due(self, message: ReminderDue) -> None:
        del self._reminders[message.ticket]
        self._outlet.settle(message.ticket)

    @handles(LogInAgain)
    def _on_log_in_again(self, message: LogInAgain) -> None:
        """If a login is already under way, no second one is started."""
        if self._retry is not None and self._retry.pending:
            self._retry.cancel()
            self.start_session()
        elif self._arrived_at is not None and not self._awaiting_login and not self._closing:
            self.reconnect_session()
        self._awaiting_login.append(message.ticket)

    @handles(Withdraw)
    def _on_withdraw(self, message: Withdraw) -> None:
        cancel(self._reminders.pop(message.ticket, None))
        for request, ticket in self._tickets.items():
            if ticket == message.ticket:
                self.abandon(request)

    @handles(ArrivalOverdue)
    def _on_arrival_overdue(self, message: ArrivalOverdue) -> None:
        self._failure = ConnectionFailed("the server let the character in, but never placed it")
        self.stop_session()

    def _on_first_arrival(self) -> None:
        cancel(self._arrival)
        logger.info("%s is in the world", self._account)
        self._has_arrived, self._arrived_at = True, self.now
        while self._awaiting_login:
            self._outlet.settle(self._awaiting_login.pop())

    def _on_disconnected(self, event: events.Disconnected) -> None:
        error, self._failure = event.error or self._failure, None
        arrived_at, self._arrived_at = self._arrived_at, None
        if arrived_at is not None and self.now - arrived_at >= self._backoff.longest:
            self._failures_in_a_row = 0
        if event.restarting:
            return
        self._failures_in_a_row += 1
        if error and self._backoff.allows(error, self._failures_in_a_row, self._has_arrived):
            self._retry_later(error, self._failures_in_a_row)
        else:
            self._close(error)

    def _retry_later(self, error: Error, attempt: int) -> None:
        self._retries += 1
        # A generator's state is 2.5 KB, too much to keep for every idle client.
        jitter = random.Random(f"{self._backoff.seed} {self._account} {self._retries}").random()
        delay = self._backoff.delay(attempt, jitter)
        logger.info("%s: %s; logging in again in %.1f s", self._account, error, delay)
        self._retry = self.after(delay, Begin())
        self.send(self._session, PlanRetry(Retrying(error, attempt, delay)))

    def _close(self, error: Error | None) -> None:
        self._closing, self._failure = True, error
        cancel(self._retry)
        cancel(self._arrival)
        self.send(self._session, Dispose())

    def _give_up_at_once(self, error: Error) -> None:
        """Ends the client now, since this host would never hear that the teardown has ended."""
        if not self._closing:
            self._close(error)
        self._outlet.end(error)

"""What every dispatcher does; each subclass decides only when and where a message is handled."""

import abc
import logging
import threading
from collections.abc import Callable
from typing import Protocol

from portalspace.runtime.actor import Actor
from portalspace.runtime.address import (
    FAILURE_RESERVE,
    INTAKE_LIMIT,
    MAILBOX_LIMIT,
    Address,
    Failed,
    MailboxFull,
)
from portalspace.runtime.pykka_bridge import Question, mark_stopped
from portalspace.runtime.timers import Timer

logger = logging.getLogger("portalspace.runtime")


class Observer(Protocol):
    """Watches deliveries from outside the actors, on the thread that makes them."""

    def before(self, sender: Address | None, to: Address, message: object) -> None: ...

    def after(self, sender: Address | None, to: Address, message: object) -> None: ...


class Dispatcher(abc.ABC):
    """`spawn`, `stop` and `tell` may be called from any thread; the rest belongs to handlers."""

    def __init__(self) -> None:
        self.observers: tuple[Observer, ...] = ()
        self.on_failure: Callable[[Failed], None] | None = None
        """Hears of every failure, in place of the log. Supervisors are told all the same."""
        self._addresses: dict[Address, None] = {}
        self._lock = threading.RLock()

    @property
    def addresses(self) -> list[Address]:
        """The living actors, oldest first."""
        with self._lock:
            return list(self._addresses)

    @abc.abstractmethod
    def now(self) -> float: ...

    @abc.abstractmethod
    def post(self, sender: Address, to: Address, message: object) -> None:
        """Queues a message from within a handler."""

    @abc.abstractmethod
    def schedule(self, timer: Timer) -> None: ...

    @abc.abstractmethod
    def _take_in(self, to: Address, message: object) -> None:
        """Queues a message that `tell` has admitted."""

    def tell(self, to: Address, message: object) -> bool:
        """Queues a message from outside. False if `to` is gone or swamped."""
        with self._lock:
            if to.actor is None or to.posted + to.told - to.delivered >= INTAKE_LIMIT:
                return False
            to.told += 1
            self._take_in(to, message)
        return True

    def spawn(self, actor: Actor, at: Address | str, supervisor: Address | None = None) -> Address:
        address = Address(at) if isinstance(at, str) else at
        with self._lock:
            if address.actor is not None or address.stopped:
                raise ValueError(f"the address {address.name} has already had an actor")
            actor.address, actor.dispatcher = address, self
            address.supervisor, address.actor = supervisor, actor
            self._addresses[address] = None
        return address

    def stop(self, address: Address) -> None:
        """Ends an actor. Its queued messages and its timers are dropped."""
        with self._lock:
            actor, address.stopped, address.actor = address.actor, True, None
            self._addresses.pop(address, None)
        if actor is not None:
            mark_stopped(actor)

    def deliver(self, sender: Address | None, to: Address, message: object) -> Exception | None:
        """Runs one turn of `to`, and returns what its handler raised."""
        if sender is None and isinstance(message, Question):
            message.put_to(to)
            return None
        actor = to.actor
        if actor is None:
            return None
        observers = self.observers
        if observers:
            for observer in observers:
                observer.before(sender, to, message)
        to.delivered += 1
        actor.sender = sender
        failure = None
        try:
            actor.on_receive(message)
        except Exception as error:
            to.failure = failure = error
            self.report(to, message, error)
        if observers:
            for observer in observers:
                observer.after(sender, to, message)
        return failure

    def fire(self, timer: Timer) -> None:
        if timer.pending:
            timer.pending = False
            timer.owner.posted += 1
            self.deliver(timer.owner, timer.owner, timer.message)

    def report(self, failed: Address, message: object, error: Exception) -> None:
        failure = Failed(failed, message, error)
        if self.on_failure is not None:
            self.on_failure(failure)
        # A supervisor that fails on a failure must not be told again, for ever.
        if failed.supervisor is not None and not isinstance(message, Failed):
            self.post(failed, failed.supervisor, failure)
        elif self.on_failure is None:
            logger.error("%s failed on %s", failed.name, type(message).__name__, exc_info=error)

    def _overflows(self, to: Address, message: object) -> bool:
        """Whether a message for a full mailbox is dropped. One backlog makes one report."""
        if to.stopped:
            return True
        if isinstance(message, Failed) and to.depth < MAILBOX_LIMIT + FAILURE_RESERVE:
            return False
        to.dropped += 1
        if to.delivered >= to.overflow_reported_until:
            to.overflow_reported_until = to.delivered + MAILBOX_LIMIT
            self.report(to, message, MailboxFull(to.name))
        return True

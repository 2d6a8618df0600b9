"""What every dispatcher does; each subclass decides only when and where a message is handled."""

import abc
import logging
from typing import Protocol

from portalspace.runtime.actor import Actor
from portalspace.runtime.address import Address, Failed
from portalspace.runtime.timers import Timer

logger = logging.getLogger("portalspace.runtime")


class Observer(Protocol):
    """Watches deliveries from outside the actors."""

    def before(self, sender: Address | None, to: Address, message: object) -> None: ...

    def after(self, sender: Address | None, to: Address, message: object) -> None: ...


class Dispatcher(abc.ABC):
    def __init__(self) -> None:
        self.observers: tuple[Observer, ...] = ()
        self._addresses: dict[Address, None] = {}

    @property
    def addresses(self) -> list[Address]:
        """The living actors, oldest first."""
        return list(self._addresses)

    @abc.abstractmethod
    def now(self) -> float: ...

    @abc.abstractmethod
    def post(self, sender: Address, to: Address, message: object) -> None:
        """Queues a message from within a handler."""

    @abc.abstractmethod
    def tell(self, to: Address, message: object) -> bool:
        """Queues a message from outside, on any thread. False if `to` is gone or swamped."""

    @abc.abstractmethod
    def schedule(self, timer: Timer) -> None: ...

    def spawn(self, actor: Actor, at: Address | str, supervisor: Address | None = None) -> Address:
        address = Address(at) if isinstance(at, str) else at
        actor.address, actor.dispatcher = address, self
        address.actor, address.supervisor = actor, supervisor
        self._addresses[address] = None
        return address

    def stop(self, address: Address) -> None:
        """Ends an actor. Its queued messages and its timers are dropped."""
        address.actor = None
        self._addresses.pop(address, None)

    def deliver(self, sender: Address | None, to: Address, message: object) -> None:
        actor = to.actor
        if actor is None:
            return
        observers = self.observers
        if observers:
            for observer in observers:
                observer.before(sender, to, message)
        to.delivered += 1
        actor.sender = sender
        try:
            actor.on_receive(message)
        except Exception as error:
            self.report(to, message, error)
        if observers:
            for observer in observers:
                observer.after(sender, to, message)

    def fire(self, timer: Timer) -> None:
        if timer.pending:
            timer.pending = False
            self.deliver(timer.owner, timer.owner, timer.message)

    def report(self, failed: Address, message: object, error: Exception) -> None:
        # A supervisor that fails on a failure must not be told again, for ever.
        if failed.supervisor is None or isinstance(message, Failed):
            logger.error("%s failed on %s", failed.name, type(message).__name__, exc_info=error)
        else:
            self.post(failed, failed.supervisor, Failed(failed, message, error))

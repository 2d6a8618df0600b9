"""What every dispatcher does; each subclass decides only when and where a message is handled."""

import abc
import functools
import inspect
import logging
import threading
from collections.abc import Callable
from typing import Any, ClassVar, Protocol

from portalspace.runtime.address import (
    FAILURE_RESERVE,
    INTAKE_LIMIT,
    MAILBOX_LIMIT,
    Address,
    Failed,
    Hook,
    MailboxFull,
)
from portalspace.runtime.timers import Timer

logger = logging.getLogger("portalspace.runtime")


def refuse_coroutine(result: object) -> None:
    """A lambda or a decorator hides an `async def` until it has been called."""
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError(f"{result.__qualname__} is async, so its body would never run")


class Observer(Protocol):
    """Watches deliveries from outside the actors, on the thread that makes them."""

    def before(self, sender: Address | None, to: Address, message: object) -> None: ...

    def after(self, sender: Address | None, to: Address, message: object) -> None: ...


class Receiver(Protocol):
    """What a dispatcher needs of an actor. `Actor` provides it."""

    address: Address
    dispatcher: "Dispatcher"
    sender: Address | None
    _hooks: ClassVar[frozenset[str]]

    def on_receive(self, message: Any) -> object: ...

    def _mark_stopped(self) -> None: ...


class Errand(abc.ABC):
    """Work that waits in a mailbox, but is not itself a message for the actor."""

    @abc.abstractmethod
    def run(self) -> None: ...


class Call(Errand):
    def __init__(self, action: Callable[[], object]) -> None:
        self._action = action

    def run(self) -> None:
        self._action()


class Dispatcher(abc.ABC):
    """`spawn`, `stop` and `tell` may be called from any thread; the rest belongs to handlers."""

    def __init__(self) -> None:
        self.observers: tuple[Observer, ...] = ()
        self.on_failure: Callable[[Failed], None] | None = None
        """Hears of every failure, in place of the log. Supervisors are told all the same."""
        self._actors: dict[Address, Receiver] = {}
        self._lock = threading.RLock()

    @property
    def addresses(self) -> list[Address]:
        """The living actors, oldest first."""
        with self._lock:
            return list(self._actors)

    def actor_at(self, address: Address) -> Any:
        """The living actor at `address`, or `None`. It is for tests and checkers to look into."""
        return self._actors.get(address)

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

    @abc.abstractmethod
    def runs_here(self, address: Address) -> bool:
        """Whether the calling thread is the one that gives this actor its turns."""

    @abc.abstractmethod
    def _run_next(self, address: Address, hook: Callable[[], None]) -> None:
        """Runs an actor's `on_start` or `on_stop` on its own thread, ahead of any message."""

    def tell(self, to: Address, message: object) -> bool:
        """Queues a message from outside. False if `to` is gone or swamped."""
        with self._lock:
            if to not in self._actors or to.posted + to.told - to.delivered >= INTAKE_LIMIT:
                return False
            to.told += 1
            self._take_in(to, message)
        return True

    def spawn(
        self, actor: Receiver, at: Address | str, supervisor: Address | None = None
    ) -> Address:
        if not hasattr(actor, "_hooks"):
            raise TypeError(
                f"{type(actor).__name__} is not a portalspace.runtime.Actor. To search plain "
                "pykka actors, give `explore` a function that starts them"
            )
        address = Address(at) if isinstance(at, str) else at
        with self._lock:
            if hasattr(actor, "address"):
                raise ValueError(f"this actor was already spawned, as {actor.address.name}")
            if address.actor_class is not None or address.stopped:
                raise ValueError(f"the address {address.name} has already had an actor")
            actor.address, actor.dispatcher = address, self
            address.supervisor, address.actor_class = supervisor, type(actor)
            self._actors[address] = actor
            self._admit(actor)
        return address

    def _admit(self, actor: Receiver) -> None:
        """Finishes `spawn`, with the lock held."""
        self._call_hook(actor, "on_start")

    def stop(self, address: Address) -> None:
        """Ends an actor. Its queued messages and its timers are dropped."""
        with self._lock:
            address.stopped = True
            actor = self._actors.pop(address, None)
        if actor is not None:
            actor._mark_stopped()
            self._call_hook(actor, "on_stop")

    def deliver(
        self,
        sender: Address | None,
        to: Address,
        message: object,
        on_return: Callable[[object], None] | None = None,
        on_error: Callable[[Exception], None] | None = None,
    ) -> None:
        """Runs one turn of `to`."""
        if sender is None and isinstance(message, Errand):
            message.run()
            return
        actor = self._actors.get(to)
        if actor is None:
            return
        observers, nested = self.observers, to.in_turn
        if not nested:
            to.in_turn, to.turn_time = True, self.now() if observers else None
        try:
            for observer in observers:
                observer.before(sender, to, message)
            to.delivered += 1
            actor.sender = sender
            try:
                result = actor.on_receive(message)
                if result is not None and on_return is None:
                    refuse_coroutine(result)
            except Exception as error:
                self._fail(to, message, error)
                if on_error is not None:
                    on_error(error)
            else:
                if on_return is not None:
                    on_return(result)
            for observer in observers:
                observer.after(sender, to, message)
        finally:
            to.in_turn = nested

    def _call_hook(self, actor: Receiver, name: str) -> None:
        if name in actor._hooks:
            self._run_next(actor.address, functools.partial(self._run_hook, actor, name))

    def _run_hook(self, actor: Receiver, name: str) -> None:
        address = actor.address
        nested = address.in_turn
        if not nested:
            address.in_turn, address.turn_time, actor.sender = True, None, None
        try:
            refuse_coroutine(getattr(actor, name)())
        except Exception as error:
            self._fail(address, Hook(name), error)
        finally:
            address.in_turn = nested

    def _fail(self, address: Address, message: object, error: Exception) -> None:
        address.failure = error
        self.report(address, message, error)

    def fire(self, timer: Timer) -> None:
        if timer.pending:
            timer.pending = False
            timer.owner.posted += 1
            self._deliver_timer(timer)

    def _deliver_timer(self, timer: Timer) -> None:
        owner = timer.owner
        owner.timer_due = timer.due
        try:
            self.deliver(owner, owner, timer.message)
        finally:
            owner.timer_due = None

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

"""Fills in pykka's private hooks, so that one actor class runs on any dispatcher."""

import threading
from collections.abc import Callable
from typing import Any, NoReturn, Self, cast

import pykka
from pykka._envelope import Envelope
from pykka.messages import _ActorStop

from portalspace.runtime.address import Address, MailboxFull
from portalspace.runtime.dispatcher import Dispatcher, Errand

Turn = Callable[[], None]

_binding = threading.Lock()


class _Answer(pykka.ThreadingFuture[Any]):
    """A future that refuses to block the very thread which would have to answer it."""

    awaited: "DispatchedActor | None" = None

    def get(self, *, timeout: float | None = None) -> Any:
        actor = self.awaited
        if actor is not None and timeout != 0 and actor.dispatcher.runs_here(actor.address):
            raise RuntimeError(
                f"waiting for {actor.address.name}'s answer would block the thread that runs it: "
                "send a message, and handle the reply"
            )
        return super().get(timeout=timeout)


class _Question(Errand):
    """An `ask` or a `stop` from a pykka ref, on its way through a mailbox.

    The asker gets the handler's first reply, or else what it returned or raised.
    """

    def __init__(self, actor: "DispatchedActor", message: object, future: _Answer | None) -> None:
        self.message = message
        self._actor, self._future = actor, future
        if future is not None:
            future.awaited = actor

    def answer(self, reply: object) -> None:
        future, self._future = self._future, None
        if future is not None:
            future.set(reply)
            future.awaited = None

    def fail(self, error: Exception) -> None:
        future, self._future = self._future, None
        if future is not None:
            future.set_exception((type(error), error, error.__traceback__))
            future.awaited = None

    def run(self) -> None:
        actor, address = self._actor, self._actor.address
        if address.stopped:
            self.fail(_dead(address))
        elif isinstance(self.message, _ActorStop):
            actor.dispatcher.stop(address)
            self.answer(None)
        else:
            actor._question = self
            actor.dispatcher.deliver(None, address, self.message, self.answer, self.fail)
            actor._question = None


class _Inbox:
    """A ref puts into the dispatcher, and pykka's loop gets whole turns back from it."""

    actor: "DispatchedActor"
    next_turn: Callable[[], Turn]

    def put(self, envelope: Envelope[Any], /) -> None:
        address, message = self.actor.address, envelope.message
        if envelope.reply_to is not None or isinstance(message, _ActorStop):
            message = _Question(self.actor, message, cast(_Answer | None, envelope.reply_to))
        if self.actor.dispatcher.tell(address, message):
            return
        error = _dead(address) if address.stopped else MailboxFull(address.name)
        if envelope.reply_to is None:
            raise error
        message.fail(error)

    def get(self) -> Envelope[Any]:
        return Envelope(self.next_turn())

    def empty(self) -> bool:
        return self.actor.address.depth == 0


class DispatchedActor(pykka.Actor):
    """A pykka actor that a dispatcher holds, in place of pykka's registry."""

    address: Address
    dispatcher: Dispatcher
    _question: _Question | None = None
    _bound = False

    def __init__(self) -> None:
        """pykka's id, event and ref cost more than the rest of an actor, so they wait for a use."""

    def __str__(self) -> str:
        return type(self).__name__

    @classmethod
    def start(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"start {cls.__name__} with a dispatcher's `spawn`")

    @property
    def actor_ref(self) -> "pykka.ActorRef[Self]":
        _bind(self)
        return self._actor_ref

    @staticmethod
    def _create_actor_inbox() -> _Inbox:
        return _Inbox()

    @staticmethod
    def _create_future() -> "pykka.Future[Any]":
        return _Answer()

    def _start_actor_loop(self) -> NoReturn:
        self.start()

    def _handle_receive(self, message: Turn) -> None:
        message()

    def _mark_stopped(self) -> None:
        with _binding:
            if self._bound:
                self.actor_stopped.set()


def serve_proxy(actor: DispatchedActor, request: object) -> object:
    """Makes the call, or reads or sets the attribute, that a pykka proxy asks for."""
    return pykka.Actor._handle_receive(actor, request)


def run_loop(actor: DispatchedActor, next_turn: Callable[[], Turn]) -> None:
    """Runs pykka's loop on this thread, until the actor is stopped."""
    _bind(actor)
    cast(_Inbox, actor.actor_inbox).next_turn = next_turn
    actor._actor_loop_running()


def _bind(actor: DispatchedActor) -> None:
    with _binding:
        if not actor._bound:
            if not hasattr(actor, "address"):
                raise pykka.ActorDeadError(f"{actor} has not been spawned")
            pykka.Actor.__init__(actor)
            cast(_Inbox, actor.actor_inbox).actor = actor
            actor._bound = True
            if actor.address.stopped:
                actor.actor_stopped.set()


def _dead(address: Address) -> Exception:
    return pykka.ActorDeadError(f"{address.name} has stopped")

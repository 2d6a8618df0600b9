"""Every use of pykka's private hooks, which put one actor class on any dispatcher."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, Self, cast

import pykka
from pykka._envelope import Envelope
from pykka.messages import _ActorStop

from portalspace.runtime.address import Address, MailboxFull

if TYPE_CHECKING:
    from portalspace.runtime.dispatcher import Dispatcher

Turn = Callable[[], None]

_binding = threading.Lock()


class Question:
    """An `ask` or a `stop` from a pykka ref, on its way through a mailbox.

    The asker gets the handler's first reply, `None` if the turn made none, or what it raised.
    """

    def __init__(self, message: object, future: "pykka.Future[Any] | None") -> None:
        self.message = message
        self._future = future

    def answer(self, reply: object) -> None:
        future, self._future = self._future, None
        if future is not None:
            future.set(reply)

    def fail(self, error: Exception) -> None:
        future, self._future = self._future, None
        if future is not None:
            future.set_exception((type(error), error, error.__traceback__))

    def put_to(self, address: Address) -> None:
        actor = address.actor
        if actor is None:
            self.fail(_dead(address))
        elif isinstance(self.message, _ActorStop):
            actor.dispatcher.stop(address)
        else:
            actor._question = self
            error = actor.dispatcher.deliver(None, address, self.message)
            actor._question = None
            if error is not None:
                self.fail(error)
        self.answer(None)


class _Inbox:
    """A ref puts into the dispatcher, and pykka's loop gets whole turns back from it."""

    actor: "DispatchedActor"
    next_turn: Callable[[], Turn]

    def put(self, envelope: Envelope[Any], /) -> None:
        address, message = self.actor.address, envelope.message
        if envelope.reply_to is not None or isinstance(message, _ActorStop):
            message = Question(message, envelope.reply_to)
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
    """A pykka actor that a dispatcher holds. pykka's start and stop callbacks are not called."""

    address: Address
    dispatcher: "Dispatcher"
    _question: Question | None = None
    _bound = False
    _thread: threading.Thread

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
        return pykka.ThreadingFuture()

    def _start_actor_loop(self) -> None:
        self._thread = threading.Thread(
            target=self._actor_loop_running, name=f"actor {self.address.name}", daemon=True
        )
        self._thread.start()

    def _handle_receive(self, message: Turn) -> None:
        message()


def start_loop(actor: DispatchedActor, next_turn: Callable[[], Turn]) -> threading.Thread:
    """Runs pykka's loop on a new thread, which looks for `mark_stopped` between turns."""
    _bind(actor)
    cast(_Inbox, actor.actor_inbox).next_turn = next_turn
    actor._start_actor_loop()
    return actor._thread


def mark_stopped(actor: DispatchedActor) -> None:
    with _binding:
        if actor._bound:
            actor.actor_stopped.set()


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

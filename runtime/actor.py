"""The actor: synchronous handlers, chosen by message type, behind a version check."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from portalspace.runtime.address import REJECTIONS_KEPT, Address
from portalspace.runtime.authority import Rejected, Stale, Versioned
from portalspace.runtime.pykka_bridge import DispatchedActor
from portalspace.runtime.timers import Timer

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])


def handles(*message_types: type) -> Callable[[Handler], Handler]:
    """Marks a method as the handler of messages of exactly these types."""

    def mark(method: Handler) -> Handler:
        vars(method)["handles"] = message_types
        return method

    return mark


class Actor(DispatchedActor):
    """Handlers run to completion. They never block, read a wall clock or touch a socket."""

    sender: Address | None = None
    """Who sent the message being handled; `None` for the world outside."""

    _handlers: ClassVar[dict[type, tuple[str, bool]]] = {}
    """By message type: the handler's name, and whether the version check comes first."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._handlers = {
            message_type: (name, issubclass(message_type, Versioned))
            for base in reversed(cls.__mro__)
            for name, member in vars(base).items()
            for message_type in getattr(member, "handles", ())
        }

    @property
    def now(self) -> float:
        return self.dispatcher.now()

    def send(self, to: Address, message: object) -> None:
        """First in, first out between this actor and `to`; no other order is promised."""
        self.dispatcher.post(self.address, to, message)

    def reply(self, message: object) -> None:
        if self.sender is not None:
            self.send(self.sender, message)
        elif self._question is not None:
            self._question.answer(message)

    def reject(self, message: object, reason: Stale | str) -> None:
        rejection = Rejected(message, reason)
        self.address.rejections = (*self.address.rejections, rejection)[-REJECTIONS_KEPT:]
        self.reply(rejection)

    def at(self, due: float, message: object) -> Timer:
        if math.isnan(due):
            raise ValueError("a timer cannot be due at NaN")
        timer = Timer(due, self.address, message)
        if due < math.inf:
            self.dispatcher.schedule(timer)
        return timer

    def after(self, delay: float, message: object) -> Timer:
        return self.at(self.now + delay, message)

    def versions(self, message: Versioned) -> Mapping[str, int]:
        """The versions that this actor answers for, as they bear on `message`."""
        return {}

    def on_receive(self, message: Any) -> None:
        try:
            name, versioned = self._handlers[type(message)]
        except KeyError:
            kind = type(message).__name__
            raise TypeError(f"{self.address.name} has no handler for {kind}") from None
        if versioned and (stale := message.authority.stale_against(self.versions(message))):
            self.reject(message, stale)
        else:
            getattr(self, name)(message)

    @handles(Rejected)
    def on_rejected(self, rejection: Rejected) -> None:
        """Override where a message of this actor's needs an outcome."""

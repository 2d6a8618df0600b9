"""The actor: synchronous handlers, chosen by message type, behind a version check."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from portalspace.runtime.address import REJECTIONS_KEPT, Address
from portalspace.runtime.authority import Rejected, Stale, Versioned
from portalspace.runtime.pykka_bridge import DispatchedActor
from portalspace.runtime.timers import Timer

if TYPE_CHECKING:
    from portalspace.runtime.dispatcher import Dispatcher

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])


def handles(*message_types: type) -> Callable[[Handler], Handler]:
    """Marks a method as the handler of messages of exactly these types."""

    def mark(method: Handler) -> Handler:
        vars(method)["handles"] = message_types
        return method

    return mark


class Actor(DispatchedActor):
    """Handlers run to completion. They never block, read a wall clock or touch a socket."""

    address: Address
    dispatcher: "Dispatcher"
    sender: Address | None = None
    """Who sent the message being handled; `None` for the world outside."""

    _handlers: ClassVar[dict[type, str]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._handlers = cls._handlers | {
            message_type: name
            for name, member in vars(cls).items()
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

    def reject(self, message: object, reason: Stale | str) -> None:
        rejection = Rejected(message, reason)
        self.address.rejections = (*self.address.rejections, rejection)[-REJECTIONS_KEPT:]
        self.reply(rejection)

    def at(self, due: float, message: object) -> Timer:
        timer = Timer(due, self.address, message)
        self.dispatcher.schedule(timer)
        return timer

    def after(self, delay: float, message: object) -> Timer:
        return self.at(self.now + delay, message)

    def versions(self, message: Versioned) -> Mapping[str, int]:
        """The versions that this actor answers for, as they bear on `message`."""
        return {}

    def on_receive(self, message: object) -> None:
        if isinstance(message, Versioned):
            stale = message.authority.stale_against(self.versions(message))
            if stale is not None:
                self.reject(message, stale)
                return
        name = self._handlers.get(type(message))
        if name is None:
            raise TypeError(f"{self.address.name} has no handler for {type(message).__name__}")
        getattr(self, name)(message)

    @handles(Rejected)
    def on_rejected(self, rejection: Rejected) -> None:
        """Override where a message of this actor's needs an outcome."""

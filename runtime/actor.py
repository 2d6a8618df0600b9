"""The actor: synchronous handlers, chosen by message type, behind a version check."""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, TypeVar

from pykka.messages import ProxyCall, ProxyGetAttr, ProxySetAttr

from portalspace.runtime.address import REJECTIONS_KEPT, Address
from portalspace.runtime.authority import Rejected, Stale, Versioned
from portalspace.runtime.pykka_bridge import DispatchedActor, serve_proxy
from portalspace.runtime.timers import Timer

Handler = TypeVar("Handler", bound=Callable[[Any, Any], object])


def handles(*message_types: type) -> Callable[[Handler], Handler]:
    """Marks a method as the handler of messages of exactly these types."""
    if not message_types or not all(isinstance(each, type) for each in message_types):
        raise TypeError("give @handles the classes of the messages, as in @handles(Ping)")

    def mark(method: Handler) -> Handler:
        vars(method)["handles"] = (*message_types, *vars(method).get("handles", ()))
        return method

    return mark


def require_plain(function: Callable[..., object]) -> None:
    """Refuses an `async def` or a generator, since calling one runs none of its body."""
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    if is_async or inspect.isgeneratorfunction(function):
        name = getattr(function, "__qualname__", function)
        kind = "async" if is_async else "a generator"
        raise TypeError(f"{name} is {kind}, so its body would never run: make it a plain function")


class Actor(DispatchedActor):
    """Handlers run to completion. They never block, read a wall clock or touch a socket."""

    sender: Address | None
    """Who sent the message being handled; `None` for the world outside."""

    _handlers: ClassVar[dict[type, tuple[str, bool]]] = {}
    """By message type: the handler's name, and whether the version check comes first."""
    __handlers: dict[type, tuple[str, bool]]
    _hooks: ClassVar[frozenset[str]] = frozenset()
    """Which of `on_start` and `on_stop` this class overrides."""

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        actor = super().__new__(cls)
        # Every turn uses these two, and what is only on the class is slower to reach.
        actor.sender, actor.__handlers = None, cls._handlers
        return actor

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._handlers = {
            message_type: (name, issubclass(message_type, Versioned))
            for base in reversed(cls.__mro__)
            for message_type, name in _declared_handlers(base).items()
        }
        handlers = {name for name, _ in cls._handlers.values()}
        cls._hooks = frozenset(
            name
            for name in ("on_start", "on_stop")
            if getattr(cls, name) is not getattr(Actor, name) and name not in handlers
        )
        for name in (*handlers, *cls._hooks, "on_receive"):
            require_plain(getattr(cls, name))

    @property
    def now(self) -> float:
        """The dispatcher's time. It stands still for the length of a turn."""
        address = self.address
        now = address.turn_time
        if now is None or not address.in_turn:
            now = self.dispatcher.now()
            if address.in_turn:
                address.turn_time = now
        return now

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

    def on_receive(self, message: Any) -> Any:
        try:
            name, versioned = self.__handlers[type(message)]
        except KeyError:
            kind = type(message).__name__
            raise TypeError(f"{self.address.name} has no handler for {kind}") from None
        if versioned and (stale := message.authority.stale_against(self.versions(message))):
            self.reject(message, stale)
            return None
        return getattr(self, name)(message)

    @handles(Rejected)
    def on_rejected(self, rejection: Rejected) -> None:
        """Override where a message of this actor's needs an outcome."""

    @handles(ProxyCall, ProxyGetAttr, ProxySetAttr)
    def _on_proxy(self, request: object) -> object:
        return serve_proxy(self, request)


def _declared_handlers(cls: type) -> dict[type, str]:
    """The handlers in the body of one class. A subclass may replace them."""
    declared: dict[type, str] = {}
    for name, member in vars(cls).items():
        for message_type in getattr(member, "handles", ()):
            if (first := declared.setdefault(message_type, name)) != name:
                raise TypeError(
                    f"{cls.__name__}.{first} and {name} both handle {message_type.__name__}, "
                    "so one would never run"
                )
    return declared

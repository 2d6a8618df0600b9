"""The six inbound routes. A server message reaches the Directory only over an attached route."""

import functools
from collections.abc import Iterable, Mapping

import attrs

from portalspace.actors.directory import intake
from portalspace.actors.features import catalog
from portalspace.actors.session.live import SESSION_MESSAGES
from portalspace.classes import frozen
from portalspace.net.messages import SERVER_MESSAGES, ServerMessage

ROUTE_NAMES = ("objects", "combat", "entities", "inventory", "character", "social")
"""In the order in which they are attached."""

Subscriptions = dict[type[ServerMessage], "InboundRoute"]


class RouteConflict(Exception):
    """Two routes asked for the same type of message, which would then be handled twice."""


@frozen(eq=False)
class InboundRoute:
    """While it is attached, it is the one subscriber to each of its types of message."""

    name: str
    kinds: tuple[type[ServerMessage], ...] = attrs.field(repr=False)

    def attach(self, subscriptions: Subscriptions) -> None:
        """If it raises, the subscriptions that it has made so far are left for `detach`."""
        for kind in self.kinds:
            if (holder := subscriptions.setdefault(kind, self)) is not self:
                raise RouteConflict(f"{holder.name} and {self.name} both carry {kind.__name__}")

    def detach(self, subscriptions: Subscriptions) -> None:
        """Harmless to repeat, and after an `attach` that failed."""
        for kind in reversed(self.kinds):
            if subscriptions.get(kind) is self:
                del subscriptions[kind]


@functools.cache
def declared_routes() -> tuple[InboundRoute, ...]:
    """Made from what the Directory and the features say that they read.

    A message that both read takes the Directory's route. One that nobody has declared takes the
    character's, so that an action can still wait for it.
    """
    everything = set(SERVER_MESSAGES.classes.values())
    names = dict.fromkeys(everything - SESSION_MESSAGES, "character")
    declarations: Mapping[str, frozenset[type[ServerMessage]]]
    for declarations in catalog.inbound(), intake.INBOUND:
        for name, kinds in declarations.items():
            if name not in ROUTE_NAMES:
                raise LookupError(f"there is no inbound route {name!r}")
            names |= dict.fromkeys(kinds, name)
    ordered = sorted(names, key=lambda kind: kind.__name__)
    return tuple(
        InboundRoute(name, tuple(kind for kind in ordered if names[kind] == name))
        for name in ROUTE_NAMES
    )


class Router:
    """It accepts nothing until every route is attached, or once the first is being detached."""

    def __init__(self, routes: Iterable[InboundRoute]) -> None:
        self.routes = tuple(routes)
        self.attached: list[InboundRoute] = []
        """Those that may hold subscriptions, which includes one whose `attach` failed."""
        self.subscriptions: Subscriptions = {}
        self.accepting = False

    def attach_all(self) -> None:
        """A failure is rolled back. Whatever the rollback cannot detach is left for teardown."""
        try:
            for route in self.routes:
                self.attached.append(route)
                route.attach(self.subscriptions)
        except Exception as failure:
            try:
                self.detach_all()
            except Exception as rollback:
                failure.add_note(f"and the rollback failed: {rollback!r}")
            raise
        self.accepting = True

    def detach_all(self) -> None:
        """Last attached first. After a failure, a second call goes on from the same route."""
        self.accepting = False
        while self.attached:
            self.attached[-1].detach(self.subscriptions)
            self.attached.pop()

    def carries(self, message: ServerMessage) -> bool:
        return self.accepting and type(message) in self.subscriptions

"""Keeps the character's state, by passing each of the server's messages to its readers."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.net.messages import ClientMessage, ServerMessage
from portalspace.world.rules.tables import Tables

Reader = Callable[["Tracker", Any], None]
R = TypeVar("R", bound=Reader)
M = TypeVar("M")

READERS: dict[type, list[Reader]] = {}
_ROUTES: dict[type[ServerMessage], dict[str, str]] = {}
"""For each message, the route that each module of its readers names."""


def on_route(route: str) -> Callable[..., Callable[[R], R]]:
    """Gives a feature its `reads` decorator, for messages that arrive on that inbound route.

    `@reads(A, B)` has every tracker call the function for each A and each B. These may be the
    server's messages, the client's own, or the Directory's events about entities.
    """

    def reads(*kinds: type) -> Callable[[R], R]:
        def register(reader: R) -> R:
            for kind in kinds:
                READERS.setdefault(kind, []).append(reader)
                if issubclass(kind, ServerMessage):
                    _ROUTES.setdefault(kind, {})[reader.__module__] = route
            return reader

        return register

    return reads


def routes() -> Mapping[type[ServerMessage], str]:
    """The route of each message that has a reader. The area that sorts first decides it."""
    return {kind: named[min(named)] for kind, named in _ROUTES.items()}


class Tracker:
    """One generation's state. `world` is already as it will be after the turn being read."""

    def __init__(self, tables: Tables | None = None, has_geometry: bool = False) -> None:
        self.tables, self.has_geometry = tables, has_geometry
        self.state = Snapshot().character.with_tables(tables)
        self.world = WorldView()
        self.now = 0.0
        self.wanted: list[ClientMessage] = []
        """What readers want sent to the server at the end of the turn."""
        self._events: list[Event] = []
        self._memories: dict[type, Any] = {}

    def successor(self) -> "Tracker":
        """The next generation's. It keeps only the fields whose metadata says that they last."""
        tracker = Tracker(self.tables, self.has_geometry)
        lasting = (each.name for each in attrs.fields(type(self.state)) if "lasts" in each.metadata)
        tracker.update(**{name: getattr(self.state, name) for name in lasting})
        return tracker

    def read(self, change: object) -> list[Event]:
        """Takes in a message of either direction or an entity event; gives the events it causes."""
        for reader in READERS.get(type(change), ()):
            reader(self, change)
        events, self._events = self._events, []
        return events

    def update(self, **changes: Any) -> None:
        self.state = attrs.evolve(self.state, **changes)

    def tell(self, event: Event) -> None:
        self._events.append(event)

    def memory(self, kind: type[M]) -> M:
        """A feature's own mutable notes, which hosts never see. They are made on first use."""
        if kind not in self._memories:
            self._memories[kind] = kind()
        memory: M = self._memories[kind]
        return memory

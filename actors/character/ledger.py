"""Keeps the character's state, and turns the server's messages into events."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from portalspace.actors.character.state.character import CharacterState
from portalspace.actors.character.state.sheet import Sheet
from portalspace.actors.character.state.tables import Tables
from portalspace.actors.events.base import Event
from portalspace.actors.snapshot import WorldView

Reader = TypeVar("Reader", bound=Callable[["Ledger", Any], None])

_READERS: dict[type, list[Callable[["Ledger", Any], None]]] = {}


def reads(*kinds: type) -> Callable[[Reader], Reader]:
    """Has every ledger call a function for each message or event of exactly these types."""

    def register(reader: Reader) -> Reader:
        for kind in kinds:
            _READERS.setdefault(kind, []).append(reader)
        return reader

    return register


class Ledger:
    """One generation's state. `world` is already as it will be after the turn being read."""

    def __init__(self, tables: Tables | None = None) -> None:
        self.tables = tables
        self.state = CharacterState(Sheet(tables))
        self.world = WorldView()
        self.now = 0.0
        self.holders: dict[int, int] = {}
        """For each possession, the GUID of the pack or the player that has it."""
        self.unseen: set[int] = set()
        """The possessions that are listed, but have yet to be spawned."""
        self.last_packed: int | None = None
        self.gift_lines: Mapping[int, str] = {}
        """By GUID, the line that announced a gift which has not yet been spawned."""
        self._events: list[Event] = []

    def read(self, change: object) -> list[Event]:
        """Takes in a message of either direction or an entity event; gives the events it causes."""
        for reader in _READERS.get(type(change), ()):
            reader(self, change)
        events, self._events = self._events, []
        return events

    def update(self, **changes: Any) -> None:
        self.state = attrs.evolve(self.state, **changes)

    def tell(self, event: Event) -> None:
        self._events.append(event)

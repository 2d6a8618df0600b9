"""Who knows of what. The work is done when something moves, and only for its neighbourhood."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.player import Player
from portalspace.sandbox.model.things import Thing
from portalspace.sandbox.schedule import NO_TIMER, Schedule
from portalspace.world.cells import landblocks_apart
from portalspace.world.position import Position
from portalspace.world.visibility import FORGET_AFTER_SECONDS

FIRST_SIGHT_RANGE = 112.5

_NEIGHBOURS = [(east << 8) + north for east in (-1, 0, 1) for north in (-1, 0, 1)]

T = TypeVar("T", bound=Thing)


class _Grid(Generic[T]):
    def __init__(self) -> None:
        self._landblocks: dict[int, dict[int, T]] = {}

    def add(self, thing: T) -> None:
        self._landblocks.setdefault(thing.position.landblock, {})[thing.guid] = thing

    def remove(self, thing: T) -> None:
        landblock = thing.position.landblock
        del self._landblocks[landblock][thing.guid]
        if not self._landblocks[landblock]:
            del self._landblocks[landblock]

    def around(self, position: Position) -> Iterator[T]:
        landblock = position.landblock
        for step in _NEIGHBOURS:
            if things := self._landblocks.get(landblock + step):
                yield from things.values()


class Sight:
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._things = _Grid[Thing]()
        self._players = _Grid[Player]()

    def add(self, thing: Thing) -> None:
        self._index(thing)
        self.meet(thing)

    def move(self, thing: Thing, position: Position) -> None:
        if position.landblock == thing.position.landblock:
            thing.position = position
        else:
            self._unindex(thing)
            thing.position = position
            self._index(thing)
            for watcher in thing.watchers.values():
                self._review(watcher, thing)
            if isinstance(thing, Player):
                for known in thing.visit.known.values():
                    self._review(thing, known)
        self.meet(thing)

    def remove(self, thing: Thing) -> None:
        self._unindex(thing)
        for watcher in list(thing.watchers.values()):
            _forget(watcher, thing)
        if isinstance(thing, Player):
            for known in list(thing.visit.known.values()):
                _forget(thing, known)

    def meet(self, thing: Thing) -> None:
        """Introduce it to the players in range and, if it is a player, their surroundings to it."""
        for player in self._players.around(thing.position):
            if player.guid not in thing.watchers:
                _introduce(player, thing)
        if isinstance(thing, Player):
            known = thing.visit.known
            for other in self._things.around(thing.position):
                if other.guid not in known:
                    _introduce(thing, other)

    def _review(self, player: Player, thing: Thing) -> None:
        fading = player.visit.fading
        if landblocks_apart(player.position.cell, thing.position.cell) <= 1:
            fading.pop(thing.guid, NO_TIMER).cancel()
        elif thing.guid not in fading:
            fading[thing.guid] = self._schedule.after(FORGET_AFTER_SECONDS, _forget, player, thing)

    def _index(self, thing: Thing) -> None:
        self._things.add(thing)
        if isinstance(thing, Player):
            self._players.add(thing)

    def _unindex(self, thing: Thing) -> None:
        self._things.remove(thing)
        if isinstance(thing, Player):
            self._players.remove(thing)


def show(player: Player, thing: Thing) -> None:
    player.send(descriptions.create(thing))
    if held := thing.in_hand:
        player.send(descriptions.create(held))


def _introduce(player: Player, thing: Thing) -> None:
    if thing is player or player.visit.dazzled:
        return
    if player.position.horizontal_distance_to(thing.position) <= FIRST_SIGHT_RANGE:
        player.visit.known[thing.guid] = thing
        thing.watchers[player.guid] = player
        show(player, thing)
        thing.noticed()


def _forget(player: Player, thing: Thing) -> None:
    """The client is not told."""
    player.visit.fading.pop(thing.guid, NO_TIMER).cancel()
    del player.visit.known[thing.guid], thing.watchers[player.guid]

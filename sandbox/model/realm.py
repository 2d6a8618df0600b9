"""The world as a whole: every character, and every thing that is on the land."""

import itertools
from random import Random

from portalspace.net import messages as m
from portalspace.sandbox.model import catalogue, descriptions
from portalspace.sandbox.model.player import Player
from portalspace.sandbox.model.sight import Sight
from portalspace.sandbox.model.templates import Template
from portalspace.sandbox.model.things import Creature, Thing
from portalspace.sandbox.schedule import Schedule, Tasks
from portalspace.sandbox.settings import Settings
from portalspace.world.position import Position

_FIRST_THING_GUID = 0x8000_0001


class Realm:
    """`characters` and `online` are keyed by lower-case name. Only its holder lists an item."""

    def __init__(self, settings: Settings, schedule: Schedule) -> None:
        self.settings = settings
        self.schedule = schedule
        self.tasks = Tasks(schedule)
        self.random = Random(f"realm {settings.seed}")
        self.sight = Sight(schedule)
        self.things: dict[int, Thing] = {}
        self.characters: dict[str, Player] = {}
        self.online: dict[str, Player] = {}
        self._guids = itertools.count(_FIRST_THING_GUID)

    @property
    def now(self) -> float:
        return self.schedule.now

    def make(self, template: Template, amount: int = 1) -> Thing:
        thing = (Creature if template.health else Thing)(self, next(self._guids), template)
        thing.amount = amount
        return thing

    def make_stacks(self, template: Template, amount: int) -> list[Thing]:
        size = template.max_stack
        return [self.make(template, min(left, size)) for left in range(amount, 0, -size)]

    def fill(self, holder: Thing, items: tuple[tuple[Template, int], ...]) -> None:
        holder.contents = []
        for template, amount in reversed(items):
            holder.put(self.make(template, amount))

    def make_character(self, form: m.CharacterCreate, home: Position) -> Player:
        player = Player(self, len(self.characters), form)
        player.position = player.home = home
        self.fill(player, (*catalogue.STARTING_PACK, (catalogue.PACK, 1)))
        player.put(self.make(catalogue.SWORD), slot=catalogue.SWORD.slots)
        self.characters[player.name.lower()] = player
        return player

    def place(self, thing: Thing, position: Position) -> None:
        thing.position, thing.placed = position, True
        self.things[thing.guid] = thing
        self.sight.add(thing)

    def remove(self, thing: Thing, *, picked_up: bool = False) -> None:
        """Take it off the land, and end what it was doing."""
        farewell: list[m.ServerMessage] = [
            descriptions.pickup(thing) if picked_up else descriptions.delete(thing)
        ]
        if held := thing.in_hand:
            farewell.append(descriptions.delete(held))
        for watcher in thing.watchers.values():
            watcher.send(*farewell)
        if thing.viewer:
            thing.viewer.visit.container = None
            thing.viewer = None
        self.sight.remove(thing)
        del self.things[thing.guid]
        thing.placed = False
        thing.tasks.cancel()
        when_gone, thing.when_gone = thing.when_gone, None
        if when_gone:
            when_gone()

    def clear(self) -> None:
        for thing in list(self.things.values()):
            self.remove(thing)
        self.tasks.cancel()

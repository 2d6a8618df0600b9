"""Finding things by name, kind and distance."""

import math
import re
from collections.abc import Callable

from portalspace.actors.character.arguments import Thing, choose, to_target
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.api.surveying import is_in_sight, nearest_on_foot
from portalspace.api.verbs.base import plain_test
from portalspace.api.verbs.reading import Reading
from portalspace.world.cells import landblocks_apart
from portalspace.world.position import Position

Name = str | re.Pattern[str]
"""A whole name in any letter case, or a pattern to search for in it."""

Where = Callable[[Entity], object]


class Finding(Reading):
    def find(
        self,
        name: Name | None = None,
        *,
        kind: Kind | str | None = None,
        within: float | None = None,
        where: Where | None = None,
    ) -> list[Entity]:
        """What stands or lies in view, nearest first, except the character and the dying."""
        snapshot = self.snapshot
        world, fallen = snapshot.world, snapshot.character.fallen
        wanted = None if kind is None else choose("kind", kind, Kind.__members__)
        here = world.player.position if world.player else None
        is_named, found = _matcher(name), []
        for entity in world.having(lambda each: wanted in (None, each.kind) and is_named(each)):
            if entity.guid == world.player_guid or entity.guid in fallen or entity.position is None:
                continue
            if here and landblocks_apart(here.cell, entity.position.cell) > 1:
                continue  # Left behind at a portal, and not yet forgotten.
            distance = world.distance_to(entity.position)
            if within is None or distance <= within:
                found.append((distance, entity.guid, entity))
        return list(filter(plain_test(where or bool), (entity for *_, entity in sorted(found))))

    def nearest(
        self,
        name: Name | None = None,
        *,
        kind: Kind | str | None = None,
        within: float | None = None,
        where: Where | None = None,
        reachable: bool = False,
    ) -> Entity | None:
        """The first that `find` gives, or None.

        With `reachable`, it is the one with the shortest walk, and `within` limits that walk. The
        walks are planned in the caller's thread; `route_to` plans without holding it up.
        """
        found = self.find(name, kind=kind, within=within, where=where)
        if not reachable:
            return next(iter(found), None)
        limit = math.inf if within is None else within
        return nearest_on_foot(self.geometry, self.snapshot, found, limit)

    def can_see(self, thing: Thing) -> bool:
        """Whether no wall, hill, scenery or shut door is in the line of a shot or a spell."""
        world = self.snapshot.world
        entity = world.entities.get(to_target(thing).guid)
        return entity is not None and is_in_sight(self.geometry, world, entity)

    def carried(self, name: Name | None = None, *, where: Where | None = None) -> list[Entity]:
        """The character's own items, packed ones first and then those worn or held."""
        named = filter(_matcher(name), self.inventory + self.equipment)
        return list(filter(plain_test(where or bool), named))

    def distance_to(self, goal: Thing | Position | str) -> float:
        """Metres from centre to centre, to a held item's holder; infinite if it is nowhere."""
        world = self.snapshot.world
        if isinstance(goal, Position | str):
            there: Position | None = self._position(goal)
        else:
            entity = world.entities.get(goal.guid if isinstance(goal, Entity) else goal)
            there = root_of(world, entity).position if entity else None
        return world.distance_to(there) if self.player.position else math.inf


def _matcher(name: Name | None) -> Where:
    if name is None:
        return lambda entity: True
    if isinstance(name, re.Pattern):
        return lambda entity: name.search(entity.name)
    if not isinstance(name, str):
        raise TypeError(f"a name is text or a compiled pattern, not {name!r}")
    wanted = name.strip().casefold()
    return lambda entity: entity.name.casefold() == wanted

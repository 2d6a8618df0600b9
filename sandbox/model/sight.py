"""Who knows of what. The work is done when something moves, and only for its neighbourhood."""

from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.schedule import NO_TIMER
from portalspace.world.collision.sight import FORGET_AFTER_SECONDS, can_see
from portalspace.world.position import Position

FIRST_SIGHT_RANGE = 112.5


def add(thing: Thing) -> None:
    _index(thing)
    meet(thing)


def move(thing: Thing, position: Position) -> None:
    old = thing.position
    # Outdoors, all the cells of a landblock see the same.
    stays_outdoors = old.landblock == position.landblock and not (old.indoors or position.indoors)
    if stays_outdoors or old.cell == position.cell:
        thing.position = position
    else:
        _unindex(thing)
        thing.position = position
        _index(thing)
        for watcher in thing.watchers.values():
            _review(watcher, thing)
        if isinstance(thing, Player):
            for known in thing.visit.known.values():
                _review(thing, known)
    meet(thing)


def remove(thing: Thing) -> None:
    _unindex(thing)
    for watcher in list(thing.watchers.values()):
        _forget(watcher, thing)
    if isinstance(thing, Player):
        for known in list(thing.visit.known.values()):
            _forget(thing, known)


def meet(thing: Thing) -> None:
    """Introduce it to the players in range and, if it is a player, their surroundings to it."""
    for player in thing.realm.players_by_place.around(thing.position):
        if player.guid not in thing.watchers:
            _introduce(player, thing)
    if isinstance(thing, Player):
        known = thing.visit.known
        for other in thing.realm.things_by_place.around(thing.position):
            if other.guid not in known:
                _introduce(thing, other)


def _review(player: Player, thing: Thing) -> None:
    fading = player.visit.fading
    if _is_visible(player, thing):
        fading.pop(thing.guid, NO_TIMER).cancel()
    elif thing.guid not in fading:
        schedule = player.realm.schedule
        fading[thing.guid] = schedule.after(FORGET_AFTER_SECONDS, _forget, player, thing)


def _is_visible(player: Player, thing: Thing) -> bool:
    return can_see(player.realm.geometry, player.position.cell, thing.position.cell)


def _index(thing: Thing) -> None:
    thing.realm.things_by_place.add(thing, thing.position)
    if isinstance(thing, Player):
        thing.realm.players_by_place.add(thing, thing.position)


def _unindex(thing: Thing) -> None:
    thing.realm.things_by_place.remove(thing, thing.position)
    if isinstance(thing, Player):
        thing.realm.players_by_place.remove(thing, thing.position)


def show(player: Player, thing: Thing) -> None:
    player.send(descriptions.create(thing))
    if held := thing.in_hand:
        player.send(descriptions.create(held))


def _introduce(player: Player, thing: Thing) -> None:
    if thing is player or player.visit.dazzled:
        return
    in_range = player.position.horizontal_distance_to(thing.position) <= FIRST_SIGHT_RANGE
    if in_range and _is_visible(player, thing):
        player.visit.known[thing.guid] = thing
        thing.watchers[player.guid] = player
        show(player, thing)
        thing.noticed()


def _forget(player: Player, thing: Thing) -> None:
    """The client is not told."""
    player.visit.fading.pop(thing.guid, NO_TIMER).cancel()
    del player.visit.known[thing.guid], thing.watchers[player.guid]

"""Putting things on the land, and taking them off it."""

from portalspace.net import messages as m
from portalspace.sandbox.model import descriptions, sight
from portalspace.sandbox.model.things import Realm, Thing
from portalspace.world.position import Position


def place(thing: Thing, position: Position) -> None:
    thing.position, thing.placed = position, True
    thing.realm.things[thing.guid] = thing
    sight.add(thing)


def remove(thing: Thing, *, picked_up: bool = False) -> None:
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
    sight.remove(thing)
    del thing.realm.things[thing.guid]
    thing.placed = False
    thing.tasks.cancel()
    when_gone, thing.when_gone = thing.when_gone, None
    if when_gone:
        when_gone()


def clear(realm: Realm) -> None:
    for thing in list(realm.things.values()):
        remove(thing)
    realm.tasks.cancel()

"""Compares what a client shows with what the sandbox holds to be true."""

import math

from portalspace.actors.snapshot import Snapshot
from portalspace.runtime.search import Violation
from portalspace.sandbox import Sandbox
from portalspace.testing.invariants.model import Model

RECOVERS = "once the faults stop, every client is in the world"
AGREES = "once all is quiet, a client's world is the server's"
DELIVERED = "all that the server sent reaches the Directory"

_CLOSE_ENOUGH = 1.0


def check_model(server: Sandbox, name: str, model: Model) -> None:
    """What the server believes a client to know must have reached that client's Directory."""
    for guid in sorted(server.known_to(name)):
        if guid not in model.things or model.things[guid].position is None:
            raise Violation(DELIVERED, f"{name}'s Directory was never given 0x{guid:08X}")


def difference(server: Sandbox, name: str, snapshot: Snapshot) -> str | None:
    """The first disagreement. It is meant for a world in which nothing moves."""
    world = snapshot.world
    if world.player is None or name not in server.players:
        return f"{name}'s session is {snapshot.session.phase}"
    if world.in_portal_space or server.in_portal_space(name):
        return f"{name} is in portal space"
    placed = {guid: each for guid, each in world.entities.items() if each.position}
    if strays := placed.keys() ^ (server.known_to(name) | {world.player.guid}):
        stray = placed.get(min(strays))
        return f"{name} still has {stray!r}" if stray else f"{name} lacks 0x{min(strays):08X}"
    for guid, entity in placed.items():
        is_other_player = entity.kind == "player" and guid != world.player.guid
        if is_other_player and entity.velocity.length:
            return f"{name} sees {entity!r} run on"
        # The server shows onlookers that a player sets off towards something, but not the stop.
        position = entity.reported_position if is_other_player else entity.position
        off = position.distance_to(server.position_of(guid)) if position else math.inf
        if off > _CLOSE_ENOUGH * (2 if is_other_player else 1):
            return f"{name} has {entity!r} {off:.1f} m from where it is"
    owned = {item.guid: item for item in server.inventory_of(name)}
    holders = {world.player.guid, *owned}
    ours = {
        (guid, each.name, each.stack_size, holder)
        for guid, each in world.entities.items()
        if (holder := each.container_guid or each.wielder_guid) in holders
    }
    if differing := ours ^ {item[:4] for item in owned.values()}:
        return f"{name}'s inventory differs in {sorted(differing)}"
    if (health := snapshot.character.health.current) != server.health_of(name):
        return f"{name} has {health} health, and not {server.health_of(name)}"
    return None

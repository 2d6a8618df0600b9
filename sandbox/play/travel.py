"""Teleports, portal space and forced positions."""

from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.player import Player
from portalspace.sandbox.model.things import SOLID
from portalspace.sandbox.play import approach, containers, departure, motions
from portalspace.sandbox.schedule import Steps
from portalspace.world.position import Position

IN_TRANSIT = (
    SOLID & ~PhysicsState.REPORT_COLLISIONS | PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS
)

_DAZZLE_TIME = 1.0
_LIFT = 0.005


def teleport(player: Player, to: Position, *, new_stamp: bool = True, arrive: bool = True) -> None:
    """Without `arrive` the client is left in portal space, never told where it is going."""
    visit, stamps = player.visit, player.stamps
    approach.interrupt(player)
    containers.close(player)
    old_stamp = stamps["teleport"]
    player.send(m.PlayerTeleport(old_stamp + 1 & 0xFFFF if new_stamp else old_stamp))
    visit.dazzled = True
    enter_portal_space(player)
    if arrive:
        stamps.advance("teleport")
        player.motion = motions.standing(player)
        _put(player, to.at_height(to.origin.z + _LIFT))
        player.broadcast(descriptions.position(player))
    player.broadcast(descriptions.state(player))
    if arrive:
        player.broadcast(descriptions.position(player))


def enter_portal_space(player: Player) -> None:
    player.state, player.visit.in_portal_space = IN_TRANSIT, True
    player.visit.transit.cancel()
    player.visit.transit = player.tasks.start(_transit(player))


def force(player: Player, to: Position) -> None:
    player.stamps.advance("force")
    _put(player, to)
    player.broadcast(descriptions.position(player))


def _put(player: Player, position: Position) -> None:
    player.visit.airborne, player.visit.last_ground = False, position
    player.realm.sight.move(player, position)


def _transit(player: Player) -> Steps:
    if player.visit.dazzled:
        yield _DAZZLE_TIME
        player.visit.dazzled = False
        player.realm.sight.meet(player)
    yield player.realm.settings.portal_space_timeout
    if player.visit.in_portal_space:
        departure.log_off(player)

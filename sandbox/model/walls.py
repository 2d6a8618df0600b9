"""What walls and shut doors stand in the way of, and the reports that ignore them."""

from collections.abc import Iterator

from portalspace.net.names import PhysicsState
from portalspace.sandbox.model.ground import BODY
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Realm, Thing, Trespass
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.sight import is_clear
from portalspace.world.collision.sites import cell_holding, has_walls
from portalspace.world.position import Position
from portalspace.world.vectors import UP, Vec3

_FOOT, _HEAD = (sphere.centre.z for sphere in BODY.spheres)
# A client on a slow link may walk through a door before it hears that the door has shut.
_NEWS_OF_A_DOOR = 5.0
# How far from the straight line between two reports the body may have gone, by their distance.
_DETOURS = (0.15, -0.15, 0.5, -0.5)


def shut_doors(realm: Realm, near: Position, for_at_least: float = 0.0) -> Iterator[Obstacle]:
    for door in realm.things_by_place.around(near):
        is_shut = door.role is Role.DOOR and not door.state & PhysicsState.ETHEREAL
        if is_shut and realm.now - door.shut_at >= for_at_least:
            yield Obstacle(door.guid, door.setup.shape(), door.position)


def in_line_of_sight(one: Thing, other: Thing) -> bool:
    realm, here = one.realm, one.position
    if not has_walls(realm.geometry, here.cell):
        return True
    ends = _raised(here, _HEAD), _raised(other.position, _HEAD)
    return is_clear(realm.geometry, *ends, shut_doors(realm, here))


def note_trespass(player: Player, report: Position) -> None:
    """Like ACE, the sandbox believes the report all the same."""
    geometry = player.realm.geometry
    if report == player.position or not has_walls(geometry, report.cell):
        return
    if cell_holding(geometry, _raised(report, _FOOT)) != report.cell:
        player.trespasses.append(Trespass("wrong cell", player.position, report))
    elif not _has_way(player.realm, _raised(player.position, _HEAD), _raised(report, _HEAD)):
        player.trespasses.append(Trespass("through a wall", player.position, report))


def _has_way(realm: Realm, start: Position, end: Position) -> bool:
    """Reports are up to a second apart, so the body may have rounded a corner between them."""
    geometry, offset = realm.geometry, start.offset_to(end)
    doors = list(shut_doors(realm, start, _NEWS_OF_A_DOOR))
    if is_clear(geometry, start, end, doors):
        return True
    for detour in _DETOURS:
        for aside in (offset.cross(UP), Vec3(z=offset.length)):
            turn = start.moved(offset.scaled(0.5).plus(aside.scaled(detour)))
            if is_clear(geometry, start, turn, doors) and is_clear(geometry, end, turn, doors):
                return True
    return False


def _raised(position: Position, metres: float) -> Position:
    return position.at_height(position.origin.z + metres)

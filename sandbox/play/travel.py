"""Teleports, recalls, portal space and forced positions."""

from portalspace.net import messages as m
from portalspace.net.names import ChatType, ErrorCode, PhysicsState, Vital
from portalspace.sandbox.model import descriptions, sight
from portalspace.sandbox.model.catalogue import PLACES
from portalspace.sandbox.model.things import SOLID, Player
from portalspace.sandbox.play import approach, chat, containers, departure, motions, stances, vitals
from portalspace.sandbox.play.handlers import Refused, handles, require_idle
from portalspace.sandbox.schedule import Routine
from portalspace.world.position import Position

IN_TRANSIT = (
    SOLID & ~PhysicsState.REPORT_COLLISIONS | PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS
)

_DAZZLE_TIME = 1.0
_LIFT = 0.005
_RECALL_TIME = 5.0
_RECALL_DRIFT = 8.0


def teleport(player: Player, to: Position, *, new_stamp: bool = True, arrive: bool = True) -> None:
    """Without `arrive` the client is left in portal space, never told where it is going."""
    visit, stamps = player.visit, player.stamps
    approach.interrupt(player)
    containers.close(player)
    if player.in_training and to.landblock != player.position.landblock:
        player.in_training, player.home = False, to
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
    player.visit.loaded_at = player.realm.now + player.realm.settings.landblock_load_time
    player.visit.arrival.cancel()
    player.visit.transit.cancel()
    player.visit.transit = player.tasks.start(_transit(player))


def force(player: Player, to: Position) -> None:
    player.stamps.advance("force")
    _put(player, to)
    player.broadcast(descriptions.position(player))


def _put(player: Player, position: Position) -> None:
    player.visit.airborne, player.visit.last_ground = False, position
    sight.move(player, position)


def _transit(player: Player) -> Routine:
    if player.visit.dazzled:
        yield _DAZZLE_TIME
        player.visit.dazzled = False
        sight.meet(player)
    yield player.realm.settings.portal_space_timeout
    if player.visit.in_portal_space:
        departure.log_off(player)


def _require_free_to_recall(player: Player) -> None:
    if player.in_training:
        raise Refused(ErrorCode.EXIT_TRAINING_ACADEMY_TO_USE_COMMAND)
    require_idle(player)


@handles(m.TeleToLifestone)
def _recall_to_lifestone(player: Player, request: m.TeleToLifestone) -> Routine:
    _require_free_to_recall(player)
    vitals.change(player, Vital.MANA, -(player.mana // 2))
    return _recall(player, player.home)


@handles(m.TeleToMarketPlace)
def _recall_to_market(player: Player, request: m.TeleToMarketPlace) -> Routine:
    _require_free_to_recall(player)
    return _recall(player, PLACES["town"])


def _recall(player: Player, to: Position) -> Routine:
    stances.make_peace(player)
    notice = m.SystemChat(f"{player.name} begins to recall.", ChatType.RECALL)
    player.broadcast(notice, chat.EARSHOT)
    motions.gesture(player, motions.Gesture.RECALL)
    start = player.position
    yield player.occupy(_RECALL_TIME)
    if player.position.distance_to(start) > _RECALL_DRIFT:
        raise Refused(ErrorCode.YOU_HAVE_MOVED_TOO_FAR)
    teleport(player, to)


# The sandbox has none of these places.
_NOWHERE_TO_GO: dict[type[m.GameAction], ErrorCode] = {
    m.RecallAllegianceHometown: ErrorCode.YOUR_ALLEGIANCE_DOES_NOT_HAVE_HOMETOWN,
    m.TeleToMansion: ErrorCode.YOUR_MONARCH_DOES_NOT_OWN_A_MANSION_OR_VILLA,
    m.TeleToHouse: ErrorCode.YOU_MUST_OWN_HOUSE_TO_USE_COMMAND,
    m.TeleToPkArena: ErrorCode.ONLY_PKS_MAY_USE_COMMAND,
    m.TeleToPklArena: ErrorCode.ONLY_PK_LITE_MAY_USE_COMMAND,
}


def _refuse_recall(player: Player, request: m.GameAction) -> None:
    _require_free_to_recall(player)
    if isinstance(request, m.RecallAllegianceHometown | m.TeleToMansion) and not player.allies:
        raise Refused(ErrorCode.YOU_ARE_NOT_IN_ALLEGIANCE)
    raise Refused(_NOWHERE_TO_GO[type(request)])


for _kind in _NOWHERE_TO_GO:
    handles(_kind)(_refuse_recall)

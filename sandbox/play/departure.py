"""Leaving the world."""

from portalspace.sandbox.model import land
from portalspace.sandbox.model.things import Player, Visit
from portalspace.sandbox.play import (
    allegiance,
    containers,
    fellowship,
    friends,
    motions,
    questions,
    trade,
)
from portalspace.sandbox.schedule import Routine

_PLAYER_FIGHT_COUNTS_FOR = 120.0
_PLAYER_FIGHT_DELAY = 20.0


def log_off(player: Player) -> None:
    if not player.visit.leaving:
        player.visit.leaving = True
        player.tasks.start(_log_off(player))


def _log_off(player: Player) -> Routine:
    if player.realm.now - player.visit.fought_player_at < _PLAYER_FIGHT_COUNTS_FOR:
        player.inform("Beginning delayed player killer logoff...")
        yield _PLAYER_FIGHT_DELAY
    motions.gesture(player, motions.Gesture.LOG_OUT)
    yield player.realm.settings.log_off_time
    leave(player)


def leave(player: Player) -> None:
    realm = player.realm
    questions.withdraw_all(player)
    containers.close(player)
    trade.close(player)
    fellowship.resign(player)
    del realm.online[player.name.lower()]
    land.remove(player)
    friends.announce(player)
    allegiance.announce(player)
    player.left_at, player.visit = realm.now, Visit()

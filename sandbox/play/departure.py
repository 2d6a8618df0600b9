"""Leaving the world."""

from portalspace.sandbox.model import land
from portalspace.sandbox.model.things import Player, Visit
from portalspace.sandbox.play import containers, fellowship, friends, motions, questions, trade


def log_off(player: Player) -> None:
    if not player.visit.leaving:
        player.visit.leaving = True
        motions.gesture(player, motions.Gesture.LOG_OUT)
        player.tasks.after(player.realm.settings.log_off_time, leave, player)


def leave(player: Player) -> None:
    realm = player.realm
    questions.withdraw_all(player)
    containers.close(player)
    trade.close(player)
    fellowship.resign(player)
    del realm.online[player.name.lower()]
    land.remove(player)
    friends.announce(player)
    player.left_at, player.visit = realm.now, Visit()

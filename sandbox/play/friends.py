"""Friends, and word of their coming and going."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play.handlers import handles

_ADDED, _REMOVED, _STATUS_CHANGED = 1, 2, 4


def whole_list(player: Player) -> m.FriendsListUpdate:
    return m.FriendsListUpdate(tuple(map(_entry, player.friends.values())))


def announce(player: Player) -> None:
    entry = _entry(player)
    for admirer in player.friend_of.values():
        admirer.send(m.FriendsListUpdate((entry,), _STATUS_CHANGED))
        admirer.inform(f"{player.name} has {'entered' if entry.online else 'left'} the world.")


def _entry(friend: Player) -> m.Friend:
    online = friend.placed and not friend.has_option(CharacterOption.APPEAR_OFFLINE)
    return m.Friend(guid=friend.guid, online=online, name=friend.name)


@handles(m.AddFriend)
def _add(player: Player, request: m.AddFriend) -> None:
    everyone, name = player.realm.characters, request.name.lower()
    friend = everyone.get(name) or everyone.get(f"+{name}")
    if friend is player:
        player.inform("A friend has to be someone else.")
    elif friend is None:
        player.inform("Nobody has that name.")
    elif friend.guid in player.friends:
        player.inform(f"{friend.name} is a friend already.")
    else:
        player.friends[friend.guid], friend.friend_of[player.guid] = friend, player
        player.send(m.FriendsListUpdate((_entry(friend),), _ADDED))
        player.inform(f"{friend.name} is now a friend.")


@handles(m.RemoveFriend)
def _remove(player: Player, request: m.RemoveFriend) -> None:
    if friend := player.friends.pop(request.guid, None):
        del friend.friend_of[player.guid]
        player.send(m.FriendsListUpdate((_entry(friend),), _REMOVED))
        player.inform(f"{friend.name} is no longer a friend.")
    else:
        player.inform("You have no such friend.")

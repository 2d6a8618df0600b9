"""The player's list of friends."""

from portalspace.net.messages.base import ClientMessage, GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    U32,
    Ascii,
    Bool,
    Guid,
    Record,
    Str,
    record,
)


@record
class AddFriend(GameAction):
    subtype = 0x0018
    name: Ascii


@record
class RemoveFriend(GameAction):
    subtype = 0x0017
    guid: Guid


@record(kw_only=True)
class Friend(Record):
    guid: Guid
    online: Bool = False
    appears_offline: Bool = False
    name: Str
    friends: tuple[Guid, ...] = ()
    friend_of: tuple[Guid, ...] = ()


@record
class FriendsListUpdate(GameEvent):
    """`update_type` is 0 for the whole list, 1 for added, 2 for removed and 4 for a status."""

    subtype = 0x0021
    friends: tuple[Friend, ...] = ()
    update_type: U32 = 0


@record
class RemoveAllFriends(GameAction):
    subtype = 0x0025


@record
class FriendsOld(ClientMessage):
    """A retired command, which ACE answers with a line of chat."""

    opcode = 0xF7CD
    command: U32 = 0
    name: Ascii = ""

"""Follows the list of friends."""

from portalspace.actors.character.mappings import ByNumber
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.friends.events import FriendChanged
from portalspace.actors.features.friends.state import Person
from portalspace.net import messages as m

reads = on_route("social")

_WHOLE_LIST, _REMOVED = 0, 2


@reads(m.FriendsListUpdate)
def _friends_changed(tracker: Tracker, message: m.FriendsListUpdate) -> None:
    people = [Person(each.guid, each.name, each.online) for each in message.friends]
    if message.update_type == _WHOLE_LIST:
        tracker.update(friends=ByNumber((each.guid, each) for each in people))
        return
    removed, friends = message.update_type == _REMOVED, tracker.state.friends
    for person in people:
        guid = person.guid
        friends = friends.minus(guid) if removed else friends.plus(guid, person)
        tracker.tell(FriendChanged(person, removed))
    tracker.update(friends=friends)


@reads(m.RemoveAllFriends)
def _all_removed(tracker: Tracker, request: m.RemoveAllFriends) -> None:
    """The server does not answer it."""
    tracker.update(friends=ByNumber())

"""Adding and removing friends."""

import attrs

from portalspace.actors.character.arguments import check_type
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.state import is_meant, plain_name
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.reasons import last_reply
from portalspace.classes import frozen
from portalspace.net import messages as m

FRIENDS = Answers(messages=(m.FriendsListUpdate,))


def _friend_named(me: Context, name: str) -> Person | None:
    friends = me.state.friends.values()
    return next((each for each in friends if is_meant(name, each.guid, each.name)), None)


@frozen
class AddFriend(Procedure[Person]):
    claims = (FRIENDS,)
    name: str = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[Person]:
        if _friend_named(me, self.name) is None:
            yield from me.ask(m.AddFriend(plain_name(self.name)))
        friend = _friend_named(me, self.name)
        if friend is None:
            raise last_reply(me, f"The server did not add {self.name}.")
        return friend


@frozen
class RemoveFriend(Procedure[None]):
    claims = (FRIENDS,)
    name: str = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[None]:
        friend = _friend_named(me, self.name)
        if friend is None:
            raise ActionRefused(f"{self.name} is not on the list of friends.")
        yield from me.ask(m.RemoveFriend(friend.guid))
        if friend.guid in me.state.friends:
            raise last_reply(me, f"The server did not remove {friend.name}.")

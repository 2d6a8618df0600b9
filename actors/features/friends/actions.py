"""Adding and removing friends."""

import attrs

from portalspace.actors.character.procedure import Context, Lane, Procedure, Steps
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.friends.events import FriendChanged
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.reasons import last_line
from portalspace.net import messages as m


def _friend_named(me: Context, name: str) -> Person | None:
    wanted = name.strip().casefold()
    return next(
        (each for each in me.state.friends.values() if each.name.casefold() == wanted), None
    )


@attrs.frozen
class AddFriend(Procedure):
    lane = Lane.COMPANY
    name: str

    def steps(self, me: Context) -> Steps[Person]:
        if friend := _friend_named(me, self.name):
            return friend
        yield from me.ask(m.AddFriend(self.name.strip()))
        if not me.heard(FriendChanged):
            raise last_line(me, f"The server did not add {self.name}.")
        return _friend_named(me, self.name) or me.heard(FriendChanged)[-1].friend


@attrs.frozen
class RemoveFriend(Procedure):
    lane = Lane.COMPANY
    name: str

    def steps(self, me: Context) -> Steps[None]:
        friend = _friend_named(me, self.name)
        if friend is None:
            raise ActionRefused(f"{self.name} is not on the list of friends.")
        yield from me.ask(m.RemoveFriend(friend.guid))
        if friend.guid in me.state.friends:
            raise last_line(me, f"The server did not remove {friend.name}.")

"""The list of friends."""

from portalspace.actors.features.friends.actions import AddFriend, RemoveFriend
from portalspace.actors.features.friends.state import Person
from portalspace.api.verbs.base import Base


class FriendsVerbs(Base):
    async def add_friend(self, name: str, *, timeout: float | None = None) -> Person:
        """Puts a player on the list of friends."""
        return await self._do(AddFriend(name), timeout)

    async def remove_friend(self, name: str, *, timeout: float | None = None) -> None:
        """Takes a player off the list of friends."""
        await self._do(RemoveFriend(name), timeout)

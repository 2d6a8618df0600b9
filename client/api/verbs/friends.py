"""The list of friends."""

from typing import cast

from portalspace.actors.features.friends.actions import AddFriend, RemoveFriend
from portalspace.actors.features.friends.state import Person
from portalspace.api.verbs.base import Base, checked


class FriendsVerbs(Base):
    async def add_friend(self, name: str, *, timeout: float | None = None) -> Person:
        """Puts a player on the list of friends."""
        return cast(Person, await self._perform(AddFriend(checked("name", name, str)), timeout))

    async def remove_friend(self, name: str, *, timeout: float | None = None) -> None:
        """Takes a player off the list of friends."""
        await self._perform(RemoveFriend(checked("name", name, str)), timeout)

"""Speech, tells, channels, server commands, fellowships and friends."""

from typing import cast

from portalspace.actors.character.actions import chat, company
from portalspace.actors.character.readers.chat import ROOMS
from portalspace.actors.character.state.company import Fellowship, Person
from portalspace.api.verbs.base import Base, Thing, checked, choose
from portalspace.net.names import Channel, TurbineChatType

_CHANNELS = (*Channel, *(room for room in TurbineChatType if room.name.lower() in ROOMS))


class Talking(Base):
    """Lines go out in order, two a second at most. Each raises ActionRefused if it is not sent."""

    async def say(self, text: str, *, timeout: float | None = None) -> None:
        """Returns when those nearby have heard it."""
        await self._perform(chat.Say(checked("text", text, str)), timeout)

    async def emote(self, text: str, *, timeout: float | None = None) -> None:
        """Shows those nearby the character's name followed by `text`."""
        await self._perform(chat.Emote(checked("text", text, str)), timeout)

    async def tell(self, to: str | Thing, text: str, *, timeout: float | None = None) -> None:
        """Tells a player anywhere by name, or anyone in view."""
        recipient = to if isinstance(to, str) else self._target(to)
        await self._perform(chat.SendTell(checked("text", text, str), recipient), timeout)

    async def say_on(self, channel: str, text: str, *, timeout: float | None = None) -> None:
        """Speaks on a channel such as "general", "trade", "allegiance", "fellow" or "patron"."""
        name = choose("channel", channel, _CHANNELS).name.lower()
        await self._perform(chat.SayOn(checked("text", text, str), name), timeout)

    async def command(self, text: str, *, timeout: float | None = None) -> list[str]:
        """Runs a server command, with or without its @, and returns its immediate reply."""
        line = checked("text", text, str).strip()
        line = line[1:] if line.startswith(("@", "/")) else line
        return cast("list[str]", await self._perform(chat.Command(line), timeout))

    async def create_fellowship(
        self, name: str, *, share_experience: bool = True, timeout: float | None = None
    ) -> Fellowship:
        """Founds a fellowship, with the character as its leader."""
        action = company.CreateFellowship(checked("name", name, str), share_experience)
        return cast(Fellowship, await self._perform(action, timeout))

    async def recruit(self, player: Thing, *, timeout: float | None = None) -> None:
        """Returns when the player has joined the fellowship."""
        await self._perform(company.Recruit(self._target(player)), timeout)

    async def quit_fellowship(self, *, disband: bool = False, timeout: float | None = None) -> None:
        """Leaves the fellowship, if there is one. Its leader may `disband` it."""
        await self._perform(company.QuitFellowship(disband), timeout)

    async def add_friend(self, name: str, *, timeout: float | None = None) -> Person:
        """Puts a player on the list of friends."""
        return cast(
            Person, await self._perform(company.AddFriend(checked("name", name, str)), timeout)
        )

    async def remove_friend(self, name: str, *, timeout: float | None = None) -> None:
        """Takes a player off the list of friends."""
        await self._perform(company.RemoveFriend(checked("name", name, str)), timeout)

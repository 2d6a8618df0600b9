"""Speech, tells, channels, server commands and the server's own lines."""

from typing import cast

from portalspace.actors.features.chat.actions import Command, Emote, Say, SayOn, SendTell
from portalspace.actors.features.chat.state import ROOMS
from portalspace.api.verbs.base import Base, Thing, checked, choose
from portalspace.net.names import Channel, TurbineChatType

_CHANNELS = (*Channel, *(room for room in TurbineChatType if room.name.lower() in ROOMS))


class ChatVerbs(Base):
    async def say(self, text: str, *, timeout: float | None = None) -> None:
        """Returns when those nearby have heard it."""
        await self._perform(Say(checked("text", text, str)), timeout)

    async def emote(self, text: str, *, timeout: float | None = None) -> None:
        """Shows those nearby the character's name followed by `text`."""
        await self._perform(Emote(checked("text", text, str)), timeout)

    async def tell(self, to: str | Thing, text: str, *, timeout: float | None = None) -> None:
        """Tells a player anywhere by name, or anyone in view."""
        recipient = to if isinstance(to, str) else self._target(to)
        await self._perform(SendTell(checked("text", text, str), recipient), timeout)

    async def say_on(self, channel: str, text: str, *, timeout: float | None = None) -> None:
        """Speaks on a channel such as "general", "trade", "allegiance", "fellow" or "patron"."""
        name = choose("channel", channel, _CHANNELS).name.lower()
        await self._perform(SayOn(checked("text", text, str), name), timeout)

    async def command(self, text: str, *, timeout: float | None = None) -> list[str]:
        """Runs a server command, with or without its @, and returns its immediate reply."""
        line = checked("text", text, str).strip()
        line = line[1:] if line.startswith(("@", "/")) else line
        return cast("list[str]", await self._perform(Command(line), timeout))

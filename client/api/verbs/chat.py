"""Speech, tells, channels, server commands and the server's own lines."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.chat.actions import (
    Command,
    Emote,
    Say,
    SayOn,
    SendReply,
    SendTell,
    SetAfk,
    Squelch,
)
from portalspace.api.chat_lines import action_of_line
from portalspace.api.verbs.base import Base


class ChatVerbs(Base):
    async def say(self, text: str, *, timeout: float | None = None) -> None:
        """Returns when those nearby have heard it."""
        await self._do(Say(text), timeout)

    async def emote(self, text: str, *, timeout: float | None = None) -> None:
        """Shows those nearby the character's name followed by `text`."""
        await self._do(Emote(text), timeout)

    async def tell(self, to: str | Thing, text: str, *, timeout: float | None = None) -> None:
        """Tells a player anywhere by name, or anyone in view."""
        await self._do(SendTell(text, to), timeout)

    async def reply(self, text: str, *, timeout: float | None = None) -> None:
        """Tells the player who was the last to send the character a tell."""
        await self._do(SendReply(text), timeout)

    async def say_on(self, channel: str, text: str, *, timeout: float | None = None) -> None:
        """Speaks on a channel such as "general", "trade", "allegiance", "fellow" or "patron"."""
        await self._do(SayOn(text, channel), timeout)

    async def command(self, text: str, *, timeout: float | None = None) -> list[str]:
        """Runs a server command, with or without its @, and returns its immediate reply."""
        return await self._do(Command(text), timeout)

    async def type_line(self, line: str, *, timeout: float | None = None) -> list[str]:
        """Carries out a line of the game's chat box, and returns any lines of immediate reply."""
        result = await self._perform(action_of_line(line), timeout)
        return result if isinstance(result, list) else []

    async def squelch(
        self, name: str, *, account: bool = False, timeout: float | None = None
    ) -> None:
        """Has the server keep a player's lines from the character, or a whole account's."""
        await self._do(Squelch(name, True, account), timeout)

    async def unsquelch(
        self, name: str, *, account: bool = False, timeout: float | None = None
    ) -> None:
        """Undoes `squelch`."""
        await self._do(Squelch(name, False, account), timeout)

    async def set_afk(
        self, away: bool = True, message: str | None = None, *, timeout: float | None = None
    ) -> None:
        """While the character is away, the server answers each tell with the `message`."""
        await self._do(SetAfk(away, message), timeout)

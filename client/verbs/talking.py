"""Speech, tells, channels and server commands."""

from portalspace.actors.character.actions import chat
from portalspace.verbs.base import Base


class Talking(Base):
    async def say(self, text: str, *, timeout: float | None = None) -> None:
        """Returns when those nearby have heard it. Raises ActionRefused."""
        await self._perform(chat.Say(text), timeout)

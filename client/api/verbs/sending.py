"""The way round a missing verb."""

from portalspace.actors.features.sending import Send
from portalspace.api.verbs.base import Base
from portalspace.net.messages import Outbound


class Sending(Base):
    async def send(self, message: Outbound | bytes, *, timeout: float | None = None) -> None:
        """Sends any message, and returns when the server has read it.

        To see the answer, open `events(RawMessage)` first.
        """
        await self._do(Send(message), timeout)

"""The allegiance: the monarch, the patron and the vassals."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.allegiance.actions import BreakAllegiance, SwearAllegiance
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.api.verbs.base import Base


class AllegianceVerbs(Base):
    async def swear_allegiance(self, patron: Thing, *, timeout: float | None = None) -> Allegiance:
        """Walks to a player, and returns when they have taken the character as a vassal."""
        return await self._do(SwearAllegiance(patron), timeout)

    async def break_allegiance(
        self, who: str | Thing | None = None, *, timeout: float | None = None
    ) -> None:
        """Leaves the patron, or parts with the vassal that is named. They need not be online."""
        await self._do(BreakAllegiance(who), timeout)

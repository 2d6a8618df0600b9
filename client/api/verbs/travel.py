"""Portals, recalls and the surroundings."""

from portalspace.actors.features.travel.actions import Recall
from portalspace.api.verbs.base import Base


class TravelVerbs(Base):
    async def recall(self, to: str = "lifestone", *, timeout: float | None = None) -> None:
        """Recalls to the "lifestone", "hometown", "marketplace", "house" or "mansion"."""
        await self._do(Recall(to), timeout)

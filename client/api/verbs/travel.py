"""Portals, recalls and the surroundings."""

from portalspace.actors.features.travel.actions import Recall
from portalspace.api.verbs.base import Base


class TravelVerbs(Base):
    async def recall(self, *, timeout: float | None = None) -> None:
        """Recalls to the lifestone, and returns there."""
        await self._perform(Recall(), timeout)

"""Looking closely at objects."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.api.verbs.base import Base


class AppraisalVerbs(Base):
    async def appraise(self, thing: Thing, *, timeout: float | None = None) -> Appraisal:
        """Looks closely at something, from any distance."""
        return await self._do(Appraise(thing), timeout)

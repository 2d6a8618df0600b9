"""Looking closely at objects."""

from typing import cast

from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.api.verbs.base import Base, Thing


class AppraisalVerbs(Base):
    async def appraise(self, thing: Thing, *, timeout: float | None = None) -> Appraisal:
        """Looks closely at something, from any distance."""
        return cast(Appraisal, await self._perform(Appraise(self._target(thing)), timeout))

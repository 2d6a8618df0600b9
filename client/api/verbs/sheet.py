"""Spending experience and skill credits."""

from portalspace.actors.features.sheet.actions import Improve, Train
from portalspace.api.verbs.base import Base


class SheetVerbs(Base):
    async def improve(
        self,
        name: str,
        ranks: int = 1,
        *,
        experience: int | None = None,
        timeout: float | None = None,
    ) -> int:
        """Raises an attribute, a vital or a trained skill, and returns the experience spent.

        Ranks need the DAT files. `experience` spends just that much, which may be part of a rank.
        """
        return await self._do(Improve(name, ranks, experience), timeout)

    async def train(
        self, skill: str, *, price: int | None = None, timeout: float | None = None
    ) -> None:
        """Trains a skill, unless it is trained. Without the DAT files, give its exact `price`."""
        await self._do(Train(skill, price), timeout)

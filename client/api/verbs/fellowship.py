"""The fellowship."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.fellowship.actions import (
    CreateFellowship,
    Dismiss,
    PassLeadership,
    QuitFellowship,
    Recruit,
    SetFellowshipOpen,
)
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.api.verbs.base import Base


class FellowshipVerbs(Base):
    async def create_fellowship(
        self, name: str, *, share_experience: bool = True, timeout: float | None = None
    ) -> Fellowship:
        """Founds a fellowship, with the character as its leader."""
        return await self._do(CreateFellowship(name, share_experience), timeout)

    async def recruit(self, player: Thing, *, timeout: float | None = None) -> None:
        """Returns when the player has joined the fellowship."""
        await self._do(Recruit(player), timeout)

    async def quit_fellowship(self, *, disband: bool = False, timeout: float | None = None) -> None:
        """Leaves the fellowship, if there is one. Its leader may `disband` it."""
        await self._do(QuitFellowship(disband), timeout)

    async def dismiss(self, fellow: str | Thing, *, timeout: float | None = None) -> None:
        """As the leader, sends a fellow away. The fellow need not be in view."""
        await self._do(Dismiss(fellow), timeout)

    async def pass_leadership(self, fellow: str | Thing, *, timeout: float | None = None) -> None:
        """Makes a fellow the leader in the character's place."""
        await self._do(PassLeadership(fellow), timeout)

    async def set_fellowship_open(self, on: bool = True, *, timeout: float | None = None) -> None:
        """As the leader, decides whether any fellow may recruit."""
        await self._do(SetFellowshipOpen(on), timeout)

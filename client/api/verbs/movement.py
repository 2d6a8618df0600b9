"""Walking, turning and jumping."""

from portalspace.actors.character.arguments import Thing
from portalspace.api.verbs.base import Base
from portalspace.world.motion.orders import (
    ChargeJump,
    Follow,
    Gesture,
    HoldKeys,
    Jump,
    MoveTo,
    Reposition,
    Stop,
    Target,
    TurnTo,
)
from portalspace.world.position import Position

_LOWEST_GUID = 0x10000
"""A smaller whole number is a heading, even one that a sum has carried past 360."""


class MovementVerbs(Base):
    """A new order replaces the one under way, which then raises ActionError."""

    async def move_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        run: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Goes straight to a position, text such as "42.1N, 33.6E" or an entity; returns there.

        Raises TargetGone, or Blocked if the way is blocked.
        """
        await self._perform(MoveTo(self._goal(goal), within, run), timeout)

    async def turn_to(
        self, goal: float | Position | str | Thing, *, timeout: float | None = None
    ) -> None:
        """Returns when facing a position, an entity or a heading (0 to 360 degrees from north)."""
        if isinstance(goal, float) or (isinstance(goal, int) and abs(goal) < _LOWEST_GUID):
            await self._perform(TurnTo(goal), timeout)
        else:
            await self._perform(TurnTo(self._goal(goal)), timeout)

    async def follow(
        self, leader: Thing, *, within: float = 2.0, timeout: float | None = None
    ) -> None:
        """Keeps up with `leader` round walls until cancelled. Raises TargetGone if it is lost."""
        await self._perform(Follow(self._target(leader), within), timeout)

    async def jump(
        self,
        power: float | None = None,
        *,
        speed: float | None = None,
        timeout: float | None = None,
    ) -> None:
        """Jumps with a `power` of 0 to 1, and returns on landing. Raises ActionRefused.

        Without a power, it uses the charge since `charge_jump`, or else full power. With a `speed`,
        it goes straight ahead at so many metres a second, or as fast as the character runs.
        """
        await self._perform(Jump(power, speed), timeout)

    async def charge_jump(self, *, timeout: float | None = None) -> None:
        """Starts to charge the next `jump`, which is at full power after 1 s; returns at once.

        From a standstill, `hold_keys` then aims the jump and does not move the character.
        """
        await self._perform(ChargeJump(), timeout)

    async def gesture(self, name: str, *, timeout: float | None = None) -> None:
        """Stops to play a motion such as "wave", and returns when it has been played.

        A pose such as "sit" is held until the next move. Raises ActionRefused in a combat stance.
        """
        await self._perform(Gesture(name), timeout)

    async def stop(self, *, timeout: float | None = None) -> None:
        """Ends any walk and lets go of all keys; returns at once."""
        await self._perform(Stop(), timeout)

    async def hold_keys(
        self,
        *,
        forward: int = 0,
        sidestep: int = 0,
        turn: int = 0,
        run: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Holds each axis at -1, 0 or 1 (right is 1) until the next order; returns at once."""
        await self._perform(HoldKeys(forward, sidestep, turn, run), timeout)

    async def set_position(self, position: Position | str, *, timeout: float | None = None) -> None:
        """Returns once the player is put there without walking. The server may put it back."""
        await self._perform(Reposition(self._position(position)), timeout)

    def _goal(self, goal: Position | str | Thing) -> Position | Target:
        return self._position(goal) if isinstance(goal, Position | str) else self._target(goal)

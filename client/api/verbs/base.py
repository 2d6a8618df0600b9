"""What every verb stands on."""

import abc
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from portalspace.actors.character.arguments import Thing, to_target
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import TargetGone
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.orders import Target
from portalspace.world.position import InvalidPosition, Position

T = TypeVar("T")
P = ParamSpec("P")


class Base(abc.ABC):
    """Verbs use no event loop of their own, so they run under any that provides these four."""

    @property
    @abc.abstractmethod
    def snapshot(self) -> Snapshot:
        """The newest immutable picture of the session, the world and the character."""

    @property
    @abc.abstractmethod
    def now(self) -> float:
        """The runtime's clock, in seconds from no particular moment."""

    @property
    def geometry(self) -> Geometry:
        """The terrain that the client walks on."""
        return NO_GEOMETRY

    @abc.abstractmethod
    async def _perform(self, action: Action, timeout: float | None) -> Any:
        """Returns the action's result or raises its error. `None` is the action's own deadline."""

    @abc.abstractmethod
    async def _until(self, condition: Callable[[Snapshot], object], timeout: float | None) -> Any:
        """Returns once the condition holds, or raises ActionTimedOut."""

    async def _do(self, procedure: Procedure[T], timeout: float | None) -> T:
        result: T = await self._perform(procedure, timeout)
        return result

    def _target(self, thing: Thing) -> Target:
        """Whatever holds the GUID now, for a verb that uses it more than once."""
        target = to_target(thing)
        if target.incarnation is None:
            entity = self.snapshot.world.entities.get(target.guid)
            if entity is None:
                raise TargetGone(f"nothing in view has the GUID 0x{target.guid:08X}")
            return to_target(entity)
        return target

    def _position(self, place: Position | str) -> Position:
        if isinstance(place, str):
            player = self.snapshot.world.player
            height = player.position.origin.z if player and player.position else 0.0
            return Position.parse(place, height=height)
        if not place.is_valid:
            raise InvalidPosition(f"no body can be at {place!r}")
        return place


def plain_test(test: Callable[P, T]) -> Callable[P, T]:
    """Raises TypeError for an async function, whose coroutine would always count as true."""
    refusal = f"a condition must be a plain function, and {test!r} is "
    if not callable(test) or inspect.iscoroutinefunction(test):
        raise TypeError(refusal + ("async" if callable(test) else "no function"))

    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        verdict = test(*arguments, **keywords)
        if inspect.isawaitable(verdict):
            if inspect.iscoroutine(verdict):
                verdict.close()
            raise TypeError(refusal + "one that returns something to await")
        return verdict

    return checked

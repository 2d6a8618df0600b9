"""What every verb stands on."""

import abc
import math
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, TypeVar

from portalspace.actors.entity import Entity
from portalspace.actors.errors import TargetGone
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.world.motion.orders import Target
from portalspace.world.position import InvalidPosition, Position

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

Thing = Entity | int
"""An entity, or the GUID of whatever holds it now."""


class Base(abc.ABC):
    """Verbs use no event loop of their own, so they run under any that provides these three."""

    @property
    @abc.abstractmethod
    def snapshot(self) -> Snapshot:
        """The newest immutable picture of the session, the world and the character."""

    @abc.abstractmethod
    async def _perform(self, action: Action, timeout: float | None) -> Any:
        """Returns the action's result or raises its error. `None` is the action's own deadline."""

    @abc.abstractmethod
    async def _until(self, condition: Callable[[Snapshot], object], timeout: float | None) -> Any:
        """Returns once the condition holds, or raises ActionTimedOut."""

    def _target(self, thing: Thing) -> Target:
        if not isinstance(thing, Entity | int):
            raise TypeError(f"a target is an Entity or a GUID, not {thing!r}")
        if isinstance(thing, int):
            entity = self.snapshot.world.entities.get(thing)
            if entity is None:
                raise TargetGone(f"nothing in view has the GUID 0x{thing:08X}")
            thing = entity
        return Target(thing.guid, thing.incarnation)

    def _optional(self, thing: Thing | None) -> Target | None:
        return None if thing is None else self._target(thing)

    def _position(self, place: Position | str) -> Position:
        if isinstance(place, str):
            player = self.snapshot.world.player
            height = player.position.origin.z if player and player.position else 0.0
            return Position.parse(place, height=height)
        if not place.is_valid:
            raise InvalidPosition(f"no body can be at {place!r}")
        return place


def checked(name: str, value: T, kind: type) -> T:
    """A wrong type must fail in the caller's task. In an actor it would end the session."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")
    return value


def check_range(name: str, value: float, least: float, most: float) -> None:
    if not (math.isfinite(value) and least <= value <= most):
        raise ValueError(f"{name} must be a finite number from {least} to {most}, not {value}")


def check_amount(amount: int | None) -> None:
    if amount is not None and not (isinstance(amount, int) and 0 < amount < 2**31):
        raise ValueError(f"an amount is a whole number from 1 up, not {amount!r}")


def choose(what: str, name: str, choices: Iterable[E]) -> E:
    """The member of that name, whatever its letter case, spaces and underscores."""
    members = {str(member.name).lower(): member for member in choices}
    wanted = "".join(str(name).replace("_", " ").lower().split())
    for known, member in members.items():
        if known.replace("_", "") == wanted:
            return member
    raise ValueError(f"{name!r} is no {what}: choose from {', '.join(members)}")

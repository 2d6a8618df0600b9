"""What the local player's body can be told to do.

An order checks its arguments when it is made, and raises TypeError or ValueError there.
"""

import math
from typing import Any, Protocol, runtime_checkable

import attrs
from attrs.validators import instance_of, optional

from portalspace.classes import frozen
from portalspace.world.flags import to_flag
from portalspace.world.motion.gestures import gesture_named
from portalspace.world.position import InvalidPosition, Position


@frozen
class Target:
    """One incarnation of an entity. Whatever holds the GUID later is not this target.

    Without an incarnation, it is whichever entity holds the GUID when it is looked up.
    """

    guid: int = attrs.field(validator=instance_of(int))
    incarnation: int | None = None


@runtime_checkable
class Incarnate(Protocol):
    """A Target or an Entity."""

    @property
    def guid(self) -> int: ...

    @property
    def incarnation(self) -> int | None: ...


def _target(goal: Incarnate) -> Target:
    if not isinstance(goal, Incarnate):
        raise TypeError(f"{goal!r} cannot be the goal of this order")
    return Target(goal.guid, goal.incarnation)


def to_place(goal: Position | Incarnate) -> Position | Target:
    return _position(goal) if isinstance(goal, Position) else _target(goal)


def _position(goal: Position) -> Position:
    if not isinstance(goal, Position):
        raise TypeError(f"the goal must be a Position, not {goal!r}")
    if not goal.is_valid:
        raise InvalidPosition(f"no body can be at {goal!r}")
    return goal


def _place_or_heading(goal: float | Position | Incarnate) -> float | Position | Target:
    if not isinstance(goal, int | float):
        return to_place(goal)
    if not math.isfinite(goal):
        raise ValueError(f"a heading must be a finite number of degrees, not {goal}")
    return goal % 360.0


def _check_number(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{name} must be a number, not {value!r}")


def check_distance(_: object, field: "attrs.Attribute[Any]", metres: float) -> None:
    _check_number(field.name, metres)
    if not 0 <= metres < math.inf:
        raise ValueError(f"{field.name} must be a distance of 0 m or more, not {metres}")


def _power(_: object, field: "attrs.Attribute[Any]", power: float | None) -> None:
    if power is not None:
        _check_number(field.name, power)
        if not 0 <= power <= 1:
            raise ValueError(f"a jump's power must be from 0 to 1, not {power}")


def _axis(_: object, field: "attrs.Attribute[Any]", direction: object) -> None:
    problem = f"{field.name} must be the whole number -1, 0 or 1, not {direction!r}"
    if not isinstance(direction, int):
        raise TypeError(problem)
    if direction not in (-1, 0, 1):
        raise ValueError(problem)


@frozen
class Order:
    """Something for the player's body to do. It gets exactly one outcome."""


@frozen
class MoveTo(Order):
    """Goes straight to the goal. For a target, `within` is the gap between the two bodies."""

    goal: Position | Target = attrs.field(converter=to_place)
    within: float = attrs.field(default=0.6, validator=check_distance)
    run: bool = attrs.field(default=True, converter=to_flag)


@frozen
class TurnTo(Order):
    """Faces the goal. A number is a heading, in degrees clockwise from north."""

    goal: float | Position | Target = attrs.field(converter=_place_or_heading)


@frozen
class Follow(Order):
    """Keeps up with the goal until the order is cancelled or replaced, or the goal is lost."""

    goal: Target = attrs.field(converter=_target)
    within: float = attrs.field(default=2.0, validator=check_distance)
    run: bool = attrs.field(default=True, converter=to_flag)


@frozen
class HoldKeys(Order):
    """Sets all the keys that are held. 1 is forward or right, and -1 is backwards or left.

    The order ends at once, and the keys stay held.
    """

    forward: int = attrs.field(default=0, validator=_axis)
    sidestep: int = attrs.field(default=0, validator=_axis)
    turn: int = attrs.field(default=0, validator=_axis)
    run: bool = attrs.field(default=True, converter=to_flag)

    @property
    def holds_any(self) -> bool:
        return bool(self.forward or self.sidestep or self.turn)


@frozen
class ChargeJump(Order):
    """Starts to charge a jump. From a standstill, keys then aim it and do not move the body."""


@frozen
class Jump(Order):
    """Ends on landing. Without a power it uses the charge, or full power if none was begun.

    With a `speed`, it goes straight ahead at so many metres a second, or as fast as the body runs.
    """

    power: float | None = attrs.field(default=None, validator=_power)
    speed: float | None = attrs.field(default=None, validator=optional(check_distance))


@frozen
class Stop(Order):
    """Lets go of every key, and cancels any move, including one that the server ordered."""


@frozen
class Gesture(Order):
    """Plays a motion such as "wave", or takes a pose such as "sit" until the next move."""

    name: str = attrs.field(converter=gesture_named)


@frozen
class Reposition(Order):
    """Puts the player at the goal without walking. The server is told, and may put it back."""

    goal: Position = attrs.field(converter=_position)

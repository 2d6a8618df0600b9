"""What the local player can be asked to do. A value that makes no sense raises ValueError."""

import math
from typing import Any

import attrs

from portalspace.world.motion.targets import Target
from portalspace.world.position import Position


def _check_distance(_: object, field: "attrs.Attribute[Any]", metres: float) -> None:
    if not 0 <= metres < math.inf:
        raise ValueError(f"{field.name} must be a distance of 0 m or more, not {metres}")


def _check_goal(_: object, field: "attrs.Attribute[Any]", goal: object) -> None:
    if isinstance(goal, Position) and not goal.is_valid:
        raise ValueError(f"{goal.loc} is not a position in the world")
    if isinstance(goal, float) and not math.isfinite(goal):
        raise ValueError(f"a heading must be a number of degrees, not {goal}")


def _check_power(_: object, field: "attrs.Attribute[Any]", power: float | None) -> None:
    if power is not None and not 0 <= power <= 1:
        raise ValueError(f"a jump's power must be from 0 to 1, not {power}")


def _check_axis(_: object, field: "attrs.Attribute[Any]", direction: int) -> None:
    if direction not in (-1, 0, 1):
        raise ValueError(f"{field.name} must be -1, 0 or 1, not {direction!r}")


@attrs.frozen
class HoldKeys:
    """All the keys now held. 1 is forward or right, and -1 is backwards or left."""

    forward: int = attrs.field(default=0, validator=_check_axis)
    sidestep: int = attrs.field(default=0, validator=_check_axis)
    turn: int = attrs.field(default=0, validator=_check_axis)
    run: bool = True


@attrs.frozen
class ChargeJump:
    """Begun at a standstill it is a long jump: keys then aim the jump and do not move the body."""


@attrs.frozen
class Jump:
    """Finishes on landing. Without a power it uses the charge, or all of it if none was begun."""

    power: float | None = attrs.field(default=None, validator=_check_power)


@attrs.frozen
class Stop:
    """Lets go of every key, and cancels any move, a server's included."""


@attrs.frozen
class MoveTo:
    """`within` is measured on the level to a position, and between the two bodies to a target."""

    goal: Position | Target = attrs.field(validator=_check_goal)
    within: float = attrs.field(default=0.6, validator=_check_distance)
    run: bool = True


@attrs.frozen
class TurnTo:
    """A number is a heading, in degrees clockwise from north."""

    goal: float | Position | Target = attrs.field(validator=_check_goal)


@attrs.frozen
class Follow:
    """Never arrives: it lasts until it is cancelled or the target is lost."""

    target: Target
    within: float = attrs.field(default=2.0, validator=_check_distance)
    run: bool = True


@attrs.frozen
class Perform:
    """Plays an action, or takes a posture such as sitting."""

    command: int


Request = HoldKeys | ChargeJump | Jump | Stop | MoveTo | TurnTo | Follow | Perform

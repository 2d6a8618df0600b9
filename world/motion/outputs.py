"""What a space has to tell its owner."""

from collections.abc import Hashable
from typing import NamedTuple

from portalspace.classes import frozen
from portalspace.world.motion.commands import HoldKey
from portalspace.world.motion.results import Result
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3


class Moved(NamedTuple):
    """A body's newest pose. `velocity` is in the world's axes, and zero once it rests."""

    guid: int
    position: Position
    velocity: Vec3
    grounded: bool


@frozen
class Contact:
    """The player or a missile has run into `other`. None is the ground, a wall or scenery."""

    guid: int
    other: int | None


@frozen
class Finished:
    """The one outcome of an order. `obstacle` is the body that has blocked a walk."""

    token: Hashable
    result: Result
    obstacle: int | None = None


@frozen
class ApproachEnded:
    """The end of a walk or turn that the server ordered for the player, as it does for a use."""

    result: Result


@frozen
class StateReport:
    """To be sent as MoveToState. `state` is raw."""

    state: MotionState
    hold_key: HoldKey
    actions: tuple[OneShot, ...]
    position: Position
    grounded: bool
    standing_long_jump: bool


@frozen
class PositionReport:
    """To be sent as AutonomousPosition."""

    position: Position
    grounded: bool


@frozen
class JumpReport:
    """To be sent as Jump. `velocity` is in the body's own frame."""

    power: float
    velocity: Vec3
    position: Position


class GoalSnapshot(NamedTuple):
    """What a body is heading for."""

    destination: Position | None
    target: int | None


Report = StateReport | PositionReport | JumpReport
Output = Moved | Contact | Finished | ApproachEnded | Report

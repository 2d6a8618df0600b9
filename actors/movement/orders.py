"""A host's orders as requests to the rules, and their results as errors."""

from typing import TypeVar

from portalspace.actors.errors import ActionError, ActionRefused, NotInWorld, TargetGone
from portalspace.actors.protocol import steering
from portalspace.world.motion import requests
from portalspace.world.motion.results import Result
from portalspace.world.motion.targets import Target

_Place = TypeVar("_Place")


def request_of(order: steering.Order) -> requests.Request:
    """Raises ValueError for an order that makes no sense."""
    match order:
        case steering.MoveTo(goal, within, run):
            return requests.MoveTo(_goal(goal), within, run)
        case steering.TurnTo(goal):
            return requests.TurnTo(_goal(goal))
        case steering.Follow(goal, within):
            return requests.Follow(Target(goal.guid, goal.incarnation), within)
        case steering.Leap(power):
            return requests.Jump(power)
        case steering.HoldKeys(forward, sidestep, turn, run):
            return requests.HoldKeys(forward, sidestep, turn, run)
        case steering.Halt():
            return requests.Stop()
    raise ValueError(f"{type(order).__name__} is not a way to move")


def error_of(result: Result) -> ActionError | None:
    match result:
        case Result.DONE:
            return None
        case Result.NO_BODY:
            return NotInWorld(result.reason)
        case Result.NO_TARGET | Result.TARGET_LOST:
            return TargetGone(result.reason)
        case Result.CANCELLED | Result.TELEPORTED | Result.BLOCKED:
            return ActionError(result.reason)
    return ActionRefused(result.reason, int(result))


def _goal(goal: _Place | steering.Target) -> _Place | Target:
    return Target(goal.guid, goal.incarnation) if isinstance(goal, steering.Target) else goal

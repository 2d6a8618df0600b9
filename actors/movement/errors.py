"""The errors that the results of orders become."""

from portalspace.actors.errors import ActionError, ActionRefused, Blocked, NotInWorld, TargetGone
from portalspace.world.motion.results import Result


def error_of(result: Result) -> ActionError | None:
    match result:
        case Result.DONE:
            return None
        case Result.NO_BODY:
            return NotInWorld(result.reason)
        case Result.NO_TARGET | Result.TARGET_LOST:
            return TargetGone(result.reason)
        case Result.CANCELLED | Result.TELEPORTED | Result.NOT_LOADED:
            return ActionError(result.reason)
        case Result.BLOCKED | Result.OTHER_LEVEL:
            return Blocked(result.reason)
        case Result.UNKNOWN_GROUND:
            return ActionRefused(result.reason)
    return ActionRefused(result.reason, int(result))

"""The built-in scenarios of `portalspace explore`. All run the production actors."""

import logging

from portalspace.runtime.search import Scenario
from portalspace.testing.scenarios.actions import Actions
from portalspace.testing.scenarios.combined import CombinedRaces
from portalspace.testing.scenarios.full_client import FullClient
from portalspace.testing.scenarios.journeys import ClosingDoor, LateRoute
from portalspace.testing.scenarios.late_geometry import LateGeometry
from portalspace.testing.scenarios.lifecycle import SessionLifecycle
from portalspace.testing.scenarios.races import RACES
from portalspace.testing.scenarios.steering import (
    MoveToCancelled,
    MoveToTargetReborn,
    MoveToTeleport,
)

# The scenarios cause failures on purpose, and would print a warning in each of many runs.
logging.getLogger("portalspace").addHandler(logging.NullHandler())

SCENARIOS: dict[str, type[Scenario]] = {
    **RACES,
    "combined-races": CombinedRaces,
    "session-lifecycle": SessionLifecycle,
    "moveto-target-reborn": MoveToTargetReborn,
    "moveto-teleport": MoveToTeleport,
    "moveto-cancelled": MoveToCancelled,
    "late-geometry": LateGeometry,
    "late-route": LateRoute,
    "closing-door": ClosingDoor,
    "full-client": FullClient,
    "actions": Actions,
}

__all__ = ["SCENARIOS"]

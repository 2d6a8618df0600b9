"""Searches the orders in which actors' messages can arrive for one that breaks an invariant."""

from portalspace.runtime.search.explorer import Report, explore
from portalspace.runtime.search.faults import Fault
from portalspace.runtime.search.in_tests import runs, verify
from portalspace.runtime.search.playback import Diverged, Playback, replay
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.scenario import Scenario
from portalspace.runtime.search.schedule import BadSchedule, Schedule
from portalspace.runtime.search.step import Race, Step
from portalspace.runtime.search.violations import ScenarioError, Violation

__all__ = [
    "BadSchedule",
    "Diverged",
    "Fault",
    "Playback",
    "Race",
    "Report",
    "Run",
    "Scenario",
    "ScenarioError",
    "Schedule",
    "Step",
    "Violation",
    "explore",
    "replay",
    "runs",
    "verify",
]

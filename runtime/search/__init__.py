"""Searches the orders in which actors' messages can arrive for one that breaks an invariant."""

from portalspace.runtime.search.explorer import Report, explore
from portalspace.runtime.search.playback import Diverged, Playback, replay
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.scenario import Fault, Scenario, ScenarioError, Violation
from portalspace.runtime.search.schedule import BadSchedule, Schedule
from portalspace.runtime.search.step import Step

__all__ = [
    "BadSchedule",
    "Diverged",
    "Fault",
    "Playback",
    "Report",
    "Run",
    "Scenario",
    "ScenarioError",
    "Schedule",
    "Step",
    "Violation",
    "explore",
    "replay",
]

"""One case for each way of calling a verb. To add a verb, add a function to its area's module.

A case prepares things that no other case touches, so the server's state shows whether its own call
took effect, whatever else is going on. It returns the `Call`, without making it.
"""

from portalspace.testing.outcomes.cases import (  # noqa: F401 (they register their cases)
    allegiance,
    chat,
    combat,
    crafting,
    fellowship,
    inventory,
    movement,
    sheet,
    trade,
    travel,
    using,
)
from portalspace.testing.outcomes.cases.base import CASES, UNKNOWABLE, Call

__all__ = ["CASES", "UNKNOWABLE", "Call"]

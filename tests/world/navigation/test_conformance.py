"""Routes beside those that a search over ACE's own sweeps found."""

import pytest

from portalspace.world.navigation.planner import planner_for
from portalspace.world.navigation.route import Route, Why
from tests.world.indoors import geometry, human, position, rows
from tests.world.navigation.support import follow

pytestmark = pytest.mark.conformance


@pytest.mark.parametrize("row", rows("routes"), ids=lambda row: row["kind"])
def test_route(row):
    start, goal = (position(row[end]["cell"], row[end]["origin"]) for end in ("from", "to"))
    route = planner_for(geometry()).plan(human(), start, goal)
    assert isinstance(route, Route) == row["reachable"], route
    if row["reachable"]:
        assert route.length <= 1.15 * row["length"] + 2
        assert follow(geometry(), human(), route, step=0.45).distance_to(goal) < 0.1
    else:
        assert route.reason is Why.WALLED_OFF

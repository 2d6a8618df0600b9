"""The planner beside a brute-force search, which knows nothing of rooms, gates or shortcuts."""

import random

import pytest

from portalspace.world.collision.sweep import sweep
from portalspace.world.navigation.planner import Planner
from portalspace.world.navigation.route import Leap, Route
from portalspace.world.vectors import Vec3
from tests.world.dungeons import BODY, random_dungeon
from tests.world.navigation.support import follow

GRID = 0.4


def everywhere(geometry, start):
    """Each point of a grid that the body can walk to from the one beside it, in short steps."""
    found = {(0, 0, round(start.origin.z)): start}
    waiting = [(0, 0, start)]
    for i, j, here in waiting:
        for east, north in (1, 0), (-1, 0), (0, 1), (0, -1):
            if (i + east, j + north, round(here.origin.z)) in found:
                continue
            goal, there = here.moved(Vec3(east * GRID, north * GRID)), here
            for _ in range(4):
                move = there.offset_to(goal)._replace(z=0.0)
                if move.length > 0.001:
                    move = move.scaled(min(GRID / 3 / move.length, 1))
                    there = sweep(geometry, BODY, there, move).position
            key = i + east, j + north, round(there.origin.z)
            if there.horizontal_distance_to(goal) < 0.001 and key not in found:
                found[key] = there
                waiting.append((i + east, j + north, there))
    return list(found.values())


@pytest.mark.parametrize("seed", [4, 122, 127])
def test_what_brute_force_reaches_has_a_route_that_can_be_walked(seed):
    dungeon, rng = random_dungeon(seed), random.Random(seed)
    planner, start = Planner(dungeon.geometry), dungeon.spot(rng)
    for goal in rng.choices(everywhere(dungeon.geometry, start), k=8):
        route = planner.plan(BODY, start, goal)
        assert isinstance(route, Route), f"{start.loc} to {goal.loc}: {route}"
        step = rng.choice([0.1, 0.25, 0.45])
        assert follow(dungeon.geometry, BODY, route, step).distance_to(goal) < 0.7


@pytest.mark.parametrize("seed", [3, 4])
def test_a_route_with_jumps_can_be_taken(seed):
    dungeon, rng = random_dungeon(seed), random.Random(seed)
    start, goal = dungeon.spot(rng), dungeon.spot(rng)
    route = Planner(dungeon.geometry).plan(BODY, start, goal, jump=Leap(3.0, 8.0))
    assert any(waypoint.jump for waypoint in route.waypoints)
    assert follow(dungeon.geometry, BODY, route, 0.25).distance_to(goal) < 0.7

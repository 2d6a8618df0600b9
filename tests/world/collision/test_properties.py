"""However a body moves, it ends in no solid, and in the cell that it is said to be in.

The check is apart from the sweep: it measures against every solid of every room, with no index.
"""

import math
import random

import pytest

from portalspace.world.collision.bodies import respond
from portalspace.world.collision.placement import PlacementFlags, find_placement, is_free
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.geometry import ground_under
from portalspace.world.vectors import Vec3
from tests.world import indoors
from tests.world.dungeons import BODY, random_dungeon

STEP_SIZES = 0.02, 0.13, 0.47, 1.0, 7.0


def check(geometry, position):
    assert is_free(geometry, BODY, position), position
    centre = position.origin.plus(BODY.spheres[0].centre)
    if not position.indoors:
        ground = ground_under(geometry, position)
        assert position.origin.z > ground.z - 1.5 * ground.water_depth - 0.001, position
        return
    site = geometry.site(position.landblock)
    assert site.room(position.cell).holds(*centre), position
    for room in filter(None, site.rooms):
        if room.walls.box.grown(1).holds(centre):
            for solid in room.walls.mesh.solids:
                assert not solid.contact(*centre.minus(room.origin), 0.47), position


def roam(geometry, here, rng, moves):
    """Walks and jumps at random. Returns how many cells it was in."""
    visited = set()
    for _ in range(moves):
        size, angle = rng.choice(STEP_SIZES), rng.uniform(0, math.tau)
        direction, ground = Vec3(math.sin(angle), math.cos(angle)), None
        velocity = direction.scaled(rng.uniform(0, 12)).plus(Vec3(z=rng.uniform(0, 8)))
        if rng.random() < 0.7:
            gait = rng.choice([Gait.WALK, Gait.WALK_OFF])
            for _ in range(min(math.ceil(4 / size), 20)):
                here, ground, *_ = sweep(geometry, BODY, here, direction.scaled(size), gait=gait)
                if ground is None:
                    break
            velocity = direction
        seconds, tick = 0.0, rng.choice([1 / 30, 0.2])
        while ground is None:
            velocity, seconds = velocity.minus(Vec3(z=9.8 * tick)), seconds + tick
            here, ground, wall, *_ = sweep(
                geometry, BODY, here, velocity.scaled(tick), gait=Gait.FLY
            )
            velocity = respond(velocity, wall, was_walkable=False, walkable=False)
            assert seconds < 20, f"never came down: {here}"
        check(geometry, here)
        visited.add(here.cell)
    return len(visited)


@pytest.mark.parametrize("seed", range(8))
def test_in_random_dungeons(seed):
    dungeon, rng = random_dungeon(seed), random.Random(seed)
    for _ in range(4):
        roam(dungeon.geometry, dungeon.spot(rng), rng, moves=15)


@pytest.mark.conformance
def test_from_where_the_sweeps_start():
    rng, starts = random.Random(1), {row["kind"]: row for row in indoors.rows("sweeps")}
    visited = 0
    for row in starts.values():
        asked = indoors.position(row["cell"], row["pos"])
        start = find_placement(indoors.geometry(), BODY, asked, PlacementFlags.FIRST_ENTRY).position
        visited += roam(indoors.geometry(), start, rng, moves=10)
    assert visited > 1.5 * len(starts)

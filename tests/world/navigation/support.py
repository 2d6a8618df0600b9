"""Takes a route as a character would: in short steps, each towards the next waypoint."""

from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.vectors import Vec3

TICK = 1 / 30


def follow(geometry, shape, route, step, obstacles=()):
    here = route.waypoints[0].position
    for waypoint in route.waypoints[1:]:
        goal = waypoint.position
        if waypoint.jump:
            here = jump(geometry, shape, here, waypoint.jump)
        for _ in range(int(3 * here.distance_to(goal) / step) + 10):
            move = here.offset_to(goal)._replace(z=0.0)
            if move.length < 0.03:
                break
            move = move.scaled(min(step / move.length, 1))
            here = sweep(geometry, shape, here, move, obstacles).position
        assert here.horizontal_distance_to(goal) < 0.1, f"stuck at {here.loc}, short of {goal.loc}"
        assert abs(here.origin.z - goal.origin.z) < 0.65, f"at {here.loc}, not at {goal.loc}"
    return here


def jump(geometry, shape, here, velocity):
    for tick in range(300):
        move = velocity.minus(Vec3(z=9.8 * TICK * (tick + 0.5))).scaled(TICK)
        here, ground, *_ = sweep(geometry, shape, here, move, gait=Gait.FLY)
        if ground:
            return here
    raise AssertionError("it never came down")

"""Gets round the one or two things in the way of a straight walk, without a search.

Most of what blocks a walk is a corner, a pillar or a tree, and a turn beside it is all it takes.
"""

import itertools
import math
from collections.abc import Callable, Iterator

from portalspace.classes import frozen
from portalspace.world.collision.solids import Face, Solid
from portalspace.world.navigation.walker import CLEARANCE, Spot, Walker, corner_of, length_of
from portalspace.world.vectors import Vec3

_MOST_TURNS = 3
_MOST_SWEEPS = 24
# A way that is longer than this many times the line, and the allowance, may not be the best.
_STRETCH, _ALLOWANCE = 1.3, 1.5
_MARGIN = 0.04
# A turn is made wide enough for a right angle, since smoothing may sharpen it to one.
_SQUARE_TURN = math.cos(math.pi / 4)


def bend_round(
    walker: Walker, start: Spot, end: Spot, allows: Callable[[Spot], bool]
) -> list[Spot] | None:
    """A short, roomy way with few turns, if there is one. It may be straight."""
    longest = _STRETCH * start.distance_to(end) + _ALLOWANCE
    bender = _Bender(walker, allows, walker.effort.sweeps + _MOST_SWEEPS)
    spots = bender.between(start, end, _MOST_TURNS, longest)
    return spots if spots and walker.is_level_with(spots[-1], end) else None


@frozen
class _Bender:
    walker: Walker
    allows: Callable[[Spot], bool]
    last_sweep: int

    def between(self, start: Spot, end: Spot, turns: int, longest: float) -> list[Spot] | None:
        """Its last spot is where the body comes to stand, above or below `end` or at it."""
        reached, has_arrived = self.walker.advance(start, end.x - start.x, end.y - start.y)
        if has_arrived:
            return [start, reached]
        if not turns or self.walker.effort.sweeps > self.last_sweep:
            return None
        beside = list(self._turns_beside(start, reached, end))
        for turn in sorted(beside, key=lambda turn: length_of([start, turn, end])):
            if length_of([start, turn, end]) > longest:
                break
            first = self.between(start, turn, turns - 1, longest - turn.distance_to(end))
            if first and self.allows(first[-1]):
                rest = self.between(first[-1], end, turns - 1, longest - length_of(first))
                if rest:
                    return first + rest[1:]
        return None

    def _turns_beside(self, start: Spot, stopped: Spot, end: Spot) -> Iterator[Spot]:
        """One to the left of what stopped the walk, and one to the right."""
        ahead = _direction(start, end)
        posts = self._posts_ahead(stopped, ahead)
        for side in (1, -1) if posts else ():
            outward = Vec3(-ahead.y * side, ahead.x * side)
            post, radius = max(posts, key=lambda each: each[0].dot(outward) + each[1])
            radius += self.walker.wide.moving_spheres[0].radius + _MARGIN
            turn = post.plus(outward.scaled(radius))
            # Where the two tangents of the circle round the post meet.
            for _ in range(2):
                arriving, leaving = _direction(start, turn), _direction(turn, end)
                ahead_here = arriving.plus(leaving).scaled(0.5)
                if (cosine := ahead_here.length) > 0.4:
                    across = Vec3(-ahead_here.y, ahead_here.x).scaled(side / cosine)
                    turn = post.plus(across.scaled(radius / min(cosine, _SQUARE_TURN)))
            yield Spot(turn.x, turn.y, stopped.z, stopped.cell)

    def _posts_ahead(self, stopped: Spot, ahead: Vec3) -> list[tuple[Vec3, float]]:
        """The outline on the map, as centres and radii, of what the next stride would meet."""
        radius = self.walker.wide.moving_spheres[0].radius
        origin = stopped.position.origin.plus(ahead.scaled(radius / 2))
        probe = self.walker.probe(stopped.cell, origin, origin)
        centre, corner = origin.plus(probe.foot), Vec3(*corner_of(stopped.cell))
        return [
            (point.plus(Vec3(x, y)).plus(corner), size)
            for solid, x, y, z, _ in probe.near.solids
            if not (isinstance(solid, Face) and solid.is_floor)
            and solid.top + z > origin.z + probe.shape.step_up
            and solid.contact(centre.x - x, centre.y - y, centre.z - z, radius + CLEARANCE / 2)
            for point, size in _outline(solid)
        ]


def _outline(solid: Solid) -> Iterator[tuple[Vec3, float]]:
    if isinstance(solid, Face):
        return zip((corner._replace(z=0.0) for corner in solid.corners), itertools.repeat(0.0))
    return iter([(Vec3(solid.x, solid.y), solid.radius)])


def _direction(start: tuple[float, ...], end: tuple[float, ...]) -> Vec3:
    east, north = end[0] - start[0], end[1] - start[1]
    length = math.hypot(east, north) or 1.0
    return Vec3(east / length, north / length)

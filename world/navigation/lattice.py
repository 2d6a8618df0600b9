"""The world in the small: a search in short steps, and the pulling tight of what it finds."""

import heapq
import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import attrs

from portalspace.classes import define
from portalspace.world.navigation.walker import SAME_LEVEL, Slow, Spot, Walker

SPACING = 0.5
OUTDOOR_SPACING = 1.5
DIRECTIONS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
_SQUARE_DIRECTIONS = [(i, j) for i, j in DIRECTIONS if not (i and j)]

# A little greed finds a way round a corner several times sooner, and pulling mends its shape.
_GREED = 1.25
_STEPS_PER_SLICE = 12

Square: TypeAlias = tuple[int, int, int]


class Goal(NamedTuple):
    """`is_near_enough` may accept other spots than the goal's own."""

    spot: Spot
    is_near_enough: Callable[[Spot], bool] | None = None


@define
class Lattice:
    """Spreads from one spot. Each square of each floor keeps the first spot reached in it.

    Unless it is `roomy`, the body slides along what it meets, and so finds the narrowest gaps.
    """

    walker: Walker
    start: Spot
    allows: Callable[[Spot], bool]
    roomy: bool
    spacing: float = SPACING
    came_from: dict[Spot, Spot | None] = attrs.Factory(dict)
    _squares: dict[Square, Spot] = attrs.Factory(dict)

    def search(self, goal: Goal | None) -> Slow[list[Spot] | None]:
        """The spots from the start to the goal. Without a goal, it goes wherever it can."""
        order = itertools.count()
        waiting = [(0.0, next(order), 0.0, self.start, 0, 0)]
        tried = 0
        while waiting:
            _, _, length, before, i, j = heapq.heappop(waiting)
            spot = self._step(before, i, j) if i or j else before
            if spot is None:
                continue
            if (tried := tried + 1) % _STEPS_PER_SLICE == 0:
                yield
            self._squares[self._square(spot.x, spot.y, spot.z)] = spot
            self.came_from[spot] = before if i or j else None
            if goal and (ending := self._ending(spot, goal)) is not None:
                return [*self.path_to(spot), *ending]
            length += before.distance_to(spot)
            for i, j in DIRECTIONS if self.roomy else _SQUARE_DIRECTIONS:
                x, y = spot.x + i * self.spacing, spot.y + j * self.spacing
                if self._square(x, y, spot.z) not in self._squares:
                    cost = length + self.spacing * math.hypot(i, j)
                    if goal:
                        cost += _GREED * math.dist((x, y, spot.z), goal.spot[:3])
                    heapq.heappush(waiting, (cost, next(order), length, spot, i, j))
        return None

    def path_to(self, spot: Spot) -> list[Spot]:
        path = [spot]
        while before := self.came_from[path[-1]]:
            path.append(before)
        return path[::-1]

    def has_reached(self, spot: Spot) -> bool:
        return self._square(spot.x, spot.y, spot.z) in self._squares

    def leads_to(self, spot: Spot) -> bool:
        """Whether one of the spots that it has reached is a step or two from this one."""
        x, y, z = self._square(spot.x, spot.y, spot.z)
        across = 0, -1, 1, -2, 2
        return any(
            (near := self._squares.get((x + i, y + j, z + k)))
            and self._ending(near, Goal(spot)) is not None
            for i, j, k in itertools.product(across, repeat=3)
        )

    def _step(self, before: Spot, i: int, j: int) -> Spot | None:
        east, north = i * self.spacing, j * self.spacing
        if self._square(before.x + east, before.y + north, before.z) in self._squares:
            return None
        if self.roomy:
            spot = self.walker.step(before, east, north, roomy=True)
        else:
            spot = self.walker.slide(before, east, north)
        return spot if spot and not self.has_reached(spot) and self.allows(spot) else None

    def _ending(self, spot: Spot, goal: Goal) -> list[Spot] | None:
        if goal.is_near_enough and goal.is_near_enough(spot):
            return []
        end = goal.spot
        if math.dist(spot[:2], end[:2]) >= 2 * self.spacing:
            return None
        # The goal may be by a wall, but a climb to it should not be one that is only just made.
        is_climb = not self.walker.is_level_with(spot, end)
        if self.walker.walks(spot, end, roomy=self.roomy and is_climb):
            return [end]
        if self.roomy or is_climb:
            return None
        # The goal may be at the very brink of a drop, where a straight walk does not go.
        reached = self.walker.slide(spot, end.x - spot.x, end.y - spot.y)
        is_there = reached and math.dist(reached[:2], end[:2]) < 0.05
        return [end] if reached and is_there and self.walker.is_level_with(reached, end) else None

    def _square(self, x: float, y: float, z: float) -> Square:
        x0, y0, z0, _ = self.start
        return (
            round((x - x0) / self.spacing),
            round((y - y0) / self.spacing),
            round((z - z0) / SAME_LEVEL),
        )


def pull_tight(spots: Sequence[Spot], walks: Callable[[Spot, Spot], bool]) -> Slow[list[Spot]]:
    """Leaves out the spots that can be walked past. Each is known to lead to the next."""
    kept, here, last = [spots[0]], 0, len(spots) - 1
    while here < last:
        # The stride doubles until a leg is blocked, and then the difference is halved.
        clear, blocked, stride = here + 1, last + 1, 4
        while clear + 1 < blocked:
            tried = min(clear + stride, last) if blocked > last else (clear + blocked) // 2
            if walks(spots[here], spots[tried]):
                clear, stride = tried, 2 * stride
            else:
                blocked = tried
            yield
        kept.append(spots[here := clear])
    return kept

"""What has been worked out for one shape of body, and one search's view of it."""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, NamedTuple, TypeVar

import attrs

from portalspace.classes import frozen
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.solids import Box, Face
from portalspace.world.navigation.bends import bend_round
from portalspace.world.navigation.lattice import OUTDOOR_SPACING, SPACING, Goal, Lattice, pull_tight
from portalspace.world.navigation.regions import Region, gates_on, region_beyond
from portalspace.world.navigation.walker import Slow, Spot, Walker, length_of
from portalspace.world.vectors import Vec3

REMEMBERED = 16_384
"""Of each kind of thing. When one more comes, all are forgotten, and worked out again at need."""

SEARCHES_UNUSED = 512
"""What no search has used for so many, or at most twice as many, is forgotten.

A character seldom starts from the same spot twice, and a creature seldom stands in the same place.
"""

_LARGEST_POCKET, _POCKET_REACH = 8, 3.0

T = TypeVar("T")


class Memo(Generic[T]):
    """Threads may share it, since whatever they race to put under one key is equally good."""

    def __init__(self) -> None:
        self._used: dict[Hashable, T] = {}
        self._unused: dict[Hashable, T] = {}

    def __len__(self) -> int:
        return len(self._used) + len(self._unused)

    def get(self, key: Hashable) -> T | None:
        value = self._used.get(key)
        if value is None and self._unused and (value := self._unused.pop(key, None)) is not None:
            self._used[key] = value
        return value

    def keep(self, key: Hashable, value: T) -> T:
        if len(self) >= REMEMBERED:
            self._used, self._unused = {}, {}
        self._used[key] = value
        return value

    def age(self) -> None:
        """Forgets what has not been used since the last call."""
        self._used, self._unused = {}, self._used


class Gate(NamedTuple):
    spot: Spot
    beyond: int
    is_perched: bool
    """It is on the very top of an object, where there is seldom a way up."""


class Way(NamedTuple):
    """Across one region. `turns` are the spots after its start, from the region's origin."""

    length: float
    turns: tuple[Vec3, ...]


NO_WAY = Way(float("inf"), ())


@frozen
class Chart:
    """Shared by all searches. What obstacles have changed is kept under keys that name them."""

    regions: Memo[Region] = attrs.Factory(Memo)
    kinds: Memo[object] = attrs.Factory(Memo)
    borders: Memo[tuple[Spot, ...]] = attrs.Factory(Memo)
    gates: Memo[tuple[Gate, ...]] = attrs.Factory(Memo)
    ways: Memo[Way] = attrs.Factory(Memo)
    legs: Memo[bool] = attrs.Factory(Memo)
    searches: Iterator[int] = attrs.Factory(lambda: itertools.count(1))

    def count_search(self) -> None:
        if next(self.searches) % SEARCHES_UNUSED == 0:
            for memo in self.borders, self.gates, self.ways, self.legs:
                memo.age()


class Surveyor:
    """Fills in the chart where one search goes."""

    def __init__(self, chart: Chart, walker: Walker) -> None:
        self.chart, self.walker = chart, walker
        chart.count_search()
        self._centre_height = walker.shape.moving_spheres[0].centre.z
        self._dead_ends: dict[int, list[Lattice]] = {}
        self._obstacles = [
            (Box.around([Vec3(*Spot.of(each.position)[:3])]).grown(reach), each)
            for each in walker.obstacles
            for reach in [each.shape.reach + walker.wide.reach]
        ]

    def region(self, cell: int) -> Region | None:
        if region := self.chart.regions.get(cell):
            return region
        if (region := Region.of(self.walker.geometry, cell)) is None:
            return None
        # A token is much quicker to hash than the shape that it stands for.
        token = self.chart.kinds.get(region.kind) or self.chart.kinds.keep(region.kind, object())
        return self.chart.regions.keep(cell, attrs.evolve(region, kind=token))

    def gates(self, region: Region) -> tuple[Gate, ...]:
        key = region.cell, self._obstacles_in(region.box)
        if (known := self.chart.gates.get(key)) is not None:
            return known
        gates = []
        for border in region.borders:
            at = border.box, self._obstacles_in(border.box)
            if (spots := self.chart.borders.get(at)) is None:
                spots = self.chart.borders.keep(at, gates_on(border, region, self._among(at[1])))
            gates += [
                Gate(spot, region_beyond(border, spot), region.is_on_top(spot)) for spot in spots
            ]
        return self.chart.gates.keep(key, tuple(gates))

    def known_ways(self, region: Region, start: Spot) -> Callable[[Spot], Way | None]:
        """Looks up the ways from `start` that have been worked out, by their ends."""
        kind, first, ways = self._kind(region), _place(region, start), self.chart.ways
        return lambda end: ways.get((kind, first, _place(region, end)))

    def way(self, region: Region, start: Spot, goal: Goal) -> Slow[Way]:
        """Within the region. One that was found in a region of the same kind serves as well."""
        if goal.is_near_enough:
            return _way_along(region, (yield from self._cross(region, start, goal)))
        end = goal.spot
        key = _, first, last = self._kind(region), _place(region, start), _place(region, end)
        if known := self.chart.ways.get(key):
            return known
        # Most ways serve in both directions. They are sought in one, whichever is asked for first.
        if region.room and first > last and first[2] == last[2]:
            turns = (yield from self.way(region, end, Goal(start))).turns
            back = [start, *self.spots(region, Way(0.0, turns[-2::-1])), end]
            legs = itertools.pairwise(back)
            if turns and all(self.walker.walks(*leg, roomy=False) for leg in legs):
                return self.chart.ways.keep(key, _way_along(region, back))
        spots = yield from self._cross(region, start, goal)
        return self.chart.ways.keep(key, _way_along(region, spots))

    def spots(self, region: Region, way: Way) -> list[Spot]:
        return [Spot(*turn.plus(region.origin), region.cell) for turn in way.turns]

    def walks(self, start: Spot, end: Spot) -> bool:
        """Roomily, from any region to any."""
        near = self._obstacles_in(Box.around([Vec3(*start[:3]), Vec3(*end[:3])]))
        if (known := self.chart.legs.get(key := (start, end, near))) is None:
            known = self.chart.legs.keep(key, self._among(near).walks(start, end, roomy=True))
        return known

    def lattice(self, region: Region, start: Spot, *, roomy: bool) -> Lattice:
        walker = self._among(self._obstacles_in(region.box))
        spacing = OUTDOOR_SPACING if roomy and not region.room else SPACING
        return Lattice(walker, start, self._holds(region), roomy, spacing)

    def _holds(self, region: Region) -> Callable[[Spot], bool]:
        return functools.partial(region.holds, centre_height=self._centre_height)

    def _cross(self, region: Region, start: Spot, goal: Goal) -> Slow[list[Spot] | None]:
        walker, end = self._among(self._obstacles_in(region.box)), goal.spot
        eased = walker.eased(start)
        if eased and (spots := bend_round(walker, eased, end, self._holds(region))):
            return [start, *spots[1:-1], end]
        if not (region.room or region.pieces or walker.obstacles):
            # Bare terrain is two triangles, so any way across it is straight.
            if walker.walks(start, end, roomy=False):
                return [start, end]
            if not goal.is_near_enough:
                return None
        dead_ends = self._dead_ends.setdefault(region.cell, [])
        for lattice in dead_ends:
            if lattice.leads_to(start) and not (
                lattice.leads_to(end)
                or (goal.is_near_enough and any(map(goal.is_near_enough, lattice.came_from)))
            ):
                return None
        if not goal.is_near_enough and (yield from self._is_in_pocket(region, end, start)):
            return None
        lattices = [self.lattice(region, start, roomy=False)]
        if eased:
            lattices.insert(0, self.lattice(region, eased, roomy=True))
        for lattice in lattices:
            if spots := (yield from lattice.search(goal)):
                walks = functools.partial(walker.walks, roomy=lattice.roomy)
                tight = [start, *(yield from pull_tight(spots, walks))[1:]]
                return tight if lattice.roomy else _eased(walker, tight)
        dead_ends.append(lattice)
        return None

    def _is_in_pocket(self, region: Region, spot: Spot, start: Spot) -> Slow[bool]:
        """Whether the spot is in a nook that is shut off from the start, as behind a pillar."""
        pocket = self.lattice(region, spot, roomy=False)
        for _ in pocket.search(None):
            if len(pocket.came_from) > _LARGEST_POCKET:
                return False
            yield
        # A body that cannot climb out of a place may still be able to step down into it.
        origin, shape = spot.position.origin, self.walker.shape
        reach = Vec3(_POCKET_REACH, _POCKET_REACH)
        probe = pocket.walker.probe(spot.cell, origin.minus(reach), origin.plus(reach))
        return not pocket.leads_to(start) and not any(
            solid.is_floor and solid.bottom + z <= origin.z + shape.drop
            for solid, _, _, z, _ in probe.near.solids
            if solid.top + z > origin.z + shape.step_up
            if isinstance(solid, Face) or solid.top + z <= origin.z + shape.drop
        )

    def _kind(self, region: Region) -> Hashable:
        near = self._obstacles and self._obstacles_in(region.box)
        return (region.cell, near) if near else region.kind

    def _obstacles_in(self, box: Box) -> tuple[Obstacle, ...]:
        return tuple(each for reach, each in self._obstacles if reach.meets(box))

    def _among(self, obstacles: tuple[Obstacle, ...]) -> Walker:
        is_same = len(obstacles) == len(self.walker.obstacles)
        return self.walker if is_same else attrs.evolve(self.walker, obstacles=obstacles)


def _place(region: Region, spot: Spot) -> tuple[int, int, int]:
    """In millimetres from the region's origin, and not rounded at a round number."""
    x, y, z = region.origin
    return (
        int(1000 * (spot[0] - x) + 0.37),
        int(1000 * (spot[1] - y) + 0.37),
        int(1000 * (spot[2] - z) + 0.37),
    )


def _way_along(region: Region, spots: list[Spot] | None) -> Way:
    if not spots:
        return NO_WAY
    return Way(length_of(spots), tuple(Vec3(*spot[:3]).minus(region.origin) for spot in spots[1:]))


def _eased(walker: Walker, spots: list[Spot]) -> list[Spot]:
    """Moves each turn of a way through a narrow place off the wall, where that does no harm."""
    for index in range(1, len(spots) - 1):
        before, spot, after = spots[index - 1 : index + 2]
        eased = walker.eased(spot)
        if eased and all(
            walker.walks(*leg, roomy=False) for leg in ((before, eased), (eased, after))
        ):
            spots[index] = eased
    return spots

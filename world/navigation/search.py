"""One search: A* from gate to gate, which works out a way across a region only when it is next."""

import functools
import heapq
import itertools
from typing import NamedTuple

from portalspace.world import cells
from portalspace.world.navigation.chart import NO_WAY, Gate, Surveyor, Way
from portalspace.world.navigation.jumps import Jump, jumps_from
from portalspace.world.navigation.lattice import Goal, Lattice, pull_tight
from portalspace.world.navigation.regions import Region
from portalspace.world.navigation.route import Leap, Why
from portalspace.world.navigation.walker import SAME_LEVEL, Slow, Spot, length_of
from portalspace.world.vectors import Vec3

MAX_SWEEPS = 250_000
MAX_GATES = 50_000
"""A search gives up when it has made that many sweeps, or passed this many gates."""

# Outdoors, where nothing else bounds it, a route is at most this much longer than the line.
MAX_DETOUR = 3
DETOUR_ALLOWANCE = 500.0

# Over open land many routes are nearly equal, and trying them all would gain a few metres.
_FAR, _GREED_WHEN_FAR = 100.0, 0.5
_JUMP_COST = 5.0
_PUT_OFF_INDOORS, _PUT_OFF_OUTDOORS = 1e4, 30.0
_GATES_PER_SLICE = 50
# Outdoors there is always more land to try. After this many gates, the goal itself is looked at.
_LONG_SEARCH, _LARGEST_ENCLOSURE = 100, 30
_ARRIVED = 0


class Turn(NamedTuple):
    """A point of a route. A gate is only where the route happened to cross a border."""

    spot: Spot
    is_gate: bool = False
    jump: Vec3 | None = None


class _Visit(NamedTuple):
    """The body is at `spot` and about to cross `cell`. `way` brought it there, across `region`."""

    spot: Spot
    cell: int
    length: float
    before: "_Visit | None" = None
    region: Region | None = None
    way: Way | None = None
    jump: Jump | None = None


class Search:
    def __init__(self, surveyor: Surveyor, start: Spot, goal: Goal, leap: Leap | None) -> None:
        self._surveyor, self._start, self._goal, self._leap = surveyor, start, goal, leap
        self._waiting: list[tuple[int, int, _Visit]] = []
        self._order = itertools.count()
        self._visited: set[tuple[Spot, int]] = set()
        self._floors: dict[int, list[Lattice]] = {}
        self._longest = MAX_DETOUR * start.distance_to(goal.spot) + DETOUR_ALLOWANCE
        self._failure = Why.WALLED_OFF
        self._outdoor_gates, self._next_look = 0, _LONG_SEARCH
        self.nearest = start

    def run(self) -> Slow[list[Turn] | Why]:
        self._offer(next(self._order), _Visit(self._start, self._start.cell, 0.0, way=NO_WAY))
        surveyor, effort = self._surveyor, self._surveyor.walker.effort
        sweeps = effort.sweeps
        while self._waiting:
            _, order, visit = heapq.heappop(self._waiting)
            spot, cell, _, before, crossed, way, _ = visit
            if (spot, cell) in self._visited:
                continue
            if effort.sweeps > MAX_SWEEPS or len(self._visited) > MAX_GATES:
                return Why.TOO_FAR
            if effort.sweeps > sweeps + 10 or len(self._visited) % _GATES_PER_SLICE == 0:
                sweeps = effort.sweeps
                yield
            if way is None and before and crossed:
                goal = self._goal if cell == _ARRIVED else Goal(spot)
                way = yield from surveyor.way(crossed, before.spot, goal)
                self._offer_way(order, before, crossed, spot, cell, way)
            elif cell == _ARRIVED:
                return (yield from self._turns(visit))
            else:
                self._visited.add((spot, cell))
                self._outdoor_gates += not cells.is_indoors(cell)
                if self._outdoor_gates >= self._next_look:
                    self._next_look *= 4
                    if (yield from self._is_goal_enclosed()):
                        return Why.WALLED_OFF
                if region := surveyor.region(cell):
                    self._expand(visit, region)
                    if self._leap:
                        yield from self._offer_jumps(visit, region, self._leap)
        return self._failure

    def _expand(self, visit: _Visit, region: Region) -> None:
        here, goal = visit.spot, self._goal.spot
        if here.distance_to(goal) < self.nearest.distance_to(goal):
            self.nearest = here
        # To learn that there is no way up takes a search of the whole region, so it is put off.
        delay = _PUT_OFF_INDOORS if region.room else _PUT_OFF_OUTDOORS
        if region.cell == goal.cell:
            self._offer_way(next(self._order), visit, region, goal, _ARRIVED, None)
        known_way = self._surveyor.known_ways(region, here)
        for spot, beyond, is_perched in self._surveyor.gates(region):
            if (spot, beyond) in self._visited or (spot == here and visit.before):
                continue
            is_above = is_perched and spot.z > here.z + SAME_LEVEL
            is_doubtful = is_above and not self._surveyor.walks(here, spot)
            way = None if is_doubtful else known_way(spot)
            self._offer_way(
                next(self._order), visit, region, spot, beyond, way, delay * is_doubtful
            )

    def _offer_way(
        self,
        order: int,
        before: _Visit,
        region: Region,
        spot: Spot,
        cell: int,
        way: Way | None,
        penalty: float = 0.0,
    ) -> None:
        """A way that is not known yet is hoped to be straight."""
        if way is not NO_WAY:
            length = before.length + (way.length if way else before.spot.distance_to(spot))
            if region.room or length + spot.distance_to(self._goal.spot) <= self._longest:
                self._offer(order, _Visit(spot, cell, length, before, region, way), penalty)
            else:
                self._failure = Why.TOO_FAR

    def _offer(self, order: int, visit: _Visit, penalty: float = 0.0) -> None:
        """A way keeps its `order` once it is worked out, so ties fall as if it had been known."""
        left = visit.spot.distance_to(self._goal.spot)
        if left > _FAR and not (visit.region and visit.region.room):
            left += _GREED_WHEN_FAR * (left - _FAR)
        millimetres = int(1000 * (visit.length + left + penalty) + 0.37)
        heapq.heappush(self._waiting, (millimetres, order, visit))

    def _is_goal_enclosed(self) -> Slow[bool]:
        """Whether the goal can be walked to from only a few gates, and none that was reached."""
        surveyor, goals = self._surveyor, [(self._goal, self._goal.spot.cell)]
        seen = {self._goal.spot}
        for goal, cell in goals:
            region = surveyor.region(cell)
            if region is None or len(goals) > _LARGEST_ENCLOSURE:
                return False
            entries = [Gate(self._start, _ARRIVED, False)] * (self._start.cell == cell)
            for spot, beyond, _ in (*entries, *surveyor.gates(region)):
                if spot in seen or (yield from surveyor.way(region, spot, goal)) is NO_WAY:
                    continue
                if beyond == _ARRIVED or (spot, cell) in self._visited:
                    return False
                seen.add(spot)
                goals.append((Goal(spot), beyond))
        # A jump may yet lead in, unless those round the goal have been tried.
        return not self._leap or self._goal.spot.cell in self._floors

    def _offer_jumps(self, visit: _Visit, region: Region, leap: Leap) -> Slow[None]:
        floors = self._floors.setdefault(region.cell, [])
        if any(floor.has_reached(visit.spot) for floor in floors):
            return
        if not (yield from self._is_broken(visit.spot, region)):
            return
        floors.append(floor := self._surveyor.lattice(region, visit.spot, roomy=False))
        yield from floor.search(None)
        for jump in (yield from jumps_from(floor, leap)):
            path = [*floor.path_to(jump.edge), jump.take_off]
            length = length_of(path)
            way = Way(length, tuple(Vec3(*spot[:3]).minus(region.origin) for spot in path[1:]))
            length += visit.length + _JUMP_COST + jump.take_off.distance_to(jump.landing)
            self._offer(
                next(self._order),
                _Visit(jump.landing, jump.landing.cell, length, visit, region, way, jump),
            )

    def _is_broken(self, here: Spot, region: Region) -> Slow[bool]:
        """Whether a jump may help here. Outdoors it is only tried near the route's two ends."""
        if region.cell in (self._goal.spot.cell, self._start.cell):
            return True
        if not region.room:
            return False
        gates = self._surveyor.gates(region)
        if len({gate.beyond for gate in gates}) < len({each.beyond for each in region.borders}):
            return True
        for gate in gates:
            if (yield from self._surveyor.way(region, here, Goal(gate.spot))) is NO_WAY:
                return True
        return False

    def _turns(self, last: _Visit) -> Slow[list[Turn]]:
        visits = [last]
        while before := visits[-1].before:
            visits.append(before)
        turns = [Turn(self._start)]
        for visit in reversed(visits[:-1]):
            assert visit.region is not None
            assert visit.way is not None
            spots = self._surveyor.spots(visit.region, visit.way)
            if visit.jump:
                walks = functools.partial(self._surveyor.walker.walks, roomy=False)
                tight = yield from pull_tight([turns[-1].spot, *spots], walks)
                turns += [*map(Turn, tight[1:]), Turn(visit.spot, jump=visit.jump.velocity)]
            elif visit is last:
                turns += map(Turn, spots)
            else:
                turns += [*map(Turn, spots[:-1]), Turn(visit.spot, is_gate=True)]
        return turns

"""Takes out of a route the kinks that its gates put in."""

from portalspace.world import cells
from portalspace.world.navigation.chart import Surveyor
from portalspace.world.navigation.lattice import OUTDOOR_SPACING, Goal, Lattice, pull_tight
from portalspace.world.navigation.search import Turn
from portalspace.world.navigation.walker import Slow, Spot, length_of

# Outdoor gates are far apart, so a route shorter than this is worth a second look.
_SHORT = 60.0


def smooth(surveyor: Surveyor, turns: list[Turn], goal: Goal) -> Slow[list[Turn]]:
    is_over_land = any(turn.is_gate and not cells.is_indoors(turn.spot.cell) for turn in turns)
    turns = yield from _without_gates(surveyor, turns)
    start, length = turns[0].spot, length_of(turn.spot for turn in turns)
    is_roundabout = 1.1 * start.distance_to(goal.spot) + 1 < length < _SHORT
    if is_over_land and is_roundabout and not any(turn.jump for turn in turns):
        shorter = yield from _direct(surveyor, start, goal, length)
        if shorter and length_of(turn.spot for turn in shorter) < length:
            return shorter
    return turns


def _without_gates(surveyor: Surveyor, turns: list[Turn]) -> Slow[list[Turn]]:
    """Goes from corner to corner where it can, and otherwise to the farthest gate in sight."""
    eased = surveyor.walker.eased(turns[0].spot)
    kept, here = [turns[0]], 0
    while here + 1 < len(turns):
        start = eased if here == 0 and eased else turns[here].spot
        clear = here + 1
        while not turns[clear].jump and (corner := _next_corner(turns, clear, start)):
            blocked = corner + 1
            tried = corner
            while clear + 1 < blocked:
                if surveyor.walks(start, turns[tried].spot):
                    clear = tried
                else:
                    blocked = tried
                tried = (clear + blocked) // 2
                yield
            if clear < corner:
                break
        kept.append(turns[here := clear])
    return kept


def _next_corner(turns: list[Turn], reached: int, start: Spot) -> int | None:
    """The first turn after `reached` that is no gate, if it is worth trying to walk straight to."""
    corner = reached + 1
    if corner == len(turns) or turns[corner].jump:
        return None
    while turns[corner].is_gate and corner + 1 < len(turns) and not turns[corner + 1].jump:
        corner += 1
    if turns[reached].is_gate:
        return corner
    # A corner that still bends the way it did in its own region is still needed.
    spot = turns[reached].spot
    was = _bend(turns[reached - 1].spot, spot, turns[reached + 1].spot)
    is_needed = was * _bend(start, spot, turns[corner].spot) > 0 and cells.is_indoors(spot.cell)
    return None if is_needed else corner


def _bend(first: Spot, second: Spot, third: Spot) -> float:
    """Positive if the way through three spots turns left."""
    return (second.x - first.x) * (third.y - second.y) - (second.y - first.y) * (third.x - second.x)


def _direct(surveyor: Surveyor, start: Spot, goal: Goal, longest: float) -> Slow[list[Turn] | None]:
    """A search that pays no heed to regions, among the spots that a shorter route could pass."""
    walker = surveyor.walker
    lattice = Lattice(
        walker,
        walker.eased(start) or start,
        lambda spot: start.distance_to(spot) + spot.distance_to(goal.spot) < longest,
        roomy=True,
        spacing=OUTDOOR_SPACING,
    )
    if (spots := (yield from lattice.search(goal))) is None:
        return None
    tight = yield from pull_tight(spots, surveyor.walks)
    return [Turn(start), *map(Turn, tight[1:])]

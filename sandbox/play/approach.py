"""Leading a player to what it wants. The client does the walking, and the server waits."""

from collections.abc import Generator

from portalspace.sandbox.model import walls
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Player, Thing
from portalspace.sandbox.play import motions

_POLL_INTERVAL = 0.1
_TIME_LIMIT = 15.0
_RUN_BEYOND = 7.5
_ROUNDING = 0.01
# A walking creature's position is up to one stride old.
_STRIDE = 3.5


def within_reach(player: Player, target: Thing, reach: float | None = None) -> bool:
    slack = _STRIDE if isinstance(target, Creature) and target.walking else _ROUNDING
    is_near = player.gap_to(target) <= (reach or target.template.use_radius) + slack
    # Things can be used through a wall, as on ACE, but not struck.
    return is_near and (reach is None or walls.in_line_of_sight(player, target))


def interrupt(player: Player) -> None:
    player.visit.approaches += 1


def approach(
    player: Player, target: Thing, *, turn: bool = True, reach: float | None = None
) -> Generator[float, None, bool]:
    """Whether the player got there. With a `reach`, it is sent closer than it needs to come."""
    interrupt(player)
    number, deadline = player.visit.approaches, player.realm.now + _TIME_LIMIT
    if not target.placed:
        return False
    if within_reach(player, target, reach):
        if turn:
            yield motions.turn_to(player, target)
        return target.placed and player.alive
    _lead(player, target, motions.ARRIVAL_GAP if reach else target.template.use_radius)
    while True:
        yield _POLL_INTERVAL
        if player.visit.approaches != number:
            return False
        arrived = target.placed and within_reach(player, target, reach)
        if arrived or not target.placed or player.realm.now >= deadline:
            player.motion = motions.standing(player)
            return arrived


def _lead(player: Player, target: Thing, gap: float) -> None:
    run = player.position.distance_to(target.position) >= _RUN_BEYOND
    if target.role is Role.PORTAL:
        motions.go_to(player, target.position, run=run, run_rate=player.run_rate)
    else:
        motions.go_after(player, target, run=run, run_rate=player.run_rate, gap=gap)

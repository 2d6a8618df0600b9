"""Walking a route, from where it was last left."""

import logging
import math
from collections.abc import Callable
from functools import partial

import attrs

from portalspace import ActionError, CharacterDead, Client, NoRoute, NotInWorld, Position, TooBusy
from portalspace.kit.arbiter import Chore, Finished, Part
from portalspace.kit.nav.route import NavKind, NavRoute
from portalspace.kit.nav.waypoints import JumpOff, MapPoint, Point
from portalspace.kit.parts import common

logger = logging.getLogger("portalspace.kit")

_STRAYED = 60.0
"""From further off than this, it first goes back to where it left the route."""


@attrs.define
class Patrolling(Part):
    """Plays a route. One of the kind `once` ends the bot. A waypoint that fails twice is skipped.

    A .nav file names no dungeon, so give a place on the route as `start` if the character may
    begin elsewhere. A route that repeats is joined at its nearest point.
    """

    route: NavRoute
    start: Position | None = attrs.field(default=None, converter=common.to_place, kw_only=True)
    on_command: Callable[[str], object] | None = attrs.field(default=None, kw_only=True)
    _skipped: set[str] = attrs.field(factory=set, init=False)
    _step: int | None = attrs.field(default=None, init=False)
    """How many waypoints have been passed."""
    _left_at: Position | None = attrs.field(default=None, init=False)
    _failed_step: int | None = attrs.field(default=None, init=False)

    def prepare(self, client: Client) -> None:
        # An errand may take the character away before the first step.
        self.start = self.start or client.player.position

    def chore(self, client: Client) -> Chore | None:
        if self.route.kind is NavKind.FOLLOW:
            run = partial(client.run_route, self.route)
            return Chore(f"following {self.route.leader}", "the route says so", run)
        if not self.route.waypoints:
            return None
        return Chore("patrolling", "nothing else needs doing", partial(self._patrol, client))

    async def _patrol(self, client: Client) -> None:
        await self._rejoin(client)
        order = self._order()
        step = self._nearest_step(client, order) if self._step is None else self._step
        # It returns after a lap at most, since a lap may take no time at all.
        while step < len(order):
            self._step, end = step, step + 1
            # A jump is played with the point before it, which must then be reached exactly.
            while end < len(order) and isinstance(self.route.waypoints[order[end]], JumpOff):
                end += 1
            try:
                await self._play(client, order[step:end], end)
                step = end
            finally:
                if client.in_world and not client.character.dead:
                    self._left_at = client.player.position or self._left_at
        if self.route.kind is NavKind.ONCE:
            raise Finished("the route has ended")
        self._step = 0

    async def _rejoin(self, client: Client) -> None:
        place = self._left_at or self.start
        if place and client.distance_to(place) > _STRAYED:
            try:
                await client.go_to(place, within=2.0)
            except NoRoute:
                self._left_at = self._step = None
                raise

    async def _play(self, client: Client, indexes: list[int], next_step: int) -> None:
        leg = NavRoute(tuple(self.route.waypoints[index] for index in indexes))
        try:
            await client.run_route(leg, on_command=self.on_command or self._skip)
            self._failed_step = None
        except (CharacterDead, NotInWorld, TooBusy):
            raise
        except ActionError:
            if self._failed_step == self._step:
                self._step = next_step
            else:
                self._failed_step = self._step
            raise

    def _skip(self, command: str) -> None:
        if command not in self._skipped:
            self._skipped.add(command)
            logger.warning("the route's %r is a plugin's command, and is skipped", command)

    def _order(self) -> list[int]:
        """The waypoints of one lap, by their indexes."""
        out = list(range(len(self.route.waypoints)))
        return out + out[-2:0:-1] if self.route.kind is NavKind.LINEAR else out

    def _nearest_step(self, client: Client, order: list[int]) -> int:
        position = client.player.position
        if self.route.kind is NavKind.ONCE or position is None:
            return 0
        here = MapPoint.of(position)

        def distance(step: int) -> float:
            waypoint = self.route.waypoints[order[step]]
            return math.dist(here, waypoint.at) if isinstance(waypoint, Point) else math.inf

        return min(range(len(order)), key=distance)

"""Walking a route, from where it was last left."""

import math
from collections.abc import Callable
from functools import partial

import attrs

from portalspace import (
    ActionError,
    CharacterDead,
    Client,
    NoRoute,
    NotInWorld,
    Position,
    SpellFizzled,
    TooBusy,
)
from portalspace.kit.arbiter import Chore, Finished, Part
from portalspace.kit.nav.route import NavKind, NavRoute
from portalspace.kit.nav.waypoints import (
    ChatLine,
    Checkpoint,
    JumpOff,
    MapPoint,
    NavWaypoint,
    Pause,
    Point,
)
from portalspace.kit.parts import common

_STRAYED = 60.0
"""From further off than this, it first goes back to where it left the route."""

_WALKED_TO = Point, Checkpoint


@attrs.define
class Patrolling(Part):
    """Plays a route. One of the kind `once` ends the bot. A waypoint that fails twice is skipped.

    A .nav file names no dungeon, so give a place on the route as `start` if the character may
    begin elsewhere. A route that repeats is joined at its nearest point.
    """

    route: NavRoute
    start: Position | None = attrs.field(default=None, converter=common.to_place, kw_only=True)
    on_command: Callable[[str], object] | None = attrs.field(default=None, kw_only=True)
    _lines: set[str] = attrs.field(factory=set, init=False)
    _step: int | None = attrs.field(default=None, init=False)
    """How many waypoints have been passed."""
    _left_at: Position | None = attrs.field(default=None, init=False)
    _failed_step: int | None = attrs.field(default=None, init=False)
    _pause_ends: float | None = attrs.field(default=None, init=False)
    _reached: Position | None = attrs.field(default=None, init=False)
    """Where it last arrived at a point."""
    _missed: int = attrs.field(default=0, init=False)
    """How many points have been skipped since then."""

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
        if self._missed > 1:  # Something has carried it off, as a portal storm does.
            self._left_at, self._missed = self._reached, 0
        place = self._left_at or self.start
        if place and client.distance_to(place) > _STRAYED:
            try:
                await client.go_to(place, within=2.0)
            except NoRoute:
                self._left_at = self._step = self._pause_ends = None
                raise

    async def _play(self, client: Client, indexes: list[int], next_step: int) -> None:
        first, *jumps = (self.route.waypoints[index] for index in indexes)
        leg = NavRoute((self._what_is_left(client, first), *jumps))
        try:
            await client.run_route(leg, on_command=self.on_command or self._skipper(first))
        except (CharacterDead, NotInWorld, SpellFizzled, TooBusy):
            raise
        except ActionError:
            if self._failed_step == self._step:
                self._step, self._pause_ends = next_step, None
                self._missed += isinstance(first, _WALKED_TO)
            else:
                self._failed_step = self._step
            raise
        self._failed_step = self._pause_ends = None
        if isinstance(first, _WALKED_TO):
            self._reached, self._missed = client.player.position, 0

    def _what_is_left(self, client: Client, waypoint: NavWaypoint) -> NavWaypoint:
        """A pause that began afresh after each interruption might never end."""
        if not isinstance(waypoint, Pause):
            return waypoint
        if self._pause_ends is None:
            self._pause_ends = client.now + waypoint.milliseconds / 1000
            return waypoint
        return Pause(waypoint.at, max(1000 * (self._pause_ends - client.now), 0))

    def _skipper(self, waypoint: NavWaypoint) -> Callable[[str], object] | None:
        """Without a handler `run_route` warns of a plugin's command, and once is enough."""
        if isinstance(waypoint, ChatLine) and waypoint.text not in self._lines:
            self._lines.add(waypoint.text)
            return None
        return lambda command: None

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
            return math.dist(here, waypoint.at) if isinstance(waypoint, _WALKED_TO) else math.inf

        return min(range(len(order)), key=distance)

"""Journeys, portals and recalls."""

import contextlib
import inspect
import logging
from collections.abc import Callable
from typing import NamedTuple

from portalspace.actors.character.arguments import Thing
from portalspace.actors.errors import ActionTimedOut, TargetGone
from portalspace.actors.features.travel.actions import Die, Recall
from portalspace.actors.features.travel.journeys import ExtendAtlas, GoTo, RouteTo
from portalspace.api.chat_lines import action_of_line, is_for_a_plugin
from portalspace.api.playable import Playable
from portalspace.api.verbs.finding import Finding
from portalspace.hosting.atlas_file import read_atlas, write_atlas
from portalspace.hosting.paths import AnyPath
from portalspace.net.passwords import hide_passwords
from portalspace.world.motion.orders import Target
from portalspace.world.navigation.atlas import Atlas
from portalspace.world.navigation.journey import PORTAL_REACH
from portalspace.world.navigation.route import Route
from portalspace.world.position import InvalidPosition, Position

logger = logging.getLogger("portalspace.kit")

_APPEARING = 3.0
"""What is in view comes some time after an arrival, so a name is waited for this long."""


class _Goal(NamedTuple):
    place: Position | Target
    within: float
    any_height: bool = False


class TravelVerbs(Finding):
    async def go_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        run: bool = True,
        jumps: bool = True,
        teleports: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Finds a way to a position, a thing, a name or coordinates, and returns there.

        It opens doors, tries the keys that it carries, and takes the atlas's portals and recalls
        where they save time. Raises NoRoute, Blocked or TargetGone.
        """
        place, within, any_height = await self._goal_of(goal, within)
        action = GoTo(
            place, within, any_height=any_height, jumps=jumps, teleports=teleports, running=run
        )
        await self._do(action, timeout)

    async def route_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        jumps: bool = True,
        teleports: bool = True,
        timeout: float | None = None,
    ) -> Route:
        """Returns the route that `go_to` would set out on, without moving. Raises NoRoute."""
        place, within, any_height = await self._goal_of(goal, within)
        action = RouteTo(place, within, any_height=any_height, jumps=jumps, teleports=teleports)
        route: Route = await self._do(action, timeout)
        return route

    async def run_route(
        self,
        route: Playable,
        *,
        on_command: Callable[[str], object] | None = None,
        laps: int | None = None,
        start: int | None = None,
    ) -> None:
        """Plays a `kit.NavRoute`. One that loops goes on for so many `laps`, or until cancelled.

        A plugin's command goes to `on_command`, which may be async, and never to the server.
        """
        if not isinstance(route, Playable):
            raise TypeError(f"a route is a kit.NavRoute, as NavRoute.load gives, not {route!r}")
        if laps is not None and laps < 1:
            raise ValueError(f"laps must be 1 or more, not {laps}")
        skipped: set[str] = set()

        async def enter(line: str) -> None:
            if not is_for_a_plugin(line):
                if line.strip():
                    await self._perform(action_of_line(line), None)
            elif on_command is not None:
                if inspect.isawaitable(handling := on_command(line.strip())):
                    await handling
            elif line not in skipped:
                skipped.add(line)
                shown = hide_passwords(line)
                logger.warning("skipped a plugin's command, for want of on_command=: %r", shown)

        await route.play(self, enter, laps, start)

    async def recall(self, to: str = "lifestone", *, timeout: float | None = None) -> None:
        """Recalls to the "lifestone", "hometown", "marketplace", "house" or "mansion".

        A player killer may also recall to the "pk_arena" or the "pkl_arena".
        """
        await self._do(Recall(to), timeout)

    async def die(self, *, timeout: float | None = None) -> None:
        """Kills the character, at the usual cost, and returns when it is alive again."""
        await self._do(Die(), timeout)

    async def load_atlas(self, source: AnyPath | Atlas, *, timeout: float | None = None) -> None:
        """Adds a file's portals and recalls to those that are known. Raises ConfigError."""
        atlas = source if isinstance(source, Atlas) else read_atlas(source)
        await self._do(ExtendAtlas(atlas), timeout)

    async def save_atlas(self, path: AnyPath) -> None:
        """Replaces the file with `character.atlas`, whole or not at all. Raises ConfigError."""
        write_atlas(path, self.character.atlas)

    async def _goal_of(self, goal: Position | str | Thing, within: float) -> _Goal:
        if isinstance(goal, Position):
            return _Goal(self._position(goal), within)
        if not isinstance(goal, str):
            return _Goal(self._target(goal), within)
        try:
            # Only map coordinates, which have no height, take the one that they are given.
            has_no_height = Position.parse(goal, height=1.0) != Position.parse(goal)
            return _Goal(self._position(goal), within, has_no_height)
        except InvalidPosition:
            if any(map(str.isdigit, goal)) and not self._named(goal, within):
                raise
        with contextlib.suppress(ActionTimedOut):
            named: _Goal = await self._until(lambda _: self._named(goal, within), _APPEARING)
            return named
        raise TargetGone(f"nothing in view or in the atlas is called {goal!r}")

    def _named(self, name: str, within: float) -> _Goal | None:
        if thing := self.nearest(name):
            return _Goal(self._target(thing), within)
        wanted, known = name.strip().casefold(), self.character.atlas.portals
        entrances = [each.entrance for each in known if each.name.casefold() == wanted]
        entrance = min(entrances, key=self.distance_to, default=None)
        return _Goal(entrance, max(within, PORTAL_REACH)) if entrance else None

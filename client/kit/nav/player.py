"""Plays the waypoints of a VTank route."""

import contextlib
import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence

from portalspace import (
    ActionError,
    ActionTimedOut,
    Arrived,
    Blocked,
    Client,
    Entity,
    InvalidPosition,
    Kind,
    NoRoute,
    Position,
    TargetGone,
)
from portalspace.kit.nav import waypoints as w
from portalspace.kit.object_classes import object_class
from portalspace.kit.parts.common import cast
from portalspace.world.motion.formulas import MAX_SPEED, WALK_SPEED

WITHIN = 2.0
"""How near a point counts as reached, in metres. One before a jump is walked to more closely."""

_TAKE_OFF = 0.2
_LONGEST_BLIND_LEG = 100.0
_NEAR_THE_TARGET = 30.0
_APPEARING, _AGREEING, _TELEPORTING = 5.0, 10.0, 60.0
_CHECKS = 3
_SHORTEST_LAP = 1.0

_SIDEWAYS = {"forward": 0, "left": -90, "right": 90}
_SIDESTEP, _FASTEST_SIDESTEP = WALK_SPEED / 2, 3.75

Enter = Callable[[str], Awaitable[None]]


class Player:
    """`enter` takes each line of chat."""

    def __init__(self, client: Client, waypoints: Sequence[w.NavWaypoint], enter: Enter) -> None:
        self._client, self._waypoints, self._enter = client, waypoints, enter

    def nearest(self) -> int:
        """The number of the point that is nearest to the character, or 0 if there is none."""
        points = (n for n, each in enumerate(self._waypoints) if isinstance(each, _WALKED_TO))
        return min(points, key=lambda n: self._metres_to(self._waypoints[n].at), default=0)

    async def play(self, laps: Iterator[Sequence[int]]) -> None:
        """Each lap is the numbers of its waypoints. An error gains a note that names its own."""
        earliest = self._client.now
        for lap in laps:
            await self._client.sleep(max(earliest - self._client.now, 0.0))
            earliest = self._client.now + _SHORTEST_LAP
            for number, following in itertools.pairwise((*lap, lap[0])):
                try:
                    await self._play(self._waypoints[number], self._waypoints[following])
                except ActionError as error:
                    error.add_note(f"at waypoints[{number}]: {self._waypoints[number]!r}")
                    raise

    async def follow(self, name: str, guid: int) -> None:
        await self._client.follow(await self._find(name, guid))

    async def _play(self, waypoint: w.NavWaypoint, following: w.NavWaypoint) -> None:
        client = self._client
        within = _TAKE_OFF if isinstance(following, w.JumpOff) else WITHIN
        match waypoint:
            case w.Point():
                await self._walk_to(waypoint.at, within)
            case w.Checkpoint():
                await self._check_in(waypoint.at, within)
            case w.Pause():
                await client.sleep(waypoint.milliseconds / 1000)
            case w.ChatLine():
                await self._enter(waypoint.text)
            case w.RecallSpell():
                await cast(client, waypoint.spell)
                await client.wait_for(Arrived, timeout=_TELEPORTING)
            case w.PortalById():
                await self._go_through(await self._find("", waypoint.guid))
            case w.OpenShop():
                await client.browse(await self._find(waypoint.name, waypoint.guid))
            case w.UsePortal():
                await self._go_through(await self._find_target(waypoint))
            case w.UseNpc():
                await client.use(await self._find_target(waypoint))
            case w.JumpOff():
                await self._jump(waypoint)

    def _position(self, point: w.MapPoint) -> Position:
        return point.position(near=self._client.player.position)

    def _metres_to(self, point: w.MapPoint, start: Position | None = None) -> float:
        start = start or self._client.player.position
        return start.horizontal_distance_to(self._position(point)) if start else float("inf")

    async def _walk_to(self, point: w.MapPoint, within: float) -> None:
        """A route may lead off a cliff, where the planner would not. VTank just walks on."""
        try:
            await self._client.go_to(self._position(point), within=within, teleports=False)
        except InvalidPosition:  # A dungeon's point may lie past the edge of the outdoor world.
            raise NoRoute(f"{point} is not on the map") from None
        except NoRoute:
            if self._metres_to(point) > _LONGEST_BLIND_LEG:
                raise
            await self._client.move_to(self._position(point), within=within)

    async def _check_in(self, point: w.MapPoint, within: float) -> None:
        client = self._client

        def is_agreed() -> bool:
            reported = client.player.reported_position
            return reported is not None and self._metres_to(point, reported) <= WITHIN

        for _ in range(_CHECKS):
            await self._walk_to(point, min(within, WITHIN / 2))
            with contextlib.suppress(ActionTimedOut):
                await client.wait_until(is_agreed, timeout=_AGREEING)
                return
        raise Blocked(f"the server does not see the character at {self._position(point)}")

    async def _go_through(self, portal: Entity) -> None:
        await self._client.use(portal)
        if portal.kind is not Kind.PORTAL:
            await self._client.wait_for(Arrived, timeout=_TELEPORTING)

    async def _jump(self, jump: w.JumpOff) -> None:
        """A jump to the side is made facing that way, so that no key is ever left held."""
        client, abilities = self._client, self._client.character.abilities
        if jump.direction == "forward":
            speed = WALK_SPEED if jump.shift else MAX_SPEED
        else:
            rate = abilities.run_rate(1.0) if abilities and not jump.shift else 1.0
            speed = min(_SIDESTEP * rate, _FASTEST_SIDESTEP)
        await client.turn_to(float(jump.heading + _SIDEWAYS[jump.direction]))
        await client.jump(min(jump.milliseconds / 1000, 1.0), speed=speed)

    async def _find(self, name: str, guid: int) -> Entity:
        """On another server the GUID is another thing's, so the name decides if there is one."""
        client = self._client

        def look() -> Entity | None:
            named = client.find(name.strip() or None)
            same = [each for each in named if each.guid == guid]
            return next(iter(same or (named if name.strip() else ())), None)

        return await self._await(look, name.strip() or f"0x{guid:08X}")

    async def _find_target(self, waypoint: w.NamedWaypoint) -> Entity:
        def rank(thing: Entity) -> tuple[bool, float]:
            is_other = object_class(thing.description) != waypoint.object_class
            return is_other, self._metres_to(waypoint.target, thing.position)

        def look() -> Entity | None:
            named = self._client.find(waypoint.name)
            near = (each for each in named if rank(each)[1] < _NEAR_THE_TARGET)
            return min(near, key=rank, default=None)

        if look() is None:
            await self._walk_to(waypoint.target, 2 * WITHIN)
        return await self._await(look, waypoint.name.strip())

    async def _await(self, look: Callable[[], Entity | None], name: str) -> Entity:
        try:
            return await self._client.wait_until(look, timeout=_APPEARING)
        except ActionTimedOut:
            raise TargetGone(f"{name!r} is not where the route expects it") from None


_WALKED_TO = (w.Point, w.Checkpoint)

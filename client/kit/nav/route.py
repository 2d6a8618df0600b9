"""A VTank route, and its .nav file."""

import enum
import itertools
import math
import os
from collections.abc import Iterable, Iterator, Sequence

import attrs
from attrs.validators import deep_iterable, instance_of

from portalspace import Client, Position
from portalspace.hosting.paths import replace_file
from portalspace.kit.nav import layout
from portalspace.kit.nav.player import Enter, Player
from portalspace.kit.nav.waypoints import JumpOff, NavWaypoint, Point, check_line
from portalspace.kit.vtank_lines import VTankLines, signed
from portalspace.world.motion.formulas import GRAVITY, WALK_SPEED
from portalspace.world.navigation.route import Leap, Route
from portalspace.world.vectors import Vec3

_HEADER = "uTank2 NAV 1.2"


class NavKind(enum.StrEnum):
    """A circular route loops, and a linear one goes back and forth. The file counts from 1."""

    CIRCULAR = "circular"
    LINEAR = "linear"
    FOLLOW = "follow"
    ONCE = "once"


@attrs.frozen
class NavRoute:
    """A follow route has no waypoints, but the name and the GUID of its leader."""

    waypoints: tuple[NavWaypoint, ...] = attrs.field(
        default=(),
        converter=tuple[NavWaypoint, ...],
        validator=deep_iterable(instance_of(NavWaypoint)),
        repr=lambda waypoints: f"<{len(waypoints)}>",
    )
    kind: NavKind = attrs.field(default=NavKind.ONCE, converter=NavKind)
    leader: str = attrs.field(default="", validator=check_line)
    leader_guid: int = 0

    def __attrs_post_init__(self) -> None:
        if self.kind is NavKind.FOLLOW and self.waypoints:
            raise ValueError("a follow route has no waypoints")

    @classmethod
    def along(cls, positions: Iterable[Position], kind: NavKind | str = "once") -> "NavRoute":
        return cls(tuple(map(Point, positions)), kind)

    @classmethod
    def of(cls, route: Route, leap: Leap) -> "NavRoute":
        """A planned route, for a character whose best jump is `leap`."""
        waypoints: list[NavWaypoint] = [Point(route.waypoints[0].position)]
        for before, after in itertools.pairwise(route.waypoints):
            if after.jump:
                waypoints.append(_jump_off(before.position, after.position, after.jump, leap))
            waypoints.append(Point(after.position))
        return cls(tuple(waypoints))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "NavRoute":
        """Raises ConfigError, with the line, if the file is damaged."""
        lines = VTankLines(path)
        if lines.text("its first line").lower().split() != _HEADER.lower().split():
            lines.fail(f"a VTank route begins with {_HEADER!r}")
        kind = list(NavKind)[lines.integer("the route's type", 1, len(NavKind)) - 1]
        if kind is NavKind.FOLLOW:
            route = cls((), kind, lines.text("the leader's name").strip(), layout.read_guid(lines))
        else:
            count = lines.integer("the number of waypoints", 0)
            route = cls(tuple(layout.read_waypoint(lines) for _ in range(count)), kind)
        if not lines.at_end:
            lines.fail(f"the route of {len(route.waypoints)} waypoints ends here, but more follows")
        return route

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file whole or not at all. Raises ConfigError."""
        replace_file(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return "".join(f"{layout.line_of(value)}\r\n" for value in self._values()).encode()

    async def play(self, client: Client, enter: Enter, laps: int | None, start: int | None) -> None:
        """`client.run_route` calls this."""
        player, count = Player(client, self.waypoints, enter), len(self.waypoints)
        if start is not None and not 0 <= start < count:
            raise ValueError(f"start must be the index of one of {count} waypoints, not {start}")
        if self.kind is NavKind.FOLLOW:
            await player.follow(self.leader, self.leader_guid)
        elif self.waypoints:
            if start is None:
                start = 0 if self.kind is NavKind.ONCE else player.nearest()
            await player.play(itertools.islice(self._laps(start), laps))

    def _laps(self, start: int) -> Iterator[Sequence[int]]:
        forth = range(len(self.waypoints))
        if self.kind is NavKind.ONCE:
            return iter([forth[start:]])
        lap = [*forth, *forth[-2:0:-1]] if self.kind is NavKind.LINEAR else [*forth]
        return itertools.repeat(lap[start:] + lap[:start])

    def _values(self) -> Iterator[object]:
        yield from (_HEADER, list(NavKind).index(self.kind) + 1)
        if self.kind is NavKind.FOLLOW:
            yield from (self.leader, signed(self.leader_guid))
            return
        yield len(self.waypoints)
        for waypoint in self.waypoints:
            yield from layout.values_of(waypoint)


def _jump_off(start: Position, end: Position, velocity: Vec3, leap: Leap) -> JumpOff:
    """VTank jumps at a walk or a run. This takes the nearer, and the power to suit it."""
    east, north, rise = start.offset_to(end)
    planned = math.hypot(velocity.x, velocity.y)
    is_walk = abs(planned - WALK_SPEED) < abs(planned - leap.speed)
    seconds = math.hypot(east, north) / (WALK_SPEED if is_walk else leap.speed)
    # A lower jump than the planned one might not clear the edge.
    upward = max(rise / seconds + GRAVITY * seconds / 2, velocity.z)
    power = min(upward**2 / (2 * GRAVITY) / leap.height, 1.0)
    return JumpOff(start, round(start.bearing_to(end), 1), round(1000 * power), is_walk)

"""A VTank route, and its .nav file."""

import enum
import os
from collections.abc import Iterable, Iterator

import attrs
from attrs.validators import deep_iterable, instance_of

from portalspace import Position
from portalspace.hosting.paths import replace_file
from portalspace.kit.nav import layout
from portalspace.kit.nav.waypoints import NavWaypoint, Point, check_line
from portalspace.kit.vtank_lines import VTankLines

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
        text = "".join(f"{layout.line_of(value)}\r\n" for value in self._values())
        replace_file(path, text.encode())

    def _values(self) -> Iterator[object]:
        yield from (_HEADER, list(NavKind).index(self.kind) + 1)
        if self.kind is NavKind.FOLLOW:
            yield from (self.leader, layout.signed(self.leader_guid))
            return
        yield len(self.waypoints)
        for waypoint in self.waypoints:
            yield from layout.values_of(waypoint)

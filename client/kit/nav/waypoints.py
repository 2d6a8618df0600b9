"""The kinds of waypoint in a VTank route."""

import math
from typing import Any, Literal, NamedTuple

import attrs
from attrs.validators import ge, in_, le

from portalspace import MapCoordinates, Position, Vec3
from portalspace.kit.object_classes import ObjectClass

_METRES_PER_UNIT = 240.0
_WIDEST_DUNGEON = 1500.0

Direction = Literal["forward", "left", "right"]


class MapPoint(NamedTuple):
    """All three are in map units of 240 m. It names no cell."""

    east: float = 0.0
    north: float = 0.0
    height: float = 0.0

    @classmethod
    def of(cls, position: Position) -> "MapPoint":
        north, east = MapCoordinates.of(position.cell, position.origin)
        return cls(east, north, position.origin.z / _METRES_PER_UNIT)

    def position(self, near: Position | None = None) -> Position:
        """It is outdoors, unless it is in reach of `near` and that is indoors.

        It then has the cell of `near`, since a dungeon may reach far past its landblock's edges.
        """
        if near and near.indoors:
            east, north, _ = MapPoint.of(near)
            offset = Vec3(self.east - east, self.north - north, 0.0).scaled(_METRES_PER_UNIT)
            if offset.length < _WIDEST_DUNGEON:
                x, y, _ = near.origin.plus(offset)
                return Position(near.cell, Vec3(x, y, self.height * _METRES_PER_UNIT))
        cell, x, y = MapCoordinates(self.north, self.east).locate()
        return Position(cell, Vec3(x, y, self.height * _METRES_PER_UNIT))


def to_point(place: MapPoint | Position) -> MapPoint:
    point = MapPoint.of(place) if isinstance(place, Position) else MapPoint(*place)
    if not all(map(math.isfinite, point)):
        raise ValueError(f"a waypoint's coordinates must be finite, not {point}")
    return point


def check_line(_: object, field: "attrs.Attribute[Any]", text: str) -> None:
    if "\n" in text or "\r" in text:
        raise ValueError(f"{field.name} must be a single line, not {text!r}")


LONGEST_WAIT = 2**31 - 1
"""In milliseconds."""

_MILLISECONDS = [ge(0), le(LONGEST_WAIT)]


@attrs.frozen
class NavWaypoint:
    """Only a `Point` or a `Checkpoint` is walked to. For the rest, `at` is where it was noted."""

    at: MapPoint = attrs.field(converter=to_point)


@attrs.frozen
class Point(NavWaypoint):
    pass


@attrs.frozen
class Checkpoint(NavWaypoint):
    """The server too must see the character there."""


@attrs.frozen
class Pause(NavWaypoint):
    milliseconds: float = attrs.field(validator=_MILLISECONDS)


@attrs.frozen
class ChatLine(NavWaypoint):
    text: str = attrs.field(validator=check_line)


@attrs.frozen
class RecallSpell(NavWaypoint):
    spell: int


@attrs.frozen
class PortalById(NavWaypoint):
    guid: int


@attrs.frozen
class OpenShop(NavWaypoint):
    guid: int
    name: str = attrs.field(validator=check_line)


@attrs.frozen
class NamedWaypoint(NavWaypoint):
    """It is about the thing of that name and class that is nearest to `target`."""

    name: str = attrs.field(validator=check_line)
    target: MapPoint = attrs.field(converter=to_point)
    object_class: int = ObjectClass.UNKNOWN
    flag: bool = attrs.field(default=True, kw_only=True)
    """It is true in every known file, and its meaning is not published."""


@attrs.frozen
class UsePortal(NamedWaypoint):
    object_class: int = ObjectClass.PORTAL


@attrs.frozen
class UseNpc(NamedWaypoint):
    object_class: int = ObjectClass.NPC


@attrs.frozen
class JumpOff(NavWaypoint):
    """A jump is at full power after 1,000 ms. With `shift` it is made at a walk."""

    heading: float = attrs.field(validator=[ge(-360), le(720)])
    milliseconds: float = attrs.field(validator=_MILLISECONDS)
    shift: bool = False
    direction: Direction = attrs.field(
        default="forward", validator=in_(("forward", "left", "right"))
    )

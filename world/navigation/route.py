"""What the planner is asked with, and what it answers."""

import enum
import itertools
from typing import NamedTuple

from portalspace.classes import frozen
from portalspace.world.navigation.atlas import Link
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3


class Leap(NamedTuple):
    """A body's best jump: its height in metres, and the metres a second that it runs up at."""

    height: float
    speed: float


@frozen
class Waypoint:
    """The end of a leg, which is straight on the map while its height follows the floor."""

    position: Position
    jump: Vec3 | None = None
    """If the leg is a jump, the velocity with which to leave the waypoint before."""
    doors: tuple[int, ...] = ()
    """The GUIDs of the shut doors that the leg goes through."""
    link: Link | None = None
    """If the leg is no walk at all, the portal or recall that it is."""


@frozen
class Route:
    """The first waypoint is the start."""

    waypoints: tuple[Waypoint, ...]

    @property
    def length(self) -> float:
        """The metres that are walked or jumped."""
        pairs = (pair for pair in itertools.pairwise(self.waypoints) if not pair[1].link)
        return sum(first.position.distance_to(second.position) for first, second in pairs)


class Why(enum.Enum):
    WALLED_OFF = "no way leads there"
    NO_FOOTING_AT_START = "there is nowhere to stand at the start"
    NO_FOOTING_AT_GOAL = "there is nowhere to stand at the goal"
    OTHER_DUNGEON = "only a portal leads into or out of a dungeon"
    UNKNOWN_WALLS = "the ground there is unknown, as the game's data files are missing or damaged"
    TOO_FAR = "the search reached its limit without finding a way"


@frozen
class Unreachable:
    """`nearest` is the place closest to the goal that the search walked to."""

    reason: Why
    nearest: Position | None = None

    def __str__(self) -> str:
        return self.reason.value + (f"; a way leads as far as {self.nearest}" * bool(self.nearest))

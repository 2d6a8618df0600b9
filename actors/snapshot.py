"""The immutable picture that the owners of state publish and hosts borrow."""

import enum
import math
from collections.abc import Callable, Mapping

import attrs
from immutables import Map

from portalspace.actors.coursing import EntitiesAt
from portalspace.actors.entity import Entity
from portalspace.actors.features.state import CharacterState
from portalspace.classes import frozen
from portalspace.net.messages import CharacterEntry
from portalspace.runtime import Authority
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.position import Position
from portalspace.world.shapes import Shape

NO_ENTITIES: Map[int, Entity] = Map()
NO_COURSES: Map[int, RemoteCourse] = Map()
NO_SHAPES: Map[int, Shape] = Map()


class Phase(enum.StrEnum):
    STOPPED = "stopped"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    IN_WORLD = "in world"
    STOPPING = "stopping"
    DISPOSED = "disposed"


@frozen
class Traffic:
    """Totals over all generations, as of the latest session event."""

    messages: int = 0
    unknown: int = 0
    malformed: int = 0
    datagrams_sent: int = 0
    datagrams_received: int = 0
    retransmissions_sent: int = 0
    retransmissions_received: int = 0


@frozen
class SessionStatus:
    """The Session's part. A command made under `authority` dies with this generation.

    `clock_offset` is the server's time less the dispatcher's.
    """

    authority: Authority = Authority.of(generation=0)
    phase: Phase = Phase.STOPPED
    server_name: str = ""
    characters: tuple[CharacterEntry, ...] = ()
    clock_offset: float | None = None
    traffic: Traffic = Traffic()
    account: str = ""
    """As the server spells it."""


@frozen
class Course:
    """Where the player is heading, and whom for."""

    goal: Position | None = None
    target_guid: int | None = None


@frozen
class WorldView:
    """The Directory's part. `player_versions` is None while the player has no live body.

    `height_is_guessed` is true while the player is outdoors and no terrain is known.
    `remote_courses` holds the way ahead of each body that moves without being stepped, and
    `shapes` the volumes of each that stands in the world.
    """

    entities: Mapping[int, Entity] = NO_ENTITIES
    player_guid: int = 0
    player_versions: Authority | None = None
    in_portal_space: bool = False
    course: Course = Course()
    height_is_guessed: bool = False
    remote_courses: Mapping[int, RemoteCourse] = attrs.field(default=NO_COURSES, repr=False)
    shapes: Mapping[int, Shape] = attrs.field(default=NO_SHAPES, repr=False, eq=False)

    @property
    def player(self) -> Entity | None:
        return self.entities.get(self.player_guid)

    def having(self, test: Callable[[Entity], object]) -> list[Entity]:
        """The entities that pass a test of anything but their position and velocity.

        It is quicker than a search of `entities`, which works out where each moving body is.
        """
        return [self.entities[guid] for guid, each in self._published.items() if test(each)]

    @property
    def _published(self) -> Mapping[int, Entity]:
        return self.entities.published if isinstance(self.entities, EntitiesAt) else self.entities

    def frame_time(self, now: float) -> float | None:
        """How soon a reader should look again to see bodies on a course move; None if none does."""
        courses = self.remote_courses.values()
        return next((each.track.step for each in courses if not each.is_over(now)), None)

    def at(self, now: float, on_read: Callable[[], None] | None = None) -> "WorldView":
        """The same world, with each body on a course where it is at that time.

        `on_read` hears whenever one that is moving is looked at.
        """
        if not self.remote_courses:
            return self
        return WorldView(
            EntitiesAt(self._published, self.remote_courses, now, on_read),
            self.player_guid,
            self.player_versions,
            self.in_portal_space,
            self.course,
            self.height_is_guessed,
            self.remote_courses,
            self.shapes,
        )

    def distance_to(self, there: Position | None) -> float:
        """Metres from the player, on the level if its height is a guess; infinite if nowhere."""
        here = player.position if (player := self.player) else None
        if here is None or there is None:
            return math.inf
        if self.height_is_guessed:
            return here.horizontal_distance_to(there)
        return here.distance_to(there)


@frozen
class Snapshot:
    session: SessionStatus = SessionStatus()
    world: WorldView = WorldView()
    character: CharacterState = CharacterState()

    def at(self, now: float, on_read: Callable[[], None] | None = None) -> "Snapshot":
        """See `WorldView.at`. A client's and a host's `snapshot` are already at the present."""
        world = self.world.at(now, on_read)
        return self if world is self.world else Snapshot(self.session, world, self.character)

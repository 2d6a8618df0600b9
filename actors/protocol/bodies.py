"""Between the Directory, which alone gives and takes bodies, and Movement, which runs them."""

import math

import attrs

from portalspace.actors.events.entities import ApproachEnded
from portalspace.actors.protocol.hosts import Steered
from portalspace.actors.snapshot import Course
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.runtime import Authority, Versioned
from portalspace.world.animation import MotionTable
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.outputs import Contact
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import ZERO, Vec3

Input = m.UpdatePosition | m.UpdateMotion | m.VectorUpdate | m.SetState
Report = m.MoveToState | m.AutonomousPosition | m.Jump


@frozen
class Mover:
    """What a body is made from. `body` is the id in its record's slot."""

    guid: int
    incarnation: int
    body: int
    shape: Shape
    scale: float
    is_creature: bool
    physics_state: int
    motion_table: MotionTable | None = attrs.field(default=None, repr=False, eq=False)

    def build(self, position: Position) -> Body:
        return Body(
            self.guid,
            self.incarnation,
            position,
            self.shape,
            is_creature=self.is_creature,
            physics_state=self.physics_state,
            scale=self.scale,
            motion_table=self.motion_table,
        )


def _finite(velocity: Vec3) -> Vec3:
    return velocity if math.isfinite(velocity.length) else ZERO


@frozen
class Landing:
    """Where a placement leaves a body."""

    position: Position
    grounded: bool
    velocity: Vec3 = attrs.field(converter=_finite)


@frozen
class Grant(Versioned):
    """A body to run. The local player's comes inside its `controller`, which is handed over.

    `versions` is what Movement's news of this body must carry, until the next `Relocate`.
    The player's comes with the `neighbourhood` in which it was placed, if there is any geometry.
    """

    mover: Mover
    landing: Landing
    versions: Authority
    controller: Controller | None = attrs.field(default=None, repr=False)
    neighbourhood: Neighbourhood | None = attrs.field(default=None, repr=False)
    is_player: bool = False


@frozen
class Suspend(Versioned):
    """The body's clock stops until the next `Relocate`."""

    guid: int


@frozen
class Relocate(Versioned):
    """A committed placement of a live body. A `teleport` ends the moves by it and towards it."""

    guid: int
    landing: Landing
    versions: Authority
    teleport: bool
    keep_heading: bool = True
    """The player keeps its heading when the server puts it back, but not when a host places it."""
    neighbourhood: Neighbourhood | None = attrs.field(default=None, repr=False)


@frozen
class Revoke(Versioned):
    """The entity has no body any more: it is gone, or has a `holder`."""

    guid: int
    holder: int | None = None
    wielded: bool = False


@frozen
class Inform(Versioned):
    """A server message about a live body that has passed its stamps and needs no placement.

    It ends any course that the body has.
    """

    message: Input


@frozen
class SetCourses(Versioned):
    """By GUID. Readers work out where these bodies are, so their poses are not wanted."""

    courses: tuple[tuple[int, RemoteCourse], ...] = attrs.field(repr=False)


@frozen
class Pose(Versioned):
    guid: int
    position: Position
    velocity: Vec3


@frozen
class Outbound(Versioned):
    """For the server, once the Directory has added the player's stamps."""

    guid: int
    report: Report


@frozen
class Obstructed:
    """The outcome of a walk that the body `obstacle` has stopped. The Directory names it."""

    request: int
    obstacle: int


@frozen
class Moved(Versioned):
    """One turn of Movement. Each pose and report has versions of its own to be checked."""

    poses: tuple[Pose, ...]
    reports: tuple[Outbound, ...]
    outcomes: tuple[Steered | Obstructed | ApproachEnded, ...]
    course: Course
    height_is_guessed: bool = False
    contacts: tuple[Contact, ...] = ()
    needs_courses: bool = attrs.field(default=True, repr=False)
    geometry: Geometry = attrs.field(default=NO_GEOMETRY, repr=False, eq=False)

"""The placement transaction: Directory, SetPosition and Publication, in the order of its steps."""

import enum

import attrs

from portalspace.actors.events.entities import PlacementCause
from portalspace.actors.protocol.bodies import Landing, Mover
from portalspace.classes import frozen
from portalspace.runtime import Versioned
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.motion.controller import Controller
from portalspace.world.position import Position


@frozen
class Model:
    """What the server says that a body is made of."""

    setup: int
    scale: float
    elasticity: float
    is_creature: bool
    motion_table: int = 0


@frozen
class Place(Versioned):
    """Directory to SetPosition. It supersedes the entity's earlier one, and ends in one `Ended`.

    With `publish`, `body` is yet to be built for the local player; otherwise it is in the slot.
    """

    guid: int
    token: int
    cause: PlacementCause
    goal: Landing
    body: int
    model: Model
    physics_state: int
    publish: bool
    is_player: bool = False
    obstacles: tuple[Obstacle, ...] = ()


@frozen
class Withdraw(Versioned):
    """Directory to SetPosition: the entity has left the world. So has its `controller`, if any."""

    guid: int
    controller: int | None = None


@frozen
class StageMessage(Versioned):
    """It belongs to one stage of an operation. Each receiver checks the versions that it owns."""

    guid: int


@frozen
class Resume(StageMessage):
    """SetPosition to itself: try the geometry again."""


@frozen
class Prepare(StageMessage):
    """To Publication: build a candidate. Refused while there is another, or a controller."""

    mover: Mover
    position: Position


@frozen
class Prepared(StageMessage):
    pass


@frozen
class Seal(StageMessage):
    """To Publication: this operation will commit that candidate and no other."""


@frozen
class Sealed(StageMessage):
    pass


@frozen
class CommitBody(StageMessage):
    """To the Directory: put the candidate's body in the slot, dormant."""

    body: int


@frozen
class BodyCommitted(StageMessage):
    pass


@frozen
class Evaluate(StageMessage):
    """To Publication: hand the dormant controller over for activation."""


@frozen
class Evaluated(StageMessage):
    controller: Controller = attrs.field(repr=False)


@frozen
class GroundPhase(StageMessage):
    """SetPosition to itself: search for the place where the body can stand."""


@frozen
class DispatchCollisions(StageMessage):
    """To the Directory: note the bodies that were touched, even if the search failed."""

    touched: tuple[int, ...]


@frozen
class CollisionsDispatched(StageMessage):
    pass


@frozen
class Respond(StageMessage):
    """SetPosition to itself: work out how the body moves on from what it has met."""


@frozen
class FinalCommit(StageMessage):
    """To the Directory: make the body live. Once past its version check, this cannot fail."""

    mover: Mover
    landing: Landing
    controller: Controller | None = attrs.field(repr=False)
    neighbourhood: Neighbourhood | None = attrs.field(default=None, repr=False)


@frozen
class Committed(StageMessage):
    pass


@frozen
class Activate(StageMessage):
    """To Publication: the controller is live."""


@frozen
class DiscardBody(Versioned):
    """To the Directory: empty the slot, but only of this very body."""

    guid: int
    body: int


@frozen
class Discard(Versioned):
    """To Publication: drop the candidate, but only the one with this body."""

    body: int


@frozen
class Retire(Versioned):
    """To Publication: the published controller with this body has left the world."""

    body: int


class Ending(enum.StrEnum):
    COMMITTED = "committed"
    CANCELLED = "cancelled"
    REJECTED = "rejected"
    EXPIRED = "deferred past its deadline"


@frozen
class Ended(Versioned):
    """SetPosition to the Directory: the one outcome of a `Place`."""

    guid: int
    token: int
    ending: Ending
    reason: str = ""

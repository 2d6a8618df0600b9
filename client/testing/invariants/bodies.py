"""At most one live controller and body, none simulated while dormant, none lost to a discard."""

from portalspace.actors.directory.actor import Directory
from portalspace.actors.directory.slot import BodyKind
from portalspace.actors.movement.actor import Movement
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Grant, Relocate, Suspend
from portalspace.actors.publication.actor import ControllerPhase, Occupant, Publication
from portalspace.runtime import Address
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.versions import NOTHING_GOES_BACK
from portalspace.testing.invariants.watcher import Watcher
from portalspace.world.motion.body import NOWHERE

ONE_CONTROLLER = "there is at most one controller"
ONE_BODY = "an entity has at most one body"
OWN_DISCARD = "a discard clears only what it installed"
TELEPORT_STOPS = "a teleport ends the walk"
NOT_SIMULATED = "no dormant body is simulated"


class Controllers(Watcher):
    """A controller leaves Publication's slot only by retiring, and only at its own discard."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._held: Occupant | None = None
        self._epoch = 0

    def after(self, message: object) -> None:
        epoch, self._epoch = self._epoch, self._publication.controller_epoch
        if self._epoch < epoch:
            raise Violation(NOTHING_GOES_BACK, "the controller epoch did")
        held, self._held = self._held, self._publication.slot
        if held is None or held is self._held:
            return
        body = held.mover.body
        if held.phase is not ControllerPhase.RETIRED:
            raise Violation(ONE_CONTROLLER, f"that of body {body} was displaced, not retired")
        if isinstance(message, p.Discard | p.Retire) and message.body != body:
            raise Violation(OWN_DISCARD, f"that of body {message.body} retired body {body}")


class Slots(Watcher):
    """`committed` gathers the bodies whose final commit has reached the Directory."""

    def __init__(self, directory: Directory) -> None:
        self._table = directory.table
        self.committed: set[int] = set()
        self._spared: int | None = None

    def before(self, sender: Address | None, message: object) -> None:
        if isinstance(message, p.DiscardBody):
            self._spared = self._body_of(message.guid)
        elif isinstance(message, p.FinalCommit):
            self.committed.add(message.mover.body)
            body = message.controller.body if message.controller else None
            if body and (body.is_active or body.clock.now or body.surroundings is not NOWHERE):
                raise Violation(NOT_SIMULATED, "a candidate ran before its final commit")

    def after(self, message: object) -> None:
        if isinstance(message, p.DiscardBody):
            spared = self._spared
            if spared not in (message.body, self._body_of(message.guid)):
                raise Violation(OWN_DISCARD, f"that of body {message.body} cleared body {spared}")
        player = self._table.player_guid
        for guid, record in self._table.records.items():
            kind = record.slot.kind
            if kind is not None and (kind is BodyKind.PLAYER) != (guid == player):
                whose = "the player" if guid == player else f"0x{guid:08X}"
                raise Violation(ONE_CONTROLLER, f"{whose} has a {kind} body")

    def _body_of(self, guid: int) -> int | None:
        record = self._table.records.get(guid)
        return record.slot.body if record else None


class LiveBodies(Watcher):
    """Movement would quietly replace a body, so a grant must never find one there.

    `suspended` holds the GUIDs whose clocks are stopped.
    """

    def __init__(self, movement: Movement, committed: set[int]) -> None:
        self._movement, self._committed = movement, committed
        self.suspended: set[int] = set()

    def before(self, sender: Address | None, message: object) -> None:
        movement = self._movement
        if not isinstance(message, Grant | Suspend | Relocate):
            return
        if message.authority["generation"] != movement.generation:
            return
        if isinstance(message, Suspend):
            self.suspended.add(message.guid)
        elif isinstance(message, Relocate):
            self.suspended.discard(message.guid)
        elif message.mover.guid in movement.bodies:
            raise Violation(ONE_BODY, f"0x{message.mover.guid:08X} was granted a second")
        elif message.controller and movement.space.player:
            raise Violation(ONE_CONTROLLER, "Movement was granted a second")

    def after(self, message: object) -> None:
        bodies, space = self._movement.bodies, self._movement.space
        self.suspended &= bodies.keys()
        if len(space) != len(bodies) or not self._committed.issuperset(bodies.values()):
            raise Violation(NOT_SIMULATED, "Movement runs a body that had no final commit")
        if isinstance(message, Relocate) and message.teleport and message.guid in bodies:
            is_fresh = message.authority["generation"] == self._movement.generation
            if is_fresh and space.goal_of(message.guid):
                raise Violation(TELEPORT_STOPS, f"0x{message.guid:08X} keeps its goal")

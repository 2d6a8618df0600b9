"""One placement, and the geometry that it works out. It sends nothing."""

import enum

import attrs

from portalspace.actors.events.entities import PlacementCause
from portalspace.actors.protocol.bodies import Landing, Mover
from portalspace.actors.protocol.placement import Place
from portalspace.runtime import Authority, Timer
from portalspace.world.collision.bodies import respond
from portalspace.world.collision.placement import Placement, PlacementFlags, find_placement
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.motion.controller import Controller
from portalspace.world.physics_state import INELASTIC, MISSILE
from portalspace.world.sharing import shared


class Stage(enum.Enum):
    OPEN = enum.auto()
    PREPARE = enum.auto()
    COMMIT = enum.auto()
    EVALUATE = enum.auto()
    GROUND = enum.auto()
    COLLISIONS = enum.auto()
    RESPONSE = enum.auto()
    FINAL_COMMIT = enum.auto()


@attrs.define(eq=False)
class Operation:
    """`authority` gathers the versions of each owner that the operation has passed."""

    request: Place
    authority: Authority
    deadline: float
    stage: Stage = Stage.OPEN
    deferrals: int = 0
    retry: Timer | None = None
    controller: Controller | None = None
    mover: Mover = attrs.field(init=False)
    found: Placement = attrs.field(init=False)

    @property
    def has_candidate(self) -> bool:
        return self.request.publish and self.stage is not Stage.OPEN

    def prepare_mover(self, geometry: Geometry) -> None:
        """Raises GeometryUnavailable."""
        request, model = self.request, self.request.model
        self.mover = Mover(
            request.guid,
            request.authority["incarnation"],
            request.body,
            geometry.setup(model.setup).shape(model.scale),
            model.scale,
            model.is_creature,
            request.physics_state,
        )

    def find_ground(self, geometry: Geometry) -> None:
        """Raises GeometryUnavailable, for a lost cell too: its data may yet become readable."""
        request = self.request
        entering = request.cause is PlacementCause.FIRST_ENTRY
        self.found = find_placement(
            geometry,
            self.mover.shape,
            request.goal.position,
            PlacementFlags.FIRST_ENTRY if entering else PlacementFlags.CORRECTION,
            request.obstacles,
            missile=bool(request.physics_state & MISSILE),
        )
        if self.found.lost_cell:
            raise GeometryUnavailable(
                f"there is no data for cell 0x{request.goal.position.cell:08X}"
            )

    def landing(self) -> Landing | None:
        """Where the body ends up and how it moves on; None if the search failed."""
        request, found = self.request, self.found
        if found.position is None:
            return None
        if not request.goal.grounded and found.position.origin == request.goal.position.origin:
            # Nothing was met. Where the ground is unknown, the search's contact is a guess.
            return attrs.evolve(request.goal, position=found.position)
        velocity = respond(
            request.goal.velocity,
            found.contact_normal,
            was_walkable=request.goal.grounded,
            walkable=found.walkable,
            elasticity=request.model.elasticity,
            inelastic=bool(request.physics_state & INELASTIC),
        )
        # Buildings are not modelled, so above the terrain the server's word stands for a floor.
        grounded = found.walkable if found.contact else request.goal.grounded
        return Landing(shared(found.position), grounded, velocity)

"""One placement, and the geometry that it works out. It sends nothing."""

import enum

import attrs

from portalspace.actors.events.entities import PlacementCause
from portalspace.actors.protocol.bodies import Landing, Mover
from portalspace.actors.protocol.geometry import ModelData, ReadModel, unknown
from portalspace.actors.protocol.placement import Place
from portalspace.classes import define
from portalspace.runtime import Authority, Timer
from portalspace.runtime.workers import Work
from portalspace.world.collision.bodies import respond
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.collision.placement import Placement, PlacementFlags, find_placement
from portalspace.world.geometry import NO_GEOMETRY, GeometryUnavailable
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


@define(eq=False)
class Operation:
    """`authority` gathers the versions of each owner that the operation has passed.

    `awaits` is the read that it is waiting for.
    """

    request: Place
    authority: Authority
    deadline: float
    stage: Stage = Stage.OPEN
    deferrals: int = 0
    retry: Timer | None = None
    controller: Controller | None = None
    awaits: Work | None = None
    neighbourhood: Neighbourhood | None = None
    falls_if_unsupported: bool = False
    mover: Mover = attrs.field(init=False)
    found: Placement = attrs.field(init=False)

    @property
    def has_candidate(self) -> bool:
        return self.request.publish and self.stage is not Stage.OPEN

    @property
    def model_work(self) -> ReadModel:
        """Only a creature's motions move it, so nothing else needs its motion table."""
        model = self.request.model
        return ReadModel(model.setup, model.motion_table if model.is_creature else None)

    def prepare_mover(self, data: ModelData) -> None:
        request, model = self.request, self.request.model
        self.mover = Mover(
            request.guid,
            request.authority["incarnation"],
            request.body,
            data.setup.shape(model.scale),
            model.scale,
            model.is_creature,
            request.physics_state,
            data.motion_table,
        )

    def find_ground(self, neighbourhood: Neighbourhood | None) -> None:
        """Raises GeometryUnavailable, for a lost cell too: its data may yet become readable.

        With the game's own files, the server's word stands for all but creatures, since a door or
        a sign belongs in its wall. It also stands where the files and the server disagree.
        """
        request, goal = self.request, self.request.goal.position
        knows_walls = neighbourhood is not None and neighbourhood.knows_walls
        trusts_server = knows_walls and request.cause is not PlacementCause.HOST
        self.neighbourhood = neighbourhood
        if trusts_server and not request.model.is_creature:
            self.found = Placement(position=goal.normalised())
            return
        entering = request.cause is PlacementCause.FIRST_ENTRY
        self.found = found = find_placement(
            neighbourhood or NO_GEOMETRY,
            self.mover.shape,
            goal,
            PlacementFlags.FIRST_ENTRY if entering else PlacementFlags.CORRECTION,
            request.obstacles,
            missile=bool(request.physics_state & MISSILE),
        )
        self.falls_if_unsupported = knows_walls and request.is_player and bool(found.position)
        if found.position is None and trusts_server and neighbourhood:
            self.found = Placement(position=goal.normalised(), touched=found.touched)
            if found.lost_cell:
                self.neighbourhood = unknown(neighbourhood)
        elif found.lost_cell and not knows_walls:
            raise GeometryUnavailable(f"there is no data for cell 0x{goal.cell:08X}")

    @property
    def failure(self) -> str:
        found = self.found
        return "no cell holds it" if found.lost_cell else found.error.name.lower().replace("_", " ")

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
        # Where buildings are unknown, the server's word stands for a floor above the terrain.
        is_supported = request.goal.grounded and not self.falls_if_unsupported
        grounded = found.walkable if found.contact else is_supported
        return Landing(shared(found.position), grounded, velocity)

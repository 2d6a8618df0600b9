"""All that the Directory knows of one incarnation of a GUID."""

import math

import attrs

from portalspace.actors.directory.slot import BodySlot
from portalspace.actors.directory.stamps import Stamps
from portalspace.actors.entity import Entity
from portalspace.actors.events.entities import PlacementCause
from portalspace.actors.protocol.bodies import Input, Landing, Mover
from portalspace.actors.protocol.placement import Model
from portalspace.classes import define
from portalspace.net import messages as m
from portalspace.net.names import ItemType
from portalspace.runtime import Authority, Timer
from portalspace.world.collision.bodies import DEFAULT_ELASTICITY
from portalspace.world.motion.server_movement import ServerMovement
from portalspace.world.position import Position

_CREATURE = int(ItemType.CREATURE)
# The largest real model is scaled about ten times. The placement search grows with the scale.
_LARGEST_SCALE = 100.0


@define(eq=False)
class Pending:
    """A placement that has been asked for and is not yet committed, over all its attempts.

    `inputs` holds the newest message of each type that the body is to hear once it is placed.
    A host's placement has a `request` to answer, and a place to `fall_back` to if it fails.
    """

    cause: PlacementCause
    goal: Landing
    teleport: bool
    inputs: dict[type, Input] = attrs.Factory(dict)
    request: int | None = None
    fall_back: Position | None = None
    token: int = 0
    failures: int = 0
    retry: Timer | None = None
    touched: tuple[int, ...] = ()


@define(eq=False)
class EntityRecord:
    """`entity` is the part that hosts see. `mover` is None until Movement has heard of it."""

    guid: int
    entity: Entity
    stamps: Stamps
    model: Model
    slot: BodySlot = attrs.Factory(BodySlot)
    position_authority: int = 0
    clock_epoch: int = 0
    pending: Pending | None = None
    mover: Mover | None = None
    movement: ServerMovement | None = None
    """What the server last told the body to do."""
    committed_under: Authority | None = None
    is_open: bool = False
    placement_failure: str = ""
    """Why its last placement failed, if it did."""

    @property
    def is_placed(self) -> bool:
        return self.slot.live and self.pending is None


def model_of(message: m.ObjectDescription) -> Model:
    physics = message.physics
    scale, elasticity = physics.scale, physics.elasticity
    return Model(
        physics.setup or 0,
        scale if scale is not None and 0 < scale <= _LARGEST_SCALE else 1.0,
        elasticity if elasticity is not None and math.isfinite(elasticity) else DEFAULT_ELASTICITY,
        bool(message.weenie.item_type & _CREATURE),
        physics.motion_table or 0,
    )

"""What a server tells a body to do. Commands are whole: see `commands.widen`."""

import functools
import math

import attrs

from portalspace.classes import frozen
from portalspace.world.motion.parameters import MoveFlag, MovementParameters
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.position import Position


@frozen
class AdoptState:
    """Movement type 0. A style of 0 in `state` keeps the stance."""

    state: MotionState
    actions: tuple[OneShot, ...] = ()
    stick_to: int | None = None
    standing_long_jump: bool = False


@frozen
class Approach:
    """Types 6 and 7: go to `target`, or to `position` if there is none or it is unknown."""

    position: Position
    params: MovementParameters = attrs.Factory(MovementParameters)
    run_rate: float = 1.0
    target: int | None = None


@frozen
class Face:
    """Types 8 and 9: face `target`, or `heading` if there is none or it is unknown."""

    heading: float
    params: MovementParameters = attrs.Factory(MovementParameters)
    target: int | None = None


@attrs.frozen
class ServerMovement:
    """One movement message that has passed its stamps. A `style` of 0 keeps the stance."""

    order: AdoptState | Approach | Face
    style: int = 0
    autonomous: bool = False

    @functools.cached_property
    def is_still(self) -> bool:
        return isinstance(self.order, AdoptState) and not any(self.order.state.rates)

    @functools.cached_property
    def has_target(self) -> bool:
        """Whether what the body does depends on where another is."""
        order = self.order
        return bool(order.stick_to if isinstance(order, AdoptState) else order.target)

    def is_borne_out(self, last: Position, report: Position) -> bool:
        """Whether a body that has gone from `last` to `report` is plainly still carrying it out."""
        order = self.order
        if isinstance(order, Approach):
            return report.distance_to(order.position) < last.distance_to(order.position)
        return isinstance(order, AdoptState)

    def going_on_from(self, last: Position) -> "ServerMovement":
        """The same, but a body that was running at `last` keeps running near its goal."""
        order = self.order
        if isinstance(order, Approach) and not order.params.has(MoveFlag.CAN_CHARGE):
            params = order.params
            if params.runs(last.distance_to(order.position)):
                params = attrs.evolve(params, flags=params.flags | MoveFlag.CAN_CHARGE)
                return attrs.evolve(self, order=attrs.evolve(order, params=params))
        return self

    @functools.cached_property
    def is_usable(self) -> bool:
        """False if one of its numbers would leave a body at no position at all."""
        match self.order:
            case AdoptState(state, actions):
                return state.is_finite and all(math.isfinite(each.speed) for each in actions)
            case Approach(position, params, run_rate):
                return params.is_finite and math.isfinite(run_rate + sum(position.origin))
            case Face(heading, params):
                return params.is_finite and math.isfinite(heading)

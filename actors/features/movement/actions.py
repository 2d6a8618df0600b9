"""Orders for the body, which Movement carries out."""

import math

import attrs

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure, as_procedure
from portalspace.actors.errors import ActionError
from portalspace.world.motion.orders import Follow, MoveTo, Order, Stop, Target

WALK_DEADLINE = 300.0
_DEADLINES: dict[type[Order], float] = {Follow: math.inf, MoveTo: WALK_DEADLINE}


@attrs.frozen
class Obey(Procedure[None]):
    deadline = 30.0
    order: Order

    def __str__(self) -> str:
        return type(self.order).__name__

    def targets(self) -> tuple[Target, ...]:
        goal = getattr(self.order, "goal", None)
        return (goal,) if isinstance(goal, Target) else ()

    def run(self, me: Context) -> Waits[None]:
        me.allow(_DEADLINES.get(type(self.order), self.deadline))
        requests, stops = me.requests, me.requests.stops
        if isinstance(self.order, Stop):
            requests.stops += 1
        else:
            # A move of our own and a walk that the server leads would cancel each other.
            yield from me.until(lambda: not requests.led or requests.stops > stops)
            if requests.stops > stops:
                raise ActionError("the move was stopped")
        me.sent = True
        yield from me.steer(self.order)


as_procedure.register(Order, Obey)

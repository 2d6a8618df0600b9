"""Orders for the body, which Movement carries out."""

import math

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure, as_procedure
from portalspace.actors.errors import ActionError
from portalspace.actors.features.movement.pilot import WALK_DEADLINE
from portalspace.actors.features.movement.planning import Destination
from portalspace.actors.features.movement.walk import Walk
from portalspace.classes import frozen
from portalspace.world.motion.orders import Follow, MoveTo, Order, Stop, Target

_DEADLINES: dict[type[Order], float] = {Follow: math.inf, MoveTo: WALK_DEADLINE}


@frozen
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
        if isinstance(self.order, Follow) and me.has_geometry:
            return (yield from _keep_up(me, self.order))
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


def _keep_up(me: Context, order: Follow) -> Waits[None]:
    walk = Walk(me, Destination(order.goal, order.within, jumps=True), run=order.run)
    with walk.pilot.in_charge():
        yield from walk.pilot.set_out()
        me.commit()
        yield from walk.keep_up(order)


as_procedure.register(Order, Obey)

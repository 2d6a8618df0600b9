"""Orders for the body, which Movement carries out."""

import math

import attrs

from portalspace.actors.character.procedure import Context, Procedure, Steps, as_procedure
from portalspace.world.motion.orders import Follow, MoveTo, Order, Stop, Target

WALK_DEADLINE = 300.0


@attrs.frozen
class Obey(Procedure):
    order: Order

    def __str__(self) -> str:
        return type(self.order).__name__

    @property
    def deadline(self) -> float:  # type: ignore[override]
        return {Follow: math.inf, MoveTo: WALK_DEADLINE}.get(type(self.order), 30.0)

    def targets(self) -> tuple[Target, ...]:
        goal = getattr(self.order, "goal", None)
        return (goal,) if isinstance(goal, Target) else ()

    def steps(self, me: Context) -> Steps[None]:
        if not isinstance(self.order, Stop):
            # Any move of our own would cancel a walk that the server leads.
            yield from me.until(lambda: not me.runner.approaching)
        yield from me.steer(self.order)


as_procedure.register(Order, Obey)

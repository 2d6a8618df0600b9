"""The one funnel through which a server's movement reaches a body, local or remote."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs

from portalspace.world.motion.interpreter import MotionInterpreter
from portalspace.world.motion.move_to import Goal, MoveToManager
from portalspace.world.motion.orders import Target
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement

if TYPE_CHECKING:
    from portalspace.world.motion.body import Body


class MovementManager:
    """Keeps a body's interpreter and move-to in step with each other."""

    __slots__ = ("_body", "interpreter", "move_to")

    def __init__(self, body: "Body") -> None:
        self._body = body
        self.interpreter = MotionInterpreter(body)
        self.move_to = MoveToManager(body, self.interpreter)

    @property
    def is_busy(self) -> bool:
        return any(self.interpreter.rates) or bool(self.interpreter.pending) or self.move_to.is_busy

    def receive(
        self, movement: ServerMovement, on_end: Callable[[Result], None] | None = None
    ) -> None:
        """`on_end` hears how an approach or a turn ends."""
        interpreter = self.interpreter
        self.interrupt()
        interpreter.autonomous = interpreter.standing_long_jump = False
        if movement.style and movement.style != interpreter.state.style:
            interpreter.press(movement.style)
        match movement.order:
            case AdoptState() as order:
                self._adopt(order)
            case Approach(position, params, run_rate, guid):
                interpreter.hear_run_rate(run_rate)
                self.move_to.begin(Goal(self._known(guid) or position, params), on_end)
            case Face(heading, params, guid):
                params = attrs.evolve(params, desired_heading=heading)
                self.move_to.begin(Goal(self._known(guid), params, walks=False), on_end)

    def interrupt(self) -> None:
        self.move_to.cancel()
        self._body.unstick()

    def stop_completely(self, result: Result = Result.CANCELLED) -> None:
        self.move_to.cancel(result)
        self.interpreter.stop_all()

    def hit_ground(self) -> None:
        self.interpreter.hit_ground()
        self.move_to.resume()

    def _adopt(self, order: AdoptState) -> None:
        interpreter, state = self.interpreter, order.state
        interpreter.standing_long_jump = order.standing_long_jump
        if not state.style:
            state = state._replace(style=interpreter.state.style)
        interpreter.adopt(state, order.actions)
        interpreter.retire()  # Before sticking, which the end of an action would undo.
        if order.stick_to and (target := self._body.surroundings.find(order.stick_to)):
            self._body.positioning.sticky.stick_to(target)

    def _known(self, guid: int | None) -> Target | None:
        return Target(guid) if guid and self._body.surroundings.find(guid) else None

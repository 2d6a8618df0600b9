"""The one funnel through which a server's movement reaches a body, local or remote."""

from collections.abc import Callable

import attrs

from portalspace.world.motion.interpreter import MotionInterpreter
from portalspace.world.motion.move_to import Goal, MoveToManager
from portalspace.world.motion.orders import Target
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.sticky import Sticky
from portalspace.world.motion.targets import Sighting, TargetManager


class MovementManager:
    """A body's interpreter, move-to and sticking, which start and stop each other."""

    __slots__ = ("_targets", "interpreter", "move_to", "sticky")

    def __init__(self, body: PhysicsBody, targets: TargetManager) -> None:
        self._targets = targets
        self.interpreter = MotionInterpreter(body, self._on_action_done)
        self.sticky = Sticky(body, self.interpreter, targets, self._on_unstuck)
        self.move_to = MoveToManager(body, self.interpreter, targets, self.sticky)

    @property
    def is_busy(self) -> bool:
        return (
            any(self.interpreter.rates)
            or bool(self.interpreter.pending)
            or self.move_to.is_busy
            or self.sticky.target is not None
        )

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
        self.sticky.unstick()

    def stop_completely(self, result: Result = Result.CANCELLED) -> None:
        self.move_to.cancel(result)
        self.interpreter.stop_all()

    def hit_ground(self) -> None:
        self.interpreter.hit_ground()
        self.move_to.resume()

    def on_target(self, sighting: Sighting | None) -> None:
        self.move_to.on_target(sighting)
        if sighting is None:
            self.sticky.unstick()

    def dismantle(self) -> None:
        del self.interpreter, self.sticky, self.move_to

    def _on_action_done(self) -> None:
        self.sticky.unstick()

    def _on_unstuck(self) -> None:
        self.move_to.cancel()

    def _adopt(self, order: AdoptState) -> None:
        interpreter, state = self.interpreter, order.state
        interpreter.standing_long_jump = order.standing_long_jump
        if not state.style:
            state = state._replace(style=interpreter.state.style)
        interpreter.adopt(state, order.actions)
        interpreter.retire()  # Before sticking, which the end of an action would undo.
        if order.stick_to and (target := self._targets.find(order.stick_to)):
            self.sticky.stick_to(target)

    def _known(self, guid: int | None) -> Target | None:
        return Target(guid) if guid and self._targets.find(guid) else None

"""Decides when the server must hear of the local player."""

import math

from portalspace.world.motion.body import Body
from portalspace.world.motion.commands import HoldKey
from portalspace.world.motion.outputs import PositionReport, StateReport
from portalspace.world.motion.states import STILL, MotionState, OneShot
from portalspace.world.vectors import Vec3

# A hair under a second, which a sum of steps may just miss.
POSITION_INTERVAL = 1.0 - 1e-6
# How long a report may still be on its way, retransmissions included.
_LONGEST_FLIGHT = 10.0


class Reporter:
    """Remembers what the server was last told, and reports only news."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._state: tuple[MotionState, HoldKey, bool] | None = (STILL, HoldKey.NONE, False)
        self._position = body.position
        self._plane: Vec3 | None = body.footing.normal
        self._reported_at = self._sent_at = -math.inf
        self._repeats_keys = False
        self._repeat_at: float | None = None

    @property
    def owes_position(self) -> bool:
        return self._repeat_at is not None or self._body.position != self._position

    def doubt(self) -> None:
        """The server may hold outdated keys and an outdated place. Both are sent again in 1 s."""
        self._repeat_at, self._repeats_keys = self._body.clock.now + POSITION_INTERVAL, True

    def accept_teleport(self) -> None:
        """A report from before the teleport may yet reach ACE, so the new place is sent again."""
        self.accept_position()
        if self._body.clock.now - self._sent_at < _LONGEST_FLIGHT:
            self._repeat_at = self._body.clock.now + POSITION_INTERVAL

    def must_repeat(self) -> bool:
        """True once, when a repeat that `doubt` or `accept_teleport` planned is due."""
        if self._repeat_at is None or self._body.clock.now < self._repeat_at:
            return False
        if self._repeats_keys:
            self.forget_state()
        self._repeat_at, self._repeats_keys = None, False
        return True

    def forget_state(self) -> None:
        """Has the player's next state reported, even if it is the same as the last."""
        self._state = None

    def accept_position(self) -> None:
        """The server knows where the body is now."""
        body = self._body
        self._position, self._reported_at = body.position, body.clock.now
        self._plane = body.footing.normal if body.on_walkable else None

    def state(
        self, state: MotionState, hold_key: HoldKey, actions: tuple[OneShot, ...]
    ) -> StateReport | None:
        body = self._body
        long_jump = body.movement.interpreter.standing_long_jump
        # At a standstill neither the hold key nor a charge shows.
        shown = (state, HoldKey.NONE, False) if state.is_still else (state, hold_key, long_jump)
        # ACE shows a jumper to onlookers as holding no keys, until it hears of them again.
        runs_on = self._plane is None and body.on_walkable and not state.is_still
        if shown == self._state and not (actions or runs_on):
            return None
        # A position report still follows, since ACE may not show this position to onlookers.
        self._state, self._reported_at = shown, body.clock.now
        self._sent_at = body.clock.now
        return StateReport(state, hold_key, actions, body.position, body.on_walkable, long_jump)

    def cells_passed(self) -> list[PositionReport]:
        """One report from each cell that the body has entered and left again within a step."""
        passed, self._body.cells_passed = self._body.cells_passed, ()
        return [PositionReport(position, self._body.on_walkable) for position in passed]

    def position_if_due(self) -> PositionReport | None:
        body = self._body
        if not body.on_walkable:
            self._plane = None
            here, reported = body.position, self._position
            has_changed_room = here.cell != reported.cell and (here.indoors or reported.indoors)
            return self.position() if has_changed_room else None
        here, reported = body.position, self._position
        # A new guess at the height cannot wait: the server jumps and shoots from the last one.
        is_new_guess = here.origin.z != reported.origin.z and not body.knows_ground
        is_urgent = here.cell != reported.cell or body.footing.normal != self._plane or is_new_guess
        is_time = body.clock.now - self._reported_at >= POSITION_INTERVAL
        return self.position() if is_urgent or (is_time and self.owes_position) else None

    def position(self) -> PositionReport:
        self.accept_position()
        self._sent_at = self._reported_at
        return PositionReport(self._body.position, self._body.on_walkable)

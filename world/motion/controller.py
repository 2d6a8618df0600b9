"""The local player's side of movement: it takes orders, and gives outcomes and reports."""

import functools
import math
from collections.abc import Hashable

from portalspace.world.motion import commands
from portalspace.world.motion.body import Body
from portalspace.world.motion.commands import NO_COMMAND, READY, HoldKey
from portalspace.world.motion.constraint import Constraint
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.gestures import GESTURES
from portalspace.world.motion.move_to import REPLAN_ANGLE, Goal
from portalspace.world.motion.orders import (
    ChargeJump,
    Follow,
    Gesture,
    HoldKeys,
    Jump,
    MoveTo,
    Order,
    Stop,
    Target,
    TurnTo,
)
from portalspace.world.motion.outputs import ApproachEnded, Finished, JumpReport, Output
from portalspace.world.motion.parameters import MoveFlag, MovementParameters
from portalspace.world.motion.reporter import Reporter
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import AdoptState, ServerMovement
from portalspace.world.motion.states import STAMP_RANGE, MotionState, OneShot
from portalspace.world.position import Position

_CHARGE_SECONDS = 1.0
_DUAL_WIELD_CHARGE_SECONDS = 0.8
_GIVE_UP_AFTER = 5.0
_NEAREST_TO_A_POINT = 0.02

# Indexed by a key's direction, so that -1 is the last.
_FORWARD_KEYS = (READY, commands.WALK_FORWARD, commands.WALK_BACKWARDS)
_SIDESTEP_KEYS = (NO_COMMAND, *commands.SIDESTEPS)
_TURN_KEYS = (NO_COMMAND, *commands.TURNS)


class Controller:
    """Makes `body` the local player. It takes orders even before the body joins a space."""

    def __init__(self, body: Body, abilities: Abilities | None = None) -> None:
        body.is_local, body.constraint = True, Constraint()
        self.body = body
        self.reporter = Reporter(body)
        self._movement = body.movement
        self._interpreter = body.movement.interpreter
        self._server_in_charge = False
        self._keys = HoldKeys()
        self._charged_at: float | None = None
        self._stamp = 0
        self._move_token: Hashable = None
        self._jump_tokens: list[Hashable] = []
        self._gesture_tokens: list[Hashable] = []
        self._unsent_actions: tuple[OneShot, ...] = ()
        self._jumps: list[JumpReport] = []
        self._events: list[Output] = []
        self._has_arrived = False
        if abilities:
            self.set_abilities(abilities)

    @property
    def _is_dead(self) -> bool:
        return self._interpreter.state.forward == commands.DEAD

    @property
    def _is_on_its_way(self) -> bool:
        """Whether it is carrying out a move of its own, or holding keys."""
        holds_keys = self._keys.holds_any and self._interpreter.autonomous
        return not self._server_in_charge and (self.body.is_moving_to or holds_keys)

    def set_abilities(self, abilities: Abilities) -> None:
        interpreter = self._interpreter
        old_rate = interpreter.run_rate
        interpreter.set_abilities(abilities)
        if interpreter.run_rate != old_rate:
            interpreter.reapply()
            interpreter.retire()
            self._movement.move_to.resume()

    def request(self, token: Hashable, request: Order) -> None:
        if self._is_dead:
            is_halt = isinstance(request, Stop) or (
                isinstance(request, HoldKeys) and not request.holds_any
            )
            self._finish(token, Result.DONE if is_halt else Result.DEAD)
            return
        match request:
            case HoldKeys():
                self._hold(request)
                self._finish(token, Result.DONE)
            case ChargeJump():
                self._finish(token, self._charge())
            case Jump(power, speed):
                self._jump(token, self._charged_power() if power is None else power, speed)
            case Stop():
                self._stop()
                # It is reported even from a standstill, to call off any approach just ordered.
                self.reporter.forget_state()
                self._finish(token, Result.DONE)
            case Gesture(name):
                self._gesture(token, commands.widen(GESTURES[name]))
            case MoveTo() | TurnTo() | Follow():
                self._stop()
                self._interpreter.autonomous = False
                self._move_token = token
                self._movement.move_to.begin(
                    _goal_of(request), functools.partial(self._on_move_end, token)
                )
            case _:
                raise TypeError(f"a body cannot carry out {request!r}")

    def refuse_jump(self, token: Hashable, result: Result) -> None:
        self._end_charge()
        self._finish(token, result)

    def cancel(self, token: Hashable) -> None:
        """Ends that request if it is still under way, and disturbs no other."""
        for tokens in (self._jump_tokens, self._gesture_tokens):
            if token in tokens:
                tokens.remove(token)
                self._finish(token, Result.CANCELLED)
        if token == self._move_token and not self._server_in_charge:
            self._movement.move_to.cancel()

    def receive(self, movement: ServerMovement) -> None:
        """Puts the server in charge, unless the player is on its way somewhere and alive.

        A walk, turn or swing that the server orders during the player's own move answers an
        earlier request. The move's MoveToState has called that off, so the order is void.
        """
        if movement.autonomous or not movement.is_usable:
            return
        self.reporter.forget_state()
        order = movement.order
        is_death = isinstance(order, AdoptState) and order.state.forward == commands.DEAD
        if is_death or not self._is_on_its_way:
            self._movement.move_to.cancel(Result.DEAD if is_death else Result.CANCELLED)
            self._server_in_charge = True
            self._movement.receive(movement, self._on_approach_end)
        elif isinstance(order, AdoptState):
            self._carry_on_in(order.state.style or movement.style)
        else:
            self._carry_on_in(movement.style)
            self._events.append(ApproachEnded(Result.CANCELLED))

    def break_off(self, result: Result) -> None:
        """Ends every request under way, for a teleport or for good."""
        if self._is_dead:
            # Its last keys may have crossed the news of its death, so they are reported afresh.
            self._server_in_charge = False
        self._movement.stop_completely(result)
        self._keys = HoldKeys()
        self._finish_all(self._jump_tokens, result)
        self._finish_all(self._gesture_tokens, result)
        self._end_charge()

    def retire(self) -> list[Output]:
        """The last outcomes of a player that has left the world, or will never enter it."""
        self.break_off(Result.NO_BODY)
        events, self._events = self._events, []
        return events

    def collect(self) -> list[Output]:
        """The news since the last call. Reports come first, so a use can follow its arrival."""
        reporter = self.reporter
        news = list[Output](reporter.cells_passed())
        repeats = reporter.must_repeat()
        # While the server is in charge, a MoveToState would cancel the use that it has pending.
        if not self._server_in_charge or (repeats and not self.body.is_moving_to):
            if report := reporter.state(*self._shown_state(), self._unsent_actions):
                news.append(report)
            self._unsent_actions = ()
        news += self._jumps
        if (self._has_arrived or repeats) and self.body.on_walkable:
            news.append(reporter.position())
        elif position := reporter.position_if_due():
            news.append(position)
        if self.body.on_walkable:
            self._finish_all(self._jump_tokens, Result.DONE)
        if not self._interpreter.pending:
            self._finish_all(self._gesture_tokens, Result.DONE)
        news += self._events
        self._jumps, self._events, self._has_arrived = [], [], False
        return news

    def _shown_state(self) -> tuple[MotionState, HoldKey]:
        """The raw state, or the keys that would do what the client's own move-to is doing."""
        interpreter, trip = self._interpreter, self._movement.move_to.trip
        if trip is None:
            return interpreter.raw, interpreter.hold_key
        forward = trip.gait.command if trip.gait else READY
        return MotionState(interpreter.raw.style, forward, turn=trip.turning), trip.hold_key

    def _carry_on_in(self, style: int) -> None:
        interpreter = self._interpreter
        if style and style != interpreter.state.style:
            interpreter.adopt(interpreter.state._replace(style=style))
            interpreter.retire()
            self._movement.move_to.resume()

    def _take_charge(self) -> None:
        interpreter = self._interpreter
        self._movement.interrupt()
        self._server_in_charge = False
        if not interpreter.autonomous:
            interpreter.autonomous = True
            interpreter.reapply()
            interpreter.retire()

    def _hold(self, keys: HoldKeys) -> None:
        interpreter = self._interpreter
        is_repeat, self._keys = keys == self._keys, keys
        # Neither a host that repeats its keys every frame nor a late release interrupts a move.
        if is_repeat and self.body.is_moving_to:
            return
        raw = interpreter.raw
        if keys.holds_any or raw.forward in _FORWARD_KEYS[1:] or raw.sidestep or raw.turn:
            self._take_charge()
            self._switch(raw.forward, _FORWARD_KEYS[keys.forward])
            self._switch(raw.sidestep, _SIDESTEP_KEYS[keys.sidestep])
            self._switch(raw.turn, _TURN_KEYS[keys.turn])
        interpreter.hold(HoldKey.RUN if keys.run else HoldKey.NONE)
        interpreter.retire()

    def _switch(self, held: int, wanted: int) -> None:
        if wanted == held:
            return
        if wanted in (READY, NO_COMMAND):
            self._interpreter.release(held)
        else:
            self._interpreter.press(wanted)

    def _stop(self) -> None:
        self._take_charge()
        self._end_charge()
        self._keys = HoldKeys()
        self._interpreter.stop_all()

    def _gesture(self, token: Hashable, command: int) -> None:
        self._stop()
        self._stamp = (self._stamp + 1) % STAMP_RANGE
        result = self._interpreter.press(command, stamp=self._stamp)
        if result is Result.DONE and command & commands.ACTION:
            self._unsent_actions += (OneShot(command, stamp=self._stamp, autonomous=True),)
        if result is Result.DONE:
            self._gesture_tokens.append(token)
        else:
            self._finish(token, result)

    def _charge(self) -> Result:
        # Between the nodes of a move the body is still, and a long jump would pin it there.
        self._movement.move_to.cancel()
        result = self._interpreter.charge_jump()
        if result is Result.DONE and self._charged_at is None:
            self._charged_at = self.body.clock.now
        return result

    def _charged_power(self) -> float:
        if self._charged_at is None:
            return 1.0
        is_dual_wielding = self._interpreter.state.style == commands.DUAL_WIELD
        seconds = _DUAL_WIELD_CHARGE_SECONDS if is_dual_wielding else _CHARGE_SECONDS
        return min((self.body.clock.now - self._charged_at) / seconds, 1.0)

    def _end_charge(self) -> None:
        self._charged_at = None
        self._interpreter.standing_long_jump = False

    def _jump(self, token: Hashable, power: float, speed: float | None) -> None:
        self._take_charge()
        launch = self._interpreter.jump(power, speed)
        self._end_charge()
        if isinstance(launch, Result):
            self._finish(token, launch)
        else:
            self._jump_tokens.append(token)
            self._jumps.append(JumpReport(power, launch, self.body.position))

    def _finish_all(self, tokens: list[Hashable], result: Result) -> None:
        while tokens:
            self._finish(tokens.pop(0), result)

    def _on_move_end(self, token: Hashable, result: Result) -> None:
        self._has_arrived |= result is Result.DONE
        obstacle = self.body.blocker if result is Result.BLOCKED else None
        self._events.append(Finished(token, result, obstacle))

    def _on_approach_end(self, result: Result) -> None:
        self._has_arrived |= result is Result.DONE
        self._events.append(ApproachEnded(result))

    def _finish(self, token: Hashable, result: Result) -> None:
        self._events.append(Finished(token, result))


def _goal_of(request: MoveTo | TurnTo | Follow) -> Goal:
    if isinstance(request, TurnTo):
        if isinstance(request.goal, Position | Target):
            return Goal(request.goal, MovementParameters(hold_key=HoldKey.RUN), walks=False)
        params = MovementParameters(desired_heading=request.goal, hold_key=HoldKey.RUN)
        return Goal(None, params, walks=False)
    where = request.goal
    is_point, follows = isinstance(where, Position), isinstance(request, Follow)
    flags = MoveFlag.CAN_RUN if request.run else MoveFlag.CAN_WALK
    params = MovementParameters(
        flags if is_point else flags | MoveFlag.USE_SPHERES,
        distance_to_object=max(request.within, _NEAREST_TO_A_POINT),
        hold_key=HoldKey.RUN if request.run else HoldKey.NONE,
        ignore_height=is_point or follows,
        checks_level=not follows,
        replan_angle=REPLAN_ANGLE,
        give_up_after=math.inf if follows else _GIVE_UP_AFTER,
    )
    return Goal(where, params, follows=follows)

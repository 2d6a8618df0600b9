"""Turns keys and server states into the motions that one body plays."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from portalspace.world.motion import commands
from portalspace.world.motion.commands import (
    ACTION,
    DEAD,
    FALLING,
    READY,
    RUN_FORWARD,
    SIDESTEP_RIGHT,
    TURN_RIGHT,
    WALK_FORWARD,
    HoldKey,
    blocks_jump,
)
from portalspace.world.motion.formulas import MAX_SPEED, RUN_SPEED, Abilities
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.results import Result
from portalspace.world.motion.sink import UNANIMATED, MotionSink
from portalspace.world.motion.states import STILL, MotionState, OneShot, interpret
from portalspace.world.motion.stride import NO_RATES, Rates
from portalspace.world.vectors import Vec3

MAX_ACTIONS = 6

_PLAYS_IN_THE_AIR = (*commands.TURNS, FALLING, DEAD)
_HELD_BY_A_LONG_JUMP = (WALK_FORWARD, RUN_FORWARD, SIDESTEP_RIGHT)
_REFUSED_IN_COMBAT = {
    commands.CROUCH: Result.NO_CROUCH_IN_COMBAT,
    commands.SITTING: Result.NO_SIT_IN_COMBAT,
    commands.SLEEPING: Result.NO_SLEEP_IN_COMBAT,
}
_UNSKILLED = Abilities()
_GAITS = (READY, WALK_FORWARD, RUN_FORWARD, SIDESTEP_RIGHT, TURN_RIGHT)
_MOST_PENDING = 64
_LONGEST_BACKLOG = 15.0


class PendingMotion(NamedTuple):
    command: int
    blocks_jump: bool
    ends_at: float


class MotionInterpreter:
    """`raw` is what the player asked for, and `state` is what the body does.

    While `autonomous`, the player's keys are in charge and `state` is derived from `raw`.
    `actions` serves both: an action's autonomous bit says which side it came from.
    """

    __slots__ = (
        "_body",
        "_on_action_done",
        "_rates",
        "_state",
        "abilities",
        "actions",
        "autonomous",
        "hold_key",
        "last_stamp",
        "pending",
        "raw",
        "run_rate",
        "sink",
        "standing_long_jump",
    )

    def __init__(self, body: PhysicsBody, on_action_done: Callable[[], None]) -> None:
        self._body, self._on_action_done = body, on_action_done
        self._state = self.raw = STILL
        self._rates = NO_RATES
        self.hold_key = HoldKey.NONE
        self.autonomous = False
        self.standing_long_jump = False
        self.abilities: Abilities | None = None
        self.run_rate = 1.0
        self.last_stamp = 0
        self.actions: list[OneShot] = []
        self.pending: list[PendingMotion] = []
        self.sink: MotionSink = UNANIMATED

    @property
    def state(self) -> MotionState:
        return self._state

    @state.setter
    def state(self, state: MotionState) -> None:
        self._state = state
        right, ahead, clockwise = state.rates
        self._rates = (_capped(right), _capped(ahead), clockwise)

    @property
    def rates(self) -> Rates:
        """How the animation moves the body. A speed that no motion table gives is nominal."""
        rates = self._rates
        if played := self.sink.rates():
            right, ahead, clockwise = played
            rates = _capped(right) or rates[0], _capped(ahead) or rates[1], clockwise or rates[2]
        if self.standing_long_jump or not self._body.on_walkable:
            return 0.0, 0.0, rates[2]
        return rates

    @property
    def velocity(self) -> Vec3:
        """What the state carries into the air, in the body's own frame."""
        right, ahead, _ = self._rates
        velocity, speed = Vec3(right, ahead), math.hypot(right, ahead)
        limit = abs(self.max_speed)
        return velocity.scaled(limit / speed) if speed > limit else velocity

    @property
    def max_speed(self) -> float:
        return RUN_SPEED * self.run_rate

    @property
    def running_speed(self) -> float:
        """The speed of the run under way, or else `max_speed`."""
        return self._rates[1] if self._state.forward == RUN_FORWARD else self.max_speed

    def set_abilities(self, abilities: Abilities) -> None:
        self.abilities = abilities
        self.run_rate = abilities.run_rate(self._body.scale)

    def hear_run_rate(self, rate: float) -> None:
        """The server's figure counts only for a body whose skills are unknown."""
        if self.abilities is None and rate > 0:
            self.run_rate = rate

    def interpret(self, command: int, speed: float, hold_key: HoldKey) -> tuple[int, float]:
        if not self._body.is_creature:
            return command, speed
        return interpret(command, speed, hold_key or self.hold_key, self.run_rate)

    def press(self, command: int, speed: float = 1.0, stamp: int = 0) -> Result:
        """Starts a raw command, as a key does."""
        if refusal := self._refusal(command):
            return refusal
        if command & ACTION:
            result = self._act(OneShot(command, speed, stamp, autonomous=True))
        else:
            self.start(*self.interpret(command, speed, HoldKey.INHERIT))
            self.raw = self.raw.starting(command, speed)
            result = Result.DONE
        self.retire()
        return result

    def release(self, command: int) -> None:
        self.stop(self.interpret(command, 1.0, HoldKey.INHERIT)[0])
        self.raw = self.raw.stopping(command)
        self.retire()

    def hold(self, hold_key: HoldKey) -> None:
        if hold_key != self.hold_key:
            self.hold_key = hold_key
            self.reapply()

    def start(self, command: int, speed: float) -> None:
        """Starts an interpreted command, leaving the raw state alone."""
        self._play(command, speed)
        self.state = self._state.starting(command, speed)

    def stop(self, command: int) -> None:
        self._play_stop(command)
        self.state = self._state.stopping(command)

    def stop_all(self) -> None:
        was_blocked = blocks_jump(self._state.forward)
        self.raw = MotionState(self.raw.style)
        self.state = MotionState(self._state.style)
        self._enqueue(READY, was_blocked, self.sink.stop_all())
        self.retire()

    def adopt(self, state: MotionState, actions: Iterable[OneShot] = ()) -> None:
        """Takes a server's state, and plays those of its actions that are new."""
        was_blocked = blocks_jump(self._state.forward)
        if self.raw.style != state.style:
            self.raw = self.raw._replace(style=state.style)
        self.state = state
        self.reapply(block_jump=was_blocked)
        for action in actions:
            is_own_echo = action.autonomous and self._body.is_local
            if action.is_newer_than(self.last_stamp) and not is_own_echo:
                self.last_stamp = action.stamp
                self._act(action)

    def reapply(self, *, block_jump: bool = False) -> None:
        """Plays the whole state afresh: style, forward, sidestep, turn."""
        if self.autonomous:
            self.state = self.raw.interpreted(self.hold_key, self.run_rate)
        state = self._state
        if state.forward == RUN_FORWARD:
            self.hear_run_rate(state.forward_speed)
        self._play(state.style, 1.0, block_jump)
        if not self._can_play(state.forward):
            self._play(FALLING, 1.0, block_jump)
        elif self.standing_long_jump:
            self._play(READY, 1.0, block_jump)
        else:
            self._play(state.forward, state.forward_speed, block_jump)
            self._play_axis(SIDESTEP_RIGHT, state.sidestep, state.sidestep_speed, block_jump)
        self._play_axis(TURN_RIGHT, state.turn, state.turn_speed, block_jump)

    def charge_jump(self) -> Result:
        refusal = self._charge_refusal()
        if not refusal and self._body.on_walkable and self._state.is_still:
            self.standing_long_jump = True
        return refusal

    def jump(self, power: float, speed: float | None = None) -> Result | Vec3:
        """Takes off, and returns the velocity in the body's own frame; or else the refusal."""
        if refusal := self._jump_refusal():
            self.standing_long_jump = False
            return refusal
        right, ahead, _ = self.velocity
        if speed is not None:
            right, ahead = 0.0, min(speed, RUN_SPEED * self.run_rate * self._body.scale)
        up = (self.abilities or _UNSKILLED).launch_speed(power, self._body.scale)
        velocity = Vec3(right, ahead, up)
        self._body.take_off(self._body.position.rotation.rotate(velocity))
        return velocity

    def leave_ground(self) -> None:
        self.standing_long_jump = False
        self.remove_link_animations()
        self.reapply()

    def hit_ground(self) -> None:
        self.remove_link_animations()
        self.reapply()

    def remove_link_animations(self) -> None:
        """Cuts every pending motion short."""
        while self.pending:
            self._motion_done()

    def retire(self) -> None:
        """Drops the pending motions whose animations have ended, oldest first."""
        while self.pending and self.pending[0].ends_at <= self._body.clock.now:
            self._motion_done()

    def _motion_done(self) -> None:
        command = self.pending.pop(0).command
        if command & ACTION:
            if self.actions and self.actions[0].command == command:
                del self.actions[0]
            self._on_action_done()

    def _act(self, action: OneShot) -> Result:
        if not action.command & ACTION:  # A server may list a posture among the actions.
            self.start(action.command, action.speed)
        elif self._can_play(action.command):
            self._play(action.command, action.speed)
            self.actions.append(action)
        else:
            return Result.AIRBORNE
        return Result.DONE

    def _can_play(self, command: int) -> bool:
        body = self._body
        return body.on_walkable or command in _PLAYS_IN_THE_AIR or not body.minds_the_ground

    def _is_shown(self, command: int) -> bool:
        is_held = self.standing_long_jump and command in _HELD_BY_A_LONG_JUMP
        return self._can_play(command) and not is_held

    def _play(self, command: int, speed: float, block_jump: bool = False) -> None:
        if not self._is_shown(command):
            return
        if command == DEAD:
            self.remove_link_animations()
        is_posture_blocked = not command & ACTION and blocks_jump(self._state.forward)
        blocked = block_jump or blocks_jump(command) or is_posture_blocked
        self._enqueue(command, blocked, self.sink.start(command, speed))

    def _play_stop(self, command: int) -> None:
        if self._is_shown(command):
            self._enqueue(READY, False, self.sink.stop(command))

    def _play_axis(self, axis: int, command: int, speed: float, block_jump: bool) -> None:
        if command:
            self._play(command, speed, block_jump)
        else:
            self._play_stop(axis)

    def _enqueue(self, command: int, blocked: bool, seconds: float) -> None:
        """A change of gait takes the place of those before it, so quick keys build no backlog."""
        now, pending = self._body.clock.now, self.pending
        if len(pending) >= _MOST_PENDING:
            self._motion_done()
        free_at = min(max(now, pending[-1].ends_at), now + _LONGEST_BACKLOG) if pending else now
        ends_at = max(free_at, now + seconds) if command in _GAITS else free_at + seconds
        pending.append(PendingMotion(command, blocked, ends_at))

    def _refusal(self, command: int) -> Result:
        if self._state.style != commands.NON_COMBAT:
            if command in _REFUSED_IN_COMBAT:
                return _REFUSED_IN_COMBAT[command]
            if command & commands.CHAT_EMOTE:
                return Result.NO_EMOTE_IN_COMBAT
        if command & ACTION and len(self.actions) >= MAX_ACTIONS:
            return Result.TOO_MANY_ACTIONS
        return Result.DONE

    def _charge_refusal(self) -> Result:
        if not (self.abilities or _UNSKILLED).can_jump:
            return Result.OVERBURDENED
        return Result.WRONG_POSTURE if self._state.forward in commands.OFF_ITS_FEET else Result.DONE

    def _jump_refusal(self) -> Result:
        if not self._body.on_walkable:
            return Result.AIRBORNE
        if self._body.constraint.is_full:
            return Result.CONSTRAINED
        if self.pending and self.pending[0].blocks_jump:
            return Result.WRONG_POSTURE
        if refusal := self._charge_refusal():
            return refusal
        return Result.WRONG_POSTURE if blocks_jump(self._state.forward) else Result.DONE


def _capped(speed: float) -> float:
    return min(max(speed, -MAX_SPEED), MAX_SPEED)

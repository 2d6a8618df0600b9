"""Plays commands on a creature's motion table, to find how fast it moves and how long it takes."""

import math

from portalspace.world.animation import Clip, MotionEntry, MotionTable
from portalspace.world.motion.commands import ACTION, MODIFIER, STYLE, SUBSTATE
from portalspace.world.motion.stride import Rates
from portalspace.world.vectors import ZERO, Vec3

_REFUSES_MODIFIERS = 0x1
_STARTS_ONLY_FROM_REST = 0x2


class Playback:
    """A `MotionSink`. The body is in one stance and loops one motion, with modifiers on top.

    Turning and sidestepping are motions of their own at rest, and modifiers on the move.
    """

    __slots__ = ("_rates", "_table", "loop", "modifiers", "motion", "speed", "stance")

    def __init__(self, table: MotionTable) -> None:
        self._table = table
        self.stance, self.speed = table.default_stance, 1.0
        self.motion = self._rest
        self._rates: Rates | None = None
        self.modifiers: dict[int, float] = {}
        self.loop = self._cycle(self.stance, self.motion) or MotionEntry(())

    def start(self, command: int, speed: float) -> float:
        self._rates = None
        return self.seconds(self.play(command, speed) or [])

    def stop(self, command: int) -> float:
        self._rates = None
        return self.seconds(self.end(command) or [])

    def stop_all(self) -> float:
        self.modifiers.clear()
        return self.stop(self.motion)

    def rates(self) -> Rates:
        if self._rates is None:
            self._rates = self.steady_rates()
        return self._rates

    def steady_rates(self) -> Rates:
        """The loop's mean stride and the entries' own velocities. Links add nothing."""
        velocity, spin = ZERO, 0.0
        playing = [(self._modifier(command), speed) for command, speed in self.modifiers.items()]
        for entry, speed in ((self.loop, self.speed), *playing):
            if entry:
                velocity = velocity.plus((entry.velocity or ZERO).scaled(speed))
                spin += (entry.omega or ZERO).z * speed
        for clip in _at_speed(self.loop, self.speed)[-1:]:
            velocity = velocity.plus(self._stride(clip).scaled(clip.rate))
        return velocity.x, velocity.y, -math.degrees(spin)

    def seconds(self, clips: list[Clip]) -> float:
        return sum(
            len(frames_of(self._table, clip)) / abs(clip.rate) for clip in clips if clip.rate
        )

    def play(self, command: int, speed: float = 1.0) -> list[Clip] | None:
        """The clips that come before the new loop, or None if the table refuses the command."""
        if command == self._rest and self.motion & MODIFIER:
            return []  # Being told to stand does not end a turn on the spot.
        for bit, attempt in (
            (STYLE, self._change_stance),
            (SUBSTATE, self._change_motion),
            (ACTION, self._play_once),
            (MODIFIER, self._modify),
        ):
            if command & bit and (clips := attempt(command, speed)) is not None:
                return clips
        return None

    def end(self, command: int) -> list[Clip] | None:
        """The same for stopping a command. None if it is not playing."""
        if command == self.motion:
            return self._change_motion(self._rest, 1.0) or []
        return None if self.modifiers.pop(command, None) is None else []

    @property
    def _rest(self) -> int:
        return self._table.stance_defaults.get(self.stance, 0)

    def _change_stance(self, stance: int, speed: float) -> list[Clip] | None:
        table, rest = self._table, self._rest
        if stance == self.stance:
            return []
        if (cycle := self._cycle(stance, rest)) is None:
            return None
        links = [] if self.motion == rest else [self._link(self.motion, rest, self.speed < 0)]
        if direct := self._link(rest, stance):
            links.append(direct)
        else:
            usual = table.default_stance
            onward = link_between(table, usual, table.stance_defaults.get(usual, 0), stance)
            links += [self._link(rest, usual), onward]
        self.stance = stance
        clips = [clip for link in links for clip in _at_speed(link, speed)]
        return clips + self._enter(rest, speed, cycle)

    def _change_motion(self, motion: int, speed: float) -> list[Clip] | None:
        old, old_speed, rest = self.motion, self.speed, self._rest
        cycle = self._cycle(self.stance, motion) or self._cycle(self._table.default_stance, motion)
        # A turn or a sidestep never ends a run, even if its cycle lacks the bit that says so.
        needs_rest = cycle and (cycle.bits & _STARTS_ONLY_FROM_REST or motion & MODIFIER)
        if cycle is None or (needs_rest and old not in (motion, rest)):
            return None
        reverses = (speed < 0) != (old_speed < 0)
        if motion == old and not reverses:
            self.speed = speed
            return []
        if not reverses and (direct := self._link(old, motion, speed < 0)):
            clips = _at_speed(direct, speed)
        else:
            out, into = self._link(old, rest, old_speed < 0), self._link(rest, motion, speed < 0)
            # A way out that is all there is to play goes at the new speed, in the old direction.
            pace = old_speed if into else math.copysign(speed, old_speed)
            clips = _at_speed(out, pace) + _at_speed(into, speed)
        if old & MODIFIER and motion not in (old, rest):
            self.modifiers[old] = old_speed
        return clips + self._enter(motion, speed, cycle)

    def _play_once(self, action: int, speed: float) -> list[Clip] | None:
        motion, rest, is_backwards = self.motion, self._rest, self.speed < 0
        if not is_backwards and (direct := self._link(motion, action)):
            clips = _at_speed(direct, speed)
        elif (out := self._link(motion, rest, is_backwards)) and (own := self._link(rest, action)):
            back = self._link(rest, motion, is_backwards)
            clips = [*out.clips, *_at_speed(own, speed), *_at_speed(back, 1.0)]
        else:
            return None
        return clips + _at_speed(self.loop, self.speed)[:-1]

    def _modify(self, command: int, speed: float) -> list[Clip] | None:
        if self.loop.bits & _REFUSES_MODIFIERS or self._modifier(command) is None:
            return None
        self.modifiers[command] = speed
        return []

    def _enter(self, motion: int, speed: float, cycle: MotionEntry) -> list[Clip]:
        """Starts a cycle, of which only the last clip loops, and plays the modifiers afresh."""
        self.motion, self.speed, self.loop = motion, speed, cycle
        clips = _at_speed(cycle, speed)[:-1]
        modifiers, self.modifiers = self.modifiers, {}
        if not cycle.bits & _REFUSES_MODIFIERS:
            for command, its_speed in modifiers.items():
                clips += self.play(command, its_speed) or []
        return clips

    def _cycle(self, stance: int, motion: int) -> MotionEntry | None:
        return self._table.cycles.get(key_of(stance, motion))

    def _modifier(self, command: int) -> MotionEntry | None:
        modifiers = self._table.modifiers
        return modifiers.get(key_of(self.stance, command)) or modifiers.get(key_of(0, command))

    def _link(self, start: int, end: int, is_backwards: bool = False) -> MotionEntry | None:
        """Backwards, it is the link from `end` to `start`, which is then played in reverse."""
        if not is_backwards:
            return link_between(self._table, self.stance, start, end)
        links = self._table.links
        reverse = links.get(key_of(self.stance, end), {}).get(start)
        return reverse or links.get(key_of(self.stance, start), {}).get(self._rest)

    def _stride(self, clip: Clip) -> Vec3:
        """The mean move of the root in one frame of the clip."""
        animation, frames = self._table.animations.get(clip.animation), frames_of(self._table, clip)
        steps = animation.steps[frames.start : frames.stop] if animation else ()
        if not steps:
            return ZERO
        total = Vec3(*map(sum, zip(*(step.origin for step in steps), strict=True)))
        return total.scaled(1 / len(steps))


def _at_speed(entry: MotionEntry | None, speed: float) -> list[Clip]:
    return [clip._replace(rate=clip.rate * speed) for clip in entry.clips] if entry else []


def key_of(stance: int, command: int) -> int:
    return (stance << 16 | command & 0xFFFFFF) & 0xFFFFFFFF


def link_between(table: MotionTable, stance: int, start: int, end: int) -> MotionEntry | None:
    """The link from `start`, or else the one that serves from any motion of the stance."""
    own = table.links.get(key_of(stance, start), {}).get(end)
    return own or table.links.get(key_of(stance, 0), {}).get(end)


def frames_of(table: MotionTable, clip: Clip) -> range:
    """The frames that a client plays."""
    animation = table.animations.get(clip.animation)
    last = (animation.frames if animation else 0) - 1
    high = last if clip.high < 0 else min(clip.high, last)
    return range(min(max(clip.low, 0), max(last, 0)), high + 1)

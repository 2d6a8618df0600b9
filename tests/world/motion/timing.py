"""The lengths and speeds that ACE works out from a motion table, to check our reading of one.

ACE times swings and casts by rougher sums than those by which a client plays them.
"""

from portalspace.world.animation import Clip, MotionEntry, MotionTable
from portalspace.world.motion.commands import READY, STYLE, TURN_RIGHT
from portalspace.world.motion.playback import key_of, link_between
from portalspace.world.vectors import ZERO

_BLOW = 3


def cycle_seconds(table: MotionTable, stance: int, motion: int) -> float:
    """One round of a loop. A held pose takes no time."""
    return _seconds(table, table.cycles.get(key_of(stance, motion)))


def link_seconds(
    table: MotionTable, stance: int, start: int, end: int, speed: float = 1.0
) -> float:
    """How long ACE waits for the change from `start` to `end`."""
    if end & STYLE and start != READY:
        there = link_seconds(table, stance, start, READY, speed)
        return there + link_seconds(table, stance, READY, end, speed)
    if key_of(stance, start) not in table.links:
        return 0.0
    return _seconds(table, link_between(table, stance, start, end)) / abs(speed)


def blow_fractions(table: MotionTable, stance: int, swing: int) -> list[float]:
    """How far through a swing each of its blows lands."""
    link = link_between(table, stance, READY, swing)
    animations = [table.animations[clip.animation] for clip in link.clips] if link else []
    blows, before = [], 0
    for animation in animations:
        blows += [before + hook.frame for hook in animation.hooks if hook.kind == _BLOW]
        before += animation.frames
    return [frame / before for frame in blows]


def ground_speed(table: MotionTable, motion: int) -> float | None:
    """Metres a second in the default stance, or None if the table lacks the motion."""
    cycle = table.cycles.get(key_of(table.default_stance, motion))
    if cycle is None:
        return None
    total, frames = ZERO, 0
    for clip in cycle.clips:
        for step in table.animations[clip.animation].steps:
            total, frames = total.plus(step.origin), frames + 1
    return total.length / frames * cycle.clips[0].rate if frames else 0.0


def turn_speed(table: MotionTable) -> float:
    """Radians a second."""
    cycle = table.cycles.get(key_of(table.default_stance, TURN_RIGHT))
    return abs(cycle.omega.z) if cycle and cycle.omega else 0.0


def _frame_count(table: MotionTable, clip: Clip) -> int:
    animation = table.animations.get(clip.animation)
    return animation.frames if animation else 0


def _seconds(table: MotionTable, entry: MotionEntry | None) -> float:
    seconds = 0.0
    for clip in entry.clips if entry else ():
        count = _frame_count(table, clip)
        high = count if clip.high < 0 else min(clip.high, count)
        seconds += (high - clip.low) / abs(clip.rate) if clip.rate else 0.0
    return seconds

"""Guesses the height of unknown ground from where the server has shown things standing."""

import heapq
import itertools
import math

from portalspace.world.motion.formulas import GRAVITY
from portalspace.world.motion.physics import PLAYER_GUIDS, PhysicsBody
from portalspace.world.position import Position

# ACE hurts a player who lands faster than 15.75 m/s, which takes a fall of 12.6 m.
_HIGHEST_SAFE_FALL = 12.0
# Ground that is at most this many metres down adds nothing to the danger of a jump.
_KNOWN_WELL_ENOUGH = 1.0
_MARKS_USED = 6
_METRES_BETWEEN_GUESSES = 3.0
# A smaller correction is not worth a report to the server.
_LEAST_CORRECTION = 0.25
_MOST_FROM_NEAREST_MARK = 4.0
# Metres up for each metre along, on the steepest slope that can be walked.
_STEEPEST = 1.13
# Marks nearer to each other than this say more about furniture than about the slope.
_SHORTEST_BASE = 8.0
_STEEPER_THAN_SEEN = 1.5


class Survey:
    """Holds one mark for each remote body that stands outdoors: its last reported position.

    Other players leave no marks, since they may be guessing too.
    """

    def __init__(self) -> None:
        self._marks: dict[int, Position] = {}
        self._guessed_at: Position | None = None
        self._range = math.inf

    def note(self, body: PhysicsBody, position: Position) -> bool:
        """Takes a place where `body` stands. True if that calls for a new guess."""
        if position.indoors or body.guid in PLAYER_GUIDS or body.is_missile or not body.falls:
            return False
        self._marks[body.guid] = position
        if self._guessed_at and self._guessed_at.horizontal_distance_to(position) > self._range:
            return False
        self._guessed_at = None
        return True

    def forget(self, guid: int) -> None:
        self._marks.pop(guid, None)

    def settle(self, player: PhysicsBody) -> None:
        """Puts a player who does not know the ground at the best guess, if a new one is due."""
        here, last = player.position, self._guessed_at
        if player.knows_ground or here.indoors or not player.on_walkable:
            return
        if last and last.horizontal_distance_to(here) < _METRES_BETWEEN_GUESSES:
            return
        marks = self._nearest_marks(player)
        self._guessed_at = here
        is_full = len(marks) == _MARKS_USED
        self._range = here.horizontal_distance_to(marks[-1]) if is_full else math.inf
        z = _highest_likely(here, marks)
        if abs(z - here.origin.z) >= _LEAST_CORRECTION:
            player.stand_at_height(z)

    def might_hurt(self, player: PhysicsBody, launch_speed: float) -> bool:
        """The server flies a jump itself, from the height that we claim to the true ground."""
        if player.knows_ground or not player.on_walkable:
            return False
        fall = self._longest_fall(player)
        height = launch_speed**2 / (2 * GRAVITY)
        return fall > _KNOWN_WELL_ENOUGH and fall + height > _HIGHEST_SAFE_FALL

    def _longest_fall(self, player: PhysicsBody) -> float:
        """How far below a player on guessed ground the true ground may be."""
        here = player.position
        marks = [player.shown_ground] if here.indoors else self._nearest_marks(player)
        return min(
            here.origin.z - mark.origin.z + _STEEPEST * here.horizontal_distance_to(mark)
            for mark in marks
        )

    def _nearest_marks(self, player: PhysicsBody) -> list[Position]:
        marks = (player.shown_ground, *self._marks.values())
        return heapq.nsmallest(_MARKS_USED, marks, key=player.position.horizontal_distance_to)


def _highest_likely(here: Position, marks: list[Position]) -> float:
    """The highest that the ground can be, if it is nowhere much steeper than between the marks.

    It errs upwards because shots from under the ground hit it, while hovering does no harm.
    """
    slope = max(
        (
            abs(one.origin.z - other.origin.z)
            / max(one.horizontal_distance_to(other), _SHORTEST_BASE)
            for one, other in itertools.combinations(marks, 2)
        ),
        default=0.0,
    )
    slope *= _STEEPER_THAN_SEEN
    z = min(mark.origin.z + slope * here.horizontal_distance_to(mark) for mark in marks)
    nearest = marks[0].origin.z
    return min(max(z, nearest - _MOST_FROM_NEAREST_MARK), nearest + _MOST_FROM_NEAREST_MARK)

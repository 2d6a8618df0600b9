"""Keeps the geometry around the player loaded, as the player moves from landblock to landblock."""

import functools
import logging

from portalspace.actors.crew import Member
from portalspace.actors.protocol.geometry import ReadNeighbourhood, lacks_terrain, unknown
from portalspace.actors.retries import Retries
from portalspace.classes import frozen
from portalspace.runtime import Alarm
from portalspace.runtime.workers import DoWork
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.collision.sites import has_walls
from portalspace.world.motion.space import Space

logger = logging.getLogger("portalspace.geometry")

_RETRIES = Retries(longest=5.0)


@frozen
class ReadAgain:
    pass


class Surroundings:
    """`version` counts the requests and placements, so that only the newest answer is taken."""

    def __init__(self, owner: Member, space: Space) -> None:
        self._owner, self._space = owner, space
        self._alarm = Alarm(owner, ReadAgain())
        self.version = 0
        self.clear()

    def clear(self) -> None:
        self.version += 1
        self._centre: int | None = None
        self._asked_for: ReadNeighbourhood | None = None
        self._failures, self._retry_at = 0, 0.0
        self._alarm.ring_by(None)

    def place(self, neighbourhood: Neighbourhood) -> None:
        """Takes the neighbourhood in which the player has been placed."""
        self.clear()
        self._adopt(neighbourhood)

    def review(self) -> None:
        """Asks for more if the player has left the middle landblock, or is held up at an edge."""
        space = self._space
        player = space.get(space.viewer) if self._centre is not None and space.viewer else None
        if player is None or (
            player.position.landblock == self._centre and player.awaited_landblock is None
        ):
            return
        work = ReadNeighbourhood.around(player.position.cell)
        if self._owner.now < self._retry_at:
            self._alarm.ring_by(self._retry_at)
        elif work != self._asked_for:
            self.version += 1
            self._asked_for = work
            authority = self._owner.authority.plus(neighbourhood=self.version)
            self._owner.send(self._owner.crew.worker, DoWork(authority, work))

    def on_read(self, neighbourhood: Neighbourhood) -> None:
        work, is_new = self._asked_for, neighbourhood.centre != self._centre
        assert work is not None
        if is_new:
            self._asked_for, self._failures = None, 0
        else:
            self._wait()  # What held the player up may still be missing.
        is_lacking = not work.indoors and lacks_terrain(neighbourhood, work.landblock << 16 | 1)
        self._adopt(unknown(neighbourhood) if is_lacking else neighbourhood)

    def on_failed(self, reason: str) -> None:
        _warn_once(reason)
        self._wait()

    def warn_if_blind(self) -> None:
        """Outdoors, a user's own terrain counts as all that there is to know."""
        player, geometry = self._space.player, self._space.geometry
        if player is None or (geometry.has_terrain and not player.position.indoors):
            return
        if not has_walls(geometry, player.position.cell):
            _warn_once(
                "Walls are unknown without the game's DAT files, so the character walks through"
                " them, and indoors sees only its first room. Pass dats= or set PORTALSPACE_DATS."
                if self._centre is None or player.position.indoors
                else f"Landblock 0x{self._centre:04X} is not in the DAT files, so its ground and"
                " walls are unknown."
            )

    def _wait(self) -> None:
        self._asked_for = None
        self._failures += 1
        self._retry_at = self._owner.now + _RETRIES.delay(self._failures)

    def _adopt(self, neighbourhood: Neighbourhood) -> None:
        self._centre = neighbourhood.centre
        for fault in neighbourhood.faults:
            _warn_once(f"{fault}; that place has no walls")
        if neighbourhood is not self._space.geometry:
            self._space.set_geometry(neighbourhood, self._owner.now)


@functools.lru_cache(256)
def _warn_once(text: str) -> None:
    """Once for all the clients of a process."""
    logger.warning("%s", text)

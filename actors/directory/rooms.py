"""What can be seen from each room, as far as the worker has read it."""

import contextlib
from collections.abc import Generator

from portalspace.actors.crew import Member
from portalspace.actors.directory.table import ENTITY_LIMIT
from portalspace.actors.game_data import GameData
from portalspace.classes import frozen
from portalspace.runtime.workers import DoWork, Work
from portalspace.world.geometry import GeometryUnavailable, IndoorCell, NoGeometry

ROOMS_KEPT = 4 * ENTITY_LIMIT
"""Past this many, all are forgotten and read again as they are needed."""

Rooms = tuple[tuple[int, IndoorCell | None], ...]


@frozen
class ReadRooms(Work):
    """A room that cannot be read is left out of the result."""

    keep = False
    cells: tuple[int, ...]

    def run(self, source: GameData) -> Generator[None, None, Rooms]:
        rooms = []
        for cell in self.cells:
            with contextlib.suppress(GeometryUnavailable):
                rooms.append((cell, source.geometry.indoor_cell(cell)))
            yield
        return tuple(rooms)


class KnownRooms(NoGeometry):
    """Reads no file. A room that it lacks is unavailable for now, and `fetch` asks for it."""

    def __init__(self, owner: Member, has_geometry: bool) -> None:
        self._owner, self._has_geometry = owner, has_geometry
        self._rooms: dict[int, IndoorCell | None] = {}
        self.clear()

    def clear(self) -> None:
        self._wanted: dict[int, None] = {}
        self._fetching = False

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        if not self._has_geometry:
            return None
        if cell not in self._rooms:
            if len(self._wanted) < ENTITY_LIMIT:
                self._wanted[cell] = None
            raise GeometryUnavailable(f"cell 0x{cell:08X} has not been read yet")
        return self._rooms[cell]

    def fetch(self) -> None:
        if self._wanted and not self._fetching:
            owner, work = self._owner, ReadRooms(tuple(self._wanted))
            self._wanted, self._fetching = {}, True
            owner.send(owner.crew.worker, DoWork(owner.authority, work))

    def add(self, rooms: Rooms) -> None:
        if len(self._rooms) + len(rooms) > ROOMS_KEPT:
            self._rooms.clear()
        self._rooms.update(rooms)
        self._wanted = {cell: None for cell in self._wanted if cell not in self._rooms}
        self._fetching = False

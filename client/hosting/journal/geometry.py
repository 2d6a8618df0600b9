"""Where a replay gets the terrain that the recorded client had.

The game's files and the sandbox's world are only named in a journal, and are read again. A user's
own geometry is code, which a replay must not run, so its answers are recorded.
"""

import contextlib
import functools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from portalspace.hosting.journal.values import Reader, Unreadable, Writer
from portalspace.world.geometry import NO_GEOMETRY, Geometry, GeometryUnavailable

if TYPE_CHECKING:
    from portalspace.hosting.dats import Dats

METHODS = ("terrain", "setup", "indoor_cell", "site", "motion_table")
"""Each takes one number. A geometry need not have the last two."""


def origin_of(geometry: Geometry, dats: "Dats | None") -> str:
    if geometry is NO_GEOMETRY:
        return "none"
    if dats is not None and geometry is dats.geometry:
        return "dats"
    # A program that has not loaded the sandbox, or built its academy, cannot be using them.
    if geometry is getattr(sys.modules.get("portalspace.sandbox"), "GEOMETRY", None):
        return "sandbox"
    academy = getattr(sys.modules.get("portalspace.sandbox.worlds.dats"), "geometry", None)
    if academy is not None and academy.cache_info().currsize and geometry is academy():
        return "academy"
    return "recorded"


class RecordingGeometry:
    """Passes each read on, and notes the first answer to it. It is safe on any thread."""

    def __init__(self, geometry: Geometry, writer: Writer, note: Callable[[object], None]) -> None:
        self.has_terrain = geometry.has_terrain
        self._writer, self._note = writer, note
        self._noted: set[tuple[str, int]] = set()
        for name in METHODS:
            if hasattr(geometry, name):
                setattr(self, name, functools.partial(self._read, name, getattr(geometry, name)))

    def _read(self, name: str, method: Callable[[int], object], number: int) -> object:
        answer = method(number)
        if (name, number) not in self._noted:
            self._note({"read": name, "of": number, "gave": self._writer.write(answer)})
            self._noted.add((name, number))
        return answer


class RecordedGeometry:
    """A read that the journal does not hold so far is unavailable, as it was in the run."""

    def __init__(self, has_terrain: bool, methods: list[str], reader: Reader) -> None:
        self.has_terrain, self._reader = has_terrain, reader
        self._answers: dict[tuple[str, int], object] = {}
        for name in METHODS:
            if name in methods or name in METHODS[:3]:
                setattr(self, name, functools.partial(self._read, name))

    def take(self, note: Any) -> None:
        """An answer that cannot be made is left out, and the replay then diverges at its use."""
        match note:
            case {"read": str(name), "of": int(number), "gave": answer}:
                with contextlib.suppress(Unreadable):
                    self._answers[name, number] = self._reader.read(answer)

    def _read(self, name: str, number: int) -> object:
        if (name, number) not in self._answers:
            raise GeometryUnavailable(f"the journal has no {name} 0x{number:X}")
        return self._answers[name, number]

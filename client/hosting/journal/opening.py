"""Starts the journal of a client that is about to log in."""

import datetime
import functools
import importlib.metadata
from typing import TYPE_CHECKING, cast

from portalspace.actors.session.login import Login
from portalspace.hosting.journal.geometry import METHODS, RecordingGeometry, origin_of
from portalspace.hosting.journal.layout import Header
from portalspace.hosting.journal.recorder import JournalFile, Recorder
from portalspace.hosting.paths import AnyPath
from portalspace.hosting.private_files import PrivateFile
from portalspace.net.messages import encode
from portalspace.runtime import Address, Dispatcher
from portalspace.world.geometry import Geometry

if TYPE_CHECKING:
    from portalspace.actors.crew import Crew
    from portalspace.hosting.dats import Dats


@functools.cache
def _release() -> str:
    return importlib.metadata.version("portalspace")


class Journal:
    """The client's worker must read from this `geometry`, so that a user's own is recorded."""

    def __init__(
        self, path: AnyPath, limit: int, login: Login, geometry: Geometry, dats: "Dats | None"
    ) -> None:
        self._path, self._limit, self._login, self._dats = path, limit, login, dats
        self.recorder = recorder = Recorder(login.password)
        self._origin = origin_of(geometry, dats)
        if self._origin == "recorded":
            geometry = cast(Geometry, RecordingGeometry(geometry, recorder.writer, recorder.note))
        self.geometry = geometry

    def open(self, hosts: list[Address], step: float) -> PrivateFile:
        """Raises ConfigError."""
        login = self._login
        head = Header(
            release=_release(),
            started=datetime.datetime.now().astimezone().isoformat(timespec="milliseconds"),
            account=login.account,
            character=login.character,
            create=login.create,
            enter_world=login.enter_world,
            link_timeout=login.link_timeout,
            iterations=list(login.iterations),
            build=encode(login.build).hex() if login.build else None,
            step=step,
            hosts=list(map(self.recorder.name_of, hosts)),
            dats=str(self._dats.folder) if self._dats else None,
            geometry=self._origin,
            has_terrain=bool(self.geometry.has_terrain),
            methods=[name for name in METHODS if hasattr(self.geometry, name)],
        ).encode()
        file = PrivateFile(self._path, head)
        self.recorder.file = JournalFile(file, len(head), self._limit)
        return file

    def watch(self, dispatcher: Dispatcher, crew: "Crew") -> None:
        self.recorder.watch(map(dispatcher.actor_at, crew.members))
        dispatcher.actor_at(crew.character).hosts.on_event = self.recorder.note_event

"""Plays a capture or a journal through a client's actors, on virtual time."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Self

from portalspace.actors.errors import ConfigError
from portalspace.actors.hosts.headless import Close
from portalspace.api.client import Client
from portalspace.hosting.assembly import AnyHost
from portalspace.hosting.capture_player import CapturePlayer
from portalspace.hosting.journal.layout import MAGIC, BadJournal
from portalspace.hosting.journal.player import JournalPlayer
from portalspace.hosting.journal.rerun import Divergence
from portalspace.hosting.options import check_step, default_dats, geometry_of, load_dats, tables_of
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.net.capture import DEFAULT_PORTS, Capture, CapturedMessage, NotACapture
from portalspace.world.geometry import Geometry
from portalspace.world.motion.clock import LONGEST_STEP


class Replay:
    """Reads the file as it goes, and sends nothing. Close it, or use it as a context manager.

    `client` shows the session as of `time`, in seconds from the file's start. For a capture,
    `on_message` hears every message of both directions. A journal brings its own settings, so only
    `dats` and `hosts` apply to it. Raises ConfigError.
    """

    def __init__(
        self,
        path: AnyPath,
        *,
        ports: Collection[int] = DEFAULT_PORTS,
        dats: AnyPath | None = None,
        geometry: Geometry | None = None,
        step: float = LONGEST_STEP,
        hosts: Iterable[AnyHost] = (),
        on_message: Callable[[CapturedMessage], object] | None = None,
    ) -> None:
        check_step(step)
        given_geometry = geometry
        self._player: CapturePlayer | JournalPlayer
        with contextlib.ExitStack() as on_failure:
            try:
                file = on_failure.enter_context(user_path(path).open("rb"))
                if file.peek(len(MAGIC)).startswith(MAGIC):
                    self._player = JournalPlayer(file, dats, hosts)
                else:
                    capture = Capture(file, ports)
                    files = load_dats(dats) or (None if geometry else default_dats())
                    geometry = geometry or geometry_of(files)
                    tables = tables_of(files, geometry)
                    self._player = CapturePlayer(capture, geometry, tables, step, hosts, on_message)
            except OSError as error:
                raise ConfigError(f"cannot read {path}: {error.strerror}") from None
            except (NotACapture, BadJournal) as error:
                raise ConfigError(f"{path}: {error}") from None
            self._player.hosted.on_dismantled.enter_context(on_failure.pop_all())
        self.client = Client(self._player.hosted)
        self._path = user_path(path).absolute()
        self._reopen = partial(Replay, ports=ports, dats=dats, geometry=given_geometry, step=step)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def time(self) -> float:
        return self._player.time

    @property
    def finished(self) -> bool:
        return self._player.finished

    @property
    def warnings(self) -> list[str]:
        """What was wrong with the file, as far as it has been read."""
        return self._player.warnings

    @property
    def is_journal(self) -> bool:
        return isinstance(self._player, JournalPlayer)

    @property
    def capture(self) -> Capture:
        if isinstance(self._player, JournalPlayer):
            raise AttributeError("this is the replay of a journal, so it has no capture")
        return self._player.capture

    @property
    def divergence(self) -> Divergence | None:
        """Where the replay of a journal first did otherwise than the recorded run, if it has."""
        return self._player.rerun.divergence if isinstance(self._player, JournalPlayer) else None

    def advance(self, seconds: float) -> None:
        """Plays so much more, stopping at the end.

        Raises RuntimeFailure if a capture's session fails. In a journal, a failure is replayed.
        """
        if not seconds >= 0:
            raise ValueError(f"a replay cannot advance by {seconds} s")
        self._player.advance(seconds)

    def run(self) -> None:
        """Plays the rest, as fast as it can."""
        self.advance(math.inf)

    def reopen(self) -> "Replay":
        """Another replay of the file from its start, without the `hosts` and `on_message`."""
        if not self._path.is_file():
            raise ConfigError(f"{self._path} is not a file that can be read a second time")
        return self._reopen(self._path)

    def close(self) -> None:
        player = self._player
        player.stop()
        player.hosted.tell(Close())
        player.settle()
        player.hosted.dismantle()

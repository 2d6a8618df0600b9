"""Plays a capture through a passive session, on virtual time."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterable
from typing import Self

from portalspace.actors.errors import ConfigError
from portalspace.actors.hosts.headless import Close
from portalspace.actors.protocol.lifetime import Captured, Reconnect
from portalspace.api.client import Client
from portalspace.hosting.assembly import AnyHost, Assembly
from portalspace.hosting.options import check_step, default_dats, geometry_of, load_dats
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.net.capture import (
    DEFAULT_PORTS,
    Capture,
    CapturedMessage,
    Direction,
    NotACapture,
    in_handling_order,
)
from portalspace.net.messages import CharacterEnterWorldServerReady, encode
from portalspace.runtime import ManualDispatcher
from portalspace.world.geometry import Geometry
from portalspace.world.motion.clock import LONGEST_STEP

_ENTERING_AGAIN = encode(CharacterEnterWorldServerReady())


class Replay:
    """Reads the file as it goes, and sends nothing. Close it, or use it as a context manager.

    `client` shows the session as of `time`, in seconds from the first message. `on_message` hears
    every message of both directions; the session follows the newest login. Raises ConfigError.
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
        tables = load_dats(dats) or (None if geometry else default_dats())
        self.time = 0.0
        self._on_message = on_message
        self._dispatcher = ManualDispatcher(lambda: self.time)
        with contextlib.ExitStack() as on_failure:
            try:
                self.capture = Capture(on_failure.enter_context(user_path(path).open("rb")), ports)
            except OSError as error:
                raise ConfigError(f"cannot read {path}: {error.strerror}") from None
            except NotACapture as error:
                raise ConfigError(f"{path}: {error}") from None
            self._assembly = Assembly(
                self._dispatcher,
                geometry=geometry or geometry_of(tables),
                tables=tables,
                step=step,
                hosts=hosts,
            )
            self._assembly.on_dismantled.enter_context(on_failure.pop_all())
        self.client = Client(self._assembly)
        self._messages = in_handling_order(self.capture)
        self._next = next(self._messages, None)
        self._start = self._next.time if self._next else 0.0
        self._login: int | None = None
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def finished(self) -> bool:
        return self._next is None

    def advance(self, seconds: float) -> None:
        """Plays so much more, stopping at the end. Raises RuntimeFailure if the session fails."""
        if not seconds >= 0:
            raise ValueError(f"a replay cannot advance by {seconds} s")
        until = self.time + seconds
        self._settle()
        while (message := self._next) is not None and message.time - self._start <= until:
            self._pass_time(message.time - self._start)
            self._play(message)
            self._next = next(self._messages, None)
        if not self.finished:
            self._pass_time(until)

    def run(self) -> None:
        """Plays the rest, as fast as it can."""
        self.advance(math.inf)

    def close(self) -> None:
        self._next = None
        self._assembly.tell(Close())
        while self._dispatcher.pump():
            pass
        self._assembly.dismantle()

    def _play(self, message: CapturedMessage) -> None:
        if self._on_message is not None:
            self._on_message(message)
        connection = message.connection
        if message.direction is Direction.TO_SERVER or connection.number < (self._login or 0):
            return
        if self._login is None:
            self._login = connection.number
        elif connection.login and connection.number > self._login:
            self._login = connection.number
            self._start_afresh()
        elif message.payload == _ENTERING_AGAIN and self.client.snapshot.world.entities:
            self._start_afresh()
        self._tell_session(Captured(message.payload))

    def _start_afresh(self) -> None:
        self._tell_session(Reconnect(self.client.snapshot.session.authority))

    def _tell_session(self, message: object) -> None:
        self._dispatcher.tell(self._assembly.crew.session, message)
        self._settle()

    def _pass_time(self, until: float) -> None:
        while (due := self._dispatcher.next_due()) is not None and due <= until:
            self.time = max(self.time, due)
            self._settle()
        self.time = max(self.time, until)

    def _settle(self) -> None:
        while self._dispatcher.pump():
            pass
        if self._assembly.outbox.error:
            raise self._assembly.outbox.final_error()

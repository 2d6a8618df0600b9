"""Plays a capture through a passive session, on virtual time."""

from collections.abc import Callable, Iterable

from portalspace.actors.protocol.lifetime import Captured, Reconnect
from portalspace.hosting.assembly import AnyHost, Assembly
from portalspace.net.capture import Capture, CapturedMessage, Direction, in_handling_order
from portalspace.net.messages import CharacterEnterWorldServerReady, encode
from portalspace.runtime import ManualDispatcher
from portalspace.world.geometry import Geometry
from portalspace.world.rules.tables import Tables

_ENTERING_AGAIN = encode(CharacterEnterWorldServerReady())


class CapturePlayer:
    """The session follows the newest login in the capture."""

    def __init__(
        self,
        capture: Capture,
        geometry: Geometry,
        tables: Tables | None,
        step: float,
        hosts: Iterable[AnyHost],
        on_message: Callable[[CapturedMessage], object] | None,
    ) -> None:
        self.time = 0.0
        self.capture, self._on_message = capture, on_message
        self._dispatcher = ManualDispatcher(lambda: self.time)
        self.hosted = Assembly(
            self._dispatcher, geometry=geometry, tables=tables, step=step, hosts=hosts
        )
        self._messages = in_handling_order(capture)
        self._next = next(self._messages, None)
        self._start = capture.started or 0.0
        self._login: int | None = None
        self._settle()

    @property
    def finished(self) -> bool:
        return self._next is None

    @property
    def warnings(self) -> list[str]:
        return list(self.capture.warnings)

    def advance(self, seconds: float) -> None:
        """Plays so much more, stopping at the end. Raises RuntimeFailure if the session fails."""
        until = self.time + seconds
        self._settle()
        while (message := self._next) is not None and message.time - self._start <= until:
            self._pass_time(message.time - self._start)
            self._next = after = next(self._messages, None)
            self._play(message, is_last=after is None or after.record != message.record)
        if not self.finished:
            self._pass_time(until)

    def stop(self) -> None:
        self._next = None

    def settle(self) -> None:
        while self._dispatcher.pump():
            pass

    def _play(self, message: CapturedMessage, *, is_last: bool) -> None:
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
        elif message.payload == _ENTERING_AGAIN and self.hosted.outbox.snapshot.world.entities:
            self._start_afresh()
        self._dispatcher.tell(self.hosted.crew.session, Captured(message.payload, is_last))
        if is_last:
            self._settle()

    def _start_afresh(self) -> None:
        authority = self.hosted.outbox.snapshot.session.authority
        self._dispatcher.tell(self.hosted.crew.session, Reconnect(authority))
        self._settle()

    def _pass_time(self, until: float) -> None:
        while (due := self._dispatcher.next_due()) is not None and due <= until:
            self.time = max(self.time, due)
            self._settle()
        self.time = max(self.time, until)

    def _settle(self) -> None:
        self.settle()
        if self.hosted.outbox.error:
            raise self.hosted.outbox.final_error()

"""What all links share: the server's address, and the recording of what passes."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable

from portalspace.actors.errors import ConfigError
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.net.transport import Datagram
from portalspace.runtime import Actor

logger = logging.getLogger("portalspace.link")

Endpoint = tuple[str, int]


class Recording:
    """A pcap file that any thread may write. If the disk fails, the session goes on without it."""

    def __init__(self, path: AnyPath, clock: Callable[[], float]) -> None:
        from portalspace.net.capture import Recorder

        try:
            self._file = user_path(path).open("wb")
        except OSError as error:
            raise ConfigError(f"cannot record to {path}: {error.strerror}") from None
        self._recorder = Recorder(self._file)
        self._clock, self._epoch = clock, time.time() - clock()
        self._lock = threading.RLock()

    def add(self, data: bytes, source: Endpoint, destination: Endpoint) -> None:
        with self._lock:
            if self._file.closed:
                return
            try:
                self._recorder.record(data, source, destination, self._epoch + self._clock())
                self._file.flush()  # a recording is wanted most after a crash
            except OSError as error:
                logger.error("stopped recording to %s: %s", self._file.name, error.strerror)
                self.close()

    def close(self) -> None:
        with self._lock, contextlib.suppress(OSError):  # it would only fail as `add` has
            self._file.close()


class Link(Actor):
    """Serves one Session."""

    def __init__(self, server: ServerAddress, recording: Recording | None) -> None:
        super().__init__()
        self.server = server
        self.named: ServerAddress | None = None
        """The server as the user gave it, if `server` had to be looked up."""
        self._recording = recording

    def close(self) -> None:
        """Frees whatever is left, once the actor has stopped."""
        if self._recording is not None:
            self._recording.close()

    def note_sent(self, datagram: Datagram, local: Endpoint) -> None:
        if self._recording is not None:
            self._recording.add(datagram.data, local, self.endpoint_of(datagram))

    def note_received(self, datagram: Datagram, local: Endpoint) -> None:
        if self._recording is not None:
            self._recording.add(datagram.data, self.endpoint_of(datagram), local)

    def endpoint_of(self, datagram: Datagram) -> Endpoint:
        return self.server.host, self.server.port + datagram.port


Network = Callable[[ServerAddress, Recording | None], Link]
"""Makes the link for one client."""

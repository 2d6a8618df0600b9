"""What all links share: the server's address, and the recording of what passes."""

import io
import threading
import time
from collections.abc import Callable

from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.paths import AnyPath
from portalspace.hosting.private_files import PrivateFile
from portalspace.net.transport import Datagram
from portalspace.runtime import Actor

Endpoint = tuple[str, int]


class Recording:
    """A pcap file that any thread may write."""

    def __init__(self, path: AnyPath, clock: Callable[[], float]) -> None:
        from portalspace.net.capture import Recorder

        self._buffer = io.BytesIO()
        self._recorder = Recorder(self._buffer)
        self.file = PrivateFile(path, self._take())
        self._clock, self._epoch = clock, time.time() - clock()
        self._lock = threading.Lock()

    def add(self, data: bytes, source: Endpoint, destination: Endpoint) -> None:
        with self._lock:
            self._recorder.record(data, source, destination, self._epoch + self._clock())
            self.file.write(self._take())

    def _take(self) -> bytes:
        written = self._buffer.getvalue()
        self._buffer.seek(0)
        self._buffer.truncate()
        return written


class Link(Actor):
    """Serves one Session."""

    def __init__(self, server: ServerAddress, recording: Recording | None) -> None:
        super().__init__()
        self.server = server
        self.named: ServerAddress | None = None
        """The server as the user gave it, if `server` had to be looked up."""
        self.heard_at: float | None = None
        """When the latest datagram came from the server."""
        self._recording = recording

    def close(self) -> None:
        """Frees whatever is left, once the actor has stopped."""
        if self._recording is not None:
            self._recording.file.close()

    def note_sent(self, datagram: Datagram, local: Endpoint) -> None:
        if self._recording is not None:
            self._recording.add(datagram.data, local, self.endpoint_of(datagram))

    def note_received(self, datagram: Datagram, local: Endpoint) -> None:
        self.heard_at = self.now
        if self._recording is not None:
            self._recording.add(datagram.data, self.endpoint_of(datagram), local)

    def endpoint_of(self, datagram: Datagram) -> Endpoint:
        return self.server.host, self.server.port + datagram.port


Network = Callable[[ServerAddress, Recording | None], Link]
"""Makes the link for one client."""

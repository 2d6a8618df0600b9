"""Files that hold a session's private traffic: never overwritten, and for their owner alone."""

import contextlib
import itertools
import logging
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from portalspace.actors.errors import ConfigError, RuntimeFailure
from portalspace.hosting.paths import AnyPath, user_path

logger = logging.getLogger("portalspace.link")


class PrivateFile:
    """Any thread may write. If the disk fails, the session goes on, and `failure` says why.

    An earlier `night.pcap` is kept as `night.1.pcap`, or under the next number that is free.
    Raises ConfigError if not even the `head` can be written.
    """

    def __init__(self, path: AnyPath, head: bytes) -> None:
        self.path = user_path(path)
        self.failure: RuntimeFailure | None = None
        self._lock = threading.RLock()
        with contextlib.ExitStack() as on_failure:
            try:
                self._file = create_private(self.path)
                on_failure.callback(self.close)
                self._file.write(head)
                self._file.flush()
            except OSError as error:
                raise ConfigError(f"cannot record to {path}: {error.strerror}") from None
            on_failure.pop_all()

    def write(self, data: bytes) -> None:
        """Hands it to the system at once, since such a file is wanted most after a crash."""
        with self._lock:
            if not self._file.closed:
                try:
                    self._file.write(data)
                    self._file.flush()
                except OSError as error:
                    self.fail(error.strerror or str(error))

    def fail(self, reason: str) -> None:
        self.failure = RuntimeFailure(f"{self.path} is incomplete: {reason}")
        logger.error("%s", self.failure)
        self.close()

    def close(self) -> None:
        with self._lock, contextlib.suppress(OSError):  # `write` has met the same error
            self._file.close()


def create_private(path: Path) -> BinaryIO:
    """A device or a pipe is simply opened."""
    if path.exists() and not path.is_file():
        return path.open("wb")
    path = path.resolve()
    if path.exists() and path.stat().st_size:
        path.rename(next(name for name in _numbered(path) if not os.path.lexists(name)))
    path.unlink(missing_ok=True)
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in itertools.count(1))

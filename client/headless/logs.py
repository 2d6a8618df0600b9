"""Standard logging, to standard error."""

import contextlib
import logging
import traceback
from collections.abc import Iterator

from portalspace.runtime.text import printable


class _Formatter(logging.Formatter):
    """Only a record starts at the margin, so text from the game cannot pass for one."""

    def format(self, record: logging.LogRecord) -> str:
        time = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{time} {record.levelname.lower()}: {record.getMessage()}"]
        error = record.exc_info and record.exc_info[1]
        if error and logging.root.isEnabledFor(logging.DEBUG):
            trace = "".join(traceback.format_exception(error))
            lines += [f"    {line}" for line in trace.splitlines()]
        elif error:
            lines[0] += f": {type(error).__name__}: {error}"
        return "\n".join(map(printable, lines))


@contextlib.contextmanager
def logging_at(level: int) -> Iterator[None]:
    """It serves the root logger, so a bot's own records get the same treatment."""
    handler, usual = logging.StreamHandler(), logging.root.level
    handler.setFormatter(_Formatter())
    logging.root.addHandler(handler)
    logging.root.setLevel(level)
    try:
        yield
    finally:
        logging.root.setLevel(usual)
        logging.root.removeHandler(handler)

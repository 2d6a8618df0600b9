"""Standard logging, to standard error. A line that concerns one session begins with its id."""

import contextlib
import contextvars
import logging
import traceback
from collections.abc import Callable, Iterator

from portalspace.runtime.text import printable

_session_id: contextvars.ContextVar[str | None] = contextvars.ContextVar("session", default=None)


@contextlib.contextmanager
def for_session(session_id: str) -> Iterator[None]:
    """Covers what the block logs, and the tasks and bots that it starts."""
    outer = _session_id.set(session_id)
    try:
        yield
    finally:
        _session_id.reset(outer)


class _Formatter(logging.Formatter):
    """Escapes line breaks and indents tracebacks, so that the game's text cannot fake a record."""

    def __init__(self, session_in_turn: Callable[[], str]) -> None:
        super().__init__()
        self._session_in_turn = session_in_turn

    def format(self, record: logging.LogRecord) -> str:
        time, session = self.formatTime(record, "%Y-%m-%d %H:%M:%S"), _session_id.get()
        if session is None and record.name.startswith("portalspace"):
            session = self._session_in_turn()
        subject = f"{session}: " if session else ""
        lines = [f"{time} {record.levelname.lower()}: {subject}{record.getMessage()}"]
        error = record.exc_info and record.exc_info[1]
        if error and logging.root.isEnabledFor(logging.DEBUG):
            trace = "".join(traceback.format_exception(error))
            lines += [f"    {line}" for line in trace.splitlines()]
        elif error:
            lines[0] += f": {type(error).__name__}: {error}"
        return "\n".join(map(printable, lines))


@contextlib.contextmanager
def logging_at(level: int, session_in_turn: Callable[[], str] = str) -> Iterator[None]:
    """It serves the root logger, so a bot's own records get the same treatment.

    The actors of all sessions share a thread, where `session_in_turn` says whose is at work.
    """
    handler, usual = logging.StreamHandler(), logging.root.level
    handler.setFormatter(_Formatter(session_in_turn))
    logging.root.addHandler(handler)
    logging.root.setLevel(level)
    try:
        with for_session(""):
            yield
    finally:
        logging.root.setLevel(usual)
        logging.root.removeHandler(handler)

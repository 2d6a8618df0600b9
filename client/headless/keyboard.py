"""Standard input, typed or piped: first any passwords, then the console's lines."""

import functools
import io
import logging
import sys
from collections.abc import AsyncIterator
from typing import TextIO

import trio

logger = logging.getLogger("portalspace.headless")

LINE_LIMIT = 4096


class Keyboard:
    @functools.cached_property
    def _stream(self) -> TextIO:
        if sys.stdin is None:
            return io.StringIO()
        # A reader of its own: Python aborts at exit if a thread is still waiting on `sys.stdin`.
        return open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)

    @property
    def is_terminal(self) -> bool:
        return self._stream.isatty()

    def read_line(self) -> str | None:
        """Blocks. Gives None at the end, and an empty line for one that is too long."""
        try:
            line = rest = self._stream.readline(LINE_LIMIT)
            while len(rest) == LINE_LIMIT and not rest.endswith("\n"):
                rest = self._stream.readline(LINE_LIMIT)
        except OSError:  # the terminal has gone
            return None
        if rest is not line:
            logger.warning("skipped a line of %d characters or more", LINE_LIMIT)
            return ""
        return line.removesuffix("\n") if line else None

    async def lines(self) -> AsyncIterator[str]:
        """Each line is read on a thread, since nothing else works for a Windows console."""
        read = functools.partial(trio.to_thread.run_sync, self.read_line, abandon_on_cancel=True)
        while (line := await read()) is not None:
            yield line

"""The graphical host: a page in the browser that shows sessions and plays them."""

import contextlib
from collections.abc import AsyncIterator

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.waiting import Bell, in_trio
from portalspace.viewer.sessions import Subject

__all__ = ["Viewer", "view"]


@attrs.frozen
class Viewer:
    """Whoever has `url` controls the sessions on show."""

    url: str = attrs.field(repr=False)
    _opened: Bell = attrs.field(repr=False)

    async def wait_opened(self) -> None:
        """Returns once a browser has opened the page of the sessions, which may be at once."""
        await self._opened.wait(0)


@contextlib.asynccontextmanager
async def view(
    subject: Subject, *, host: str = "127.0.0.1", port: int = 0
) -> AsyncIterator[Viewer]:
    """Serves the page while the block lasts, under trio or asyncio. Raises ConfigError.

    `subject` is a client, several, a `Runtime` with whatever clients it has, a `Replay`, which the
    page then plays, or the playback of a schedule. Port 0 is any that is free.
    """
    try:
        from portalspace.viewer.server import serve
    except ModuleNotFoundError as error:
        raise ConfigError(
            f"the viewer needs {error.name}: install portalspace with its 'viewer' extra"
        ) from None
    opened = Bell()
    if in_trio():
        async with serve(subject, host, port, opened) as url:
            yield Viewer(url, opened)
    else:
        with on_own_thread(serve(subject, host, port, opened), "portalspace viewer") as url:
            yield Viewer(url, opened)

"""The graphical host: a page in the browser that shows sessions and plays them."""

import contextlib
from collections.abc import AsyncIterator

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.waiting import in_trio
from portalspace.viewer.stage import Subject

__all__ = ["Viewer", "view"]


@attrs.frozen
class Viewer:
    """Whoever has `url` controls the sessions on show."""

    url: str = attrs.field(repr=False)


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
    if in_trio():
        async with serve(subject, host, port) as url:
            yield Viewer(url)
    else:
        with on_own_thread(serve(subject, host, port), "portalspace viewer") as url:
            yield Viewer(url)

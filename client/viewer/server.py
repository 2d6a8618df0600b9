"""Serves the page's files, and either the sessions' socket or a schedule."""

import contextlib
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

import hypercorn.config
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from portalspace.actors.errors import ConfigError
from portalspace.hosting.background import open_background
from portalspace.hosting.waiting import Bell
from portalspace.runtime.search import Playback
from portalspace.viewer.guard import Guard
from portalspace.viewer.route_file import download_route
from portalspace.viewer.schedule import describe_playback
from portalspace.viewer.sessions import Sessions, Subject
from portalspace.viewer.tab import MESSAGE_LIMIT, Tab

TAB_LIMIT = 16

_PAGE = Path(__file__).parent / "page"
# Not `mimetypes`, which on Windows reads the registry, where .js is often plain text.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class _Config(hypercorn.config.Config):
    errorlog: logging.Logger = logging.getLogger("portalspace.viewer")
    include_server_header = False
    websocket_max_message_size = MESSAGE_LIMIT


@contextlib.asynccontextmanager
async def serve(subject: Subject, host: str, port: int, opened: Bell) -> AsyncIterator[str]:
    """Gives the page's address, and rings `opened` for each tab that connects."""
    token = secrets.token_urlsafe(24)
    async with contextlib.AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        if isinstance(subject, Playback):
            routes = _schedule_routes(subject)
        else:
            sessions = await stack.enter_async_context(Sessions(subject).open())
            routes = _session_routes(sessions, opened)
        app = Starlette(routes=[Mount(f"/{token}", routes=[*routes, *_file_routes()])])
        background = await stack.enter_async_context(open_background())
        background.start(_accept, listener, Guard(app, token, host))
        yield f"http://{_reachable(host)}:{listener.getsockname()[1]}/{token}/"


async def _accept(listener: socket.socket, app: Guard) -> None:
    """Not hypercorn's own loop, in which one connection's error ends all of them, and us."""
    wrapped, config, context = ASGIWrapper(cast(Any, app)), _Config(), WorkerContext(None)

    async def converse(stream: Any) -> None:
        try:
            await TCPServer(wrapped, config, context, cast(Any, {}), stream).run()
        except Exception as error:
            config.errorlog.info("A connection to the viewer failed: %r", error)

    with trio.socket.from_stdlib_socket(listener) as accepting:
        await trio.serve_listeners(converse, [trio.SocketListener(accepting)])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if not 0 <= port < 2**16:
            raise OSError(0, "there is no such port")
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise ConfigError(f"cannot serve on port {port} of {host}: {error.strerror}") from None


def _reachable(host: str) -> str:
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def _session_routes(sessions: Sessions, opened: Bell) -> list[BaseRoute]:
    tabs: set[Tab] = set()

    async def connect(websocket: WebSocket) -> None:
        if len(tabs) >= TAB_LIMIT:
            return await websocket.close()
        tabs.add(tab := Tab(sessions, websocket))
        opened.ring()
        try:
            await tab.serve()
        finally:
            tabs.remove(tab)

    return [
        _file_route("/", _PAGE / "index.html"),
        WebSocketRoute("/socket", connect),
        Route("/route.nav", partial(download_route, sessions), methods=["POST"]),
    ]


def _schedule_routes(playback: Playback) -> list[BaseRoute]:
    steps = _route("/schedule.json", JSONResponse(describe_playback(playback)))
    return [_file_route("/", _PAGE / "schedule.html"), steps]


def _file_routes() -> Iterator[Route]:
    for file in _PAGE.rglob("*"):
        if file.suffix in _MEDIA_TYPES:
            yield _file_route(f"/{file.relative_to(_PAGE).as_posix()}", file)


def _file_route(path: str, file: Path) -> Route:
    return _route(path, Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix]))


def _route(path: str, response: Response) -> Route:
    return Route(path, response, methods=["GET"])

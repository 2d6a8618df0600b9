"""Lets in only the page itself, at its own address. It controls someone's account."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
)


class Guard:
    """The token is the first part of every path, so each file and the socket need it."""

    def __init__(self, app: ASGIApp, token: str, host: str) -> None:
        self._app, self._token, self._host = app, token, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (objection := self._objection(scope)):
            is_page = scope["type"] == "http"
            app = PlainTextResponse(f"Refused: {objection}.", 403) if is_page else WebSocketClose()
        await app(scope, receive, send_with_policy)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # Any other name could be a stranger's, pointed here. A tunnel may change the port.
        own_names = {"localhost", self._host, scope["server"][0]}
        if re.sub(r":\d+$", "", host).strip("[]") not in own_names:
            return "the viewer does not go by that host name"
        if (origin is not None or scope["type"] == "websocket") and origin != f"http://{host}":
            return "the request comes from another page"
        token = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            return "open the whole address that the viewer gave, which is new for each run"
        return None

"""Turns a route that was drawn on the map into a VTank .nav file, for the browser to save."""

import json

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from portalspace.actors.errors import ActionRefused
from portalspace.kit.nav.route import NavRoute
from portalspace.viewer.places import BadMessage, position_of
from portalspace.viewer.sessions import Sessions
from portalspace.world.geometry import NO_GEOMETRY

UPLOAD_LIMIT = 256 * 1024
"""In bytes. The page's longest route, of 1,000 points, takes under half of this."""


async def download_route(sessions: Sessions, request: Request) -> Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > UPLOAD_LIMIT:
            return PlainTextResponse("The route is too long.", 413)
    try:
        return Response(_route_of(json.loads(body), sessions).to_bytes(), media_type="text/plain")
    except ActionRefused as error:
        return PlainTextResponse(str(error), 400)
    except (BadMessage, ValueError, RecursionError):
        return PlainTextResponse("That is not a route of the page's.", 400)


def _route_of(drawn: object, sessions: Sessions) -> NavRoute:
    match drawn:
        case {"key": str(key), "kind": "once" | "circular" | "linear" as kind, "points": [*points]}:
            session = sessions.find(key)
            geometry = session.client.geometry if session else NO_GEOMETRY
            return NavRoute.along((position_of(point, geometry) for point in points), kind)
    raise BadMessage

"""One open page. It asks for each frame, so nothing piles up for a page that has stopped."""

import contextlib
import json
from typing import Any

import trio
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from portalspace.actors.errors import ActionError, ActionRefused
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.viewer.floor_plans import describe_plans
from portalspace.viewer.frames import Frames
from portalspace.viewer.orders import action_of, target_of
from portalspace.viewer.places import BadMessage
from portalspace.viewer.replay_player import TOP_SPEED
from portalspace.viewer.sessions import Sessions
from portalspace.viewer.shown_session import ShownSession
from portalspace.viewer.terrain import describe_land
from portalspace.world.motion.orders import HoldKeys, Target

MESSAGE_LIMIT = 4096
RATE_LIMIT = 100
BURST_LIMIT = 300
"""Messages a second, and at once. A page sends one for each frame, and one for each key."""

KEY_LEASE = 1.0
"""A page that is silent for so many seconds has its keys released."""

_FRAME_INTERVAL = 1 / 30
_LANDBLOCK_LIMIT = 8
_NOTHING = Target(0, 0)


class Tab:
    def __init__(self, sessions: Sessions, websocket: WebSocket) -> None:
        self._sessions, self._websocket = sessions, websocket
        self._key: str | None = None
        """The session that the tab stays with, even while it is gone."""
        self._selected = _NOTHING
        self._frames = Frames(sessions, None)
        self._asked = trio.Event()
        self._request: dict[str, Any] = {}
        self._keys_held: tuple[ShownSession, int] | None = None
        self._allowance, self._counted_at = float(BURST_LIMIT), trio.current_time()

    async def serve(self) -> None:
        await self._websocket.accept()
        if self._sessions.player:
            self._sessions.player.watched.set()
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._show)
                fault = await self._listen()
                nursery.cancel_scope.cancel()
        finally:
            self._release_keys()
        if fault:
            await self._websocket.close(WS_1008_POLICY_VIOLATION, fault)

    async def _show(self) -> None:
        with contextlib.suppress(WebSocketDisconnect):
            while True:
                await self._asked.wait()
                self._asked, request = trio.Event(), self._request
                self._follow_session()
                frame = self._frames.next(trio.current_time(), self._selected, request["drawer"])
                if (session := self._frames.session) and not frame.get("fresh"):
                    geometry = session.client.geometry
                    if request["land"]:
                        frame["land"] = describe_land(geometry, request["land"][:_LANDBLOCK_LIMIT])
                    if request["plans"]:
                        frame["plans"] = describe_plans(geometry, request["plans"][:1])
                await self._websocket.send_text(json.dumps(frame, separators=(",", ":")))
                await trio.sleep(_FRAME_INTERVAL)

    async def _listen(self) -> str | None:
        """Returns when the page has gone, or with the reason why it must."""
        while True:
            with trio.move_on_after(KEY_LEASE) as silence:
                received = await self._websocket.receive()
            if silence.cancelled_caught:
                self._release_keys()
            elif received["type"] == "websocket.disconnect":
                return None
            elif not self._is_within_rate():
                return "too many messages"
            else:
                try:
                    self._obey(json.loads(received.get("text") or ""))
                except (BadMessage, json.JSONDecodeError, RecursionError):
                    return "not a message of the page's"

    def _is_within_rate(self) -> bool:
        now = trio.current_time()
        earned = (now - self._counted_at) * RATE_LIMIT
        self._allowance, self._counted_at = min(self._allowance + earned, BURST_LIMIT) - 1, now
        return self._allowance >= 0

    def _obey(self, message: Any) -> None:
        player, session = self._sessions.player, self._frames.session
        match message:
            case {"do": "next", "land": [*land], "plans": [*plans], "drawer": str()} if all(
                map(_is_landblock, land + plans)
            ):
                self._request = message
                self._asked.set()
            case {"do": "watch", "key": str(key)}:
                if key != self._key:
                    self._key, self._selected = key, _NOTHING
                self._follow_session()
            case {"do": "select"}:
                self._selected = target_of(message)
                if session and self._selected.incarnation and not player:
                    session.command(Appraise(self._selected))
            case {"do": "replay", "playing": bool(playing), "speed": int(speed) | float(speed)} if (
                player and 0 < speed <= TOP_SPEED
            ):
                player.playing, player.speed = playing, speed
            case {"do": "seek", "seconds": int(time) | float(time)} if player and 0 <= time < 1e12:
                player.seek(time)
            case {"session": int(number), "generation": int(generation)} if not player:
                if session and session.number == number:
                    self._order(session, generation, message)
            case _:
                raise BadMessage

    def _order(self, session: ShownSession, generation: int, message: dict[str, Any]) -> None:
        try:
            action = action_of(message, session.state.snapshot, session.client.geometry)
            if session.is_password(getattr(action, "text", None)):
                raise ActionRefused("That is the account's password, so it was not sent.")
        except ActionError as error:
            self._frames.complain(str(error))
            return
        if isinstance(action, HoldKeys):
            is_any_held = action.forward or action.sidestep or action.turn
            self._keys_held = (session, generation) if is_any_held else None
        session.command(action, generation, is_typed=message["do"] == "chat")

    def _follow_session(self) -> None:
        if (session := self._sessions.find(self._key)) is not self._frames.session:
            self._release_keys()
            self._frames = Frames(self._sessions, session)
            self._key = session.key if session else self._key
            if not self._sessions.player:  # A replay has the same things each time it is played.
                self._selected = _NOTHING

    def _release_keys(self) -> None:
        if self._keys_held:
            (session, generation), self._keys_held = self._keys_held, None
            session.command(HoldKeys(), generation)


def _is_landblock(number: object) -> bool:
    return isinstance(number, int) and 0 <= number <= 0xFFFF

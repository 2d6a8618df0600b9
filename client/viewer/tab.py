"""One open page. It asks for each frame, so nothing piles up for a page that has stopped."""

import contextlib
import json

import trio
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from portalspace.actors.errors import ActionError
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.viewer.frames import Frames
from portalspace.viewer.land import describe_land
from portalspace.viewer.orders import BadMessage, action_of
from portalspace.viewer.projector import TOP_SPEED
from portalspace.viewer.stage import Seat, Stage
from portalspace.world.motion.orders import HoldKeys, Target

MESSAGE_LIMIT = 4096
RATE_LIMIT = 100
BURST_LIMIT = 300
"""Messages a second, and at once. A page sends one for each frame, and one for each key."""

KEY_LEASE = 1.0
"""A page that is silent for so many seconds has its keys released."""

_FRAME_INTERVAL = 1 / 30
_LANDBLOCK_LIMIT = 8


class Tab:
    def __init__(self, stage: Stage, websocket: WebSocket) -> None:
        self._stage, self._websocket = stage, websocket
        self._watched = 0
        self._frames = Frames(stage, None)
        self._hunger = trio.Event()
        self._landblocks: list[int] = []
        self._keys_held: tuple[Seat, int] | None = None
        self._allowance, self._counted_at = float(BURST_LIMIT), trio.current_time()

    async def serve(self) -> None:
        await self._websocket.accept()
        if self._stage.projector:
            self._stage.projector.audience.set()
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
                await self._hunger.wait()
                self._hunger = trio.Event()
                self._change_seats()
                frame = self._frames.next(trio.current_time())
                if self._frames.seat and self._landblocks:
                    frame["land"] = describe_land(
                        self._frames.seat.client.geometry, self._landblocks
                    )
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

    def _obey(self, message: object) -> None:
        projector, seat = self._stage.projector, self._frames.seat
        match message:
            case {"do": "next", "land": list(wanted)} if all(map(_is_landblock, wanted)):
                self._landblocks = wanted[:_LANDBLOCK_LIMIT]
                self._hunger.set()
            case {"do": "watch", "session": int(number)}:
                self._watched = number
                self._change_seats()
            case {"do": "select", "guid": int(guid), "incarnation": int(incarnation)}:
                self._frames.selected = Target(guid, incarnation)
                if seat and guid and not projector:
                    generation = seat.host.picture.snapshot.session.authority["generation"]
                    seat.command(generation, Appraise(self._frames.selected))
            case {"do": "replay", "playing": bool(playing), "speed": int(speed) | float(speed)} if (
                projector and 0 < speed <= TOP_SPEED
            ):
                projector.playing, projector.speed = playing, speed
            case {"session": int(number), "generation": int(generation)} if not projector:
                if seat and seat.number == number:
                    self._order(seat, generation, message)
            case _:
                raise BadMessage

    def _order(self, seat: Seat, generation: int, message: object) -> None:
        try:
            action = action_of(message, seat.host.picture.snapshot, seat.client.geometry)
        except ActionError as error:
            self._frames.complain(str(error))
            return
        if isinstance(action, HoldKeys):
            is_any_held = action.forward or action.sidestep or action.turn
            self._keys_held = (seat, generation) if is_any_held else None
        seat.command(generation, action)

    def _change_seats(self) -> None:
        if (seat := self._stage.seat(self._watched)) is not self._frames.seat:
            self._release_keys()
            self._frames, self._landblocks = Frames(self._stage, seat), []

    def _release_keys(self) -> None:
        if self._keys_held:
            (seat, generation), self._keys_held = self._keys_held, None
            seat.command(generation, HoldKeys())


def _is_landblock(number: object) -> bool:
    return isinstance(number, int) and 0 <= number <= 0xFFFF

"""Records a character's own walk as a VTank route."""

import math
import threading
from typing import Self

from portalspace import Client, Event, Host, PortalLink, Position, Snapshot, Travelled, Vec3
from portalspace.kit.nav import waypoints as w
from portalspace.kit.nav.route import NavKind, NavRoute
from portalspace.world.motion.formulas import GRAVITY, WALK_SPEED

WAYPOINT_LIMIT = 20_000
"""A recording stops growing here, well short of the largest file that can be read."""

_TOLERANCE = 0.3
_STRIDE = 0.25
_LONGEST_LEG = 40.0

_RECALL_LINES = {
    "lifestone": "/lifestone",
    "marketplace": "/marketplace",
    "hometown": "/allegiance hometown",
    "house": "/house recall",
    "mansion": "/house mansion_recall",
}


class RouteRecorder:
    """Inside its `with` block, it notes the corners of the walk, and jumps, portals and recalls."""

    def __init__(self, client: Client) -> None:
        self._client, self._trail = client, _Trail()

    def __enter__(self) -> Self:
        self._trail.note(self._client.snapshot)
        self._address = self._client.attach(_Scribe(self._trail))
        return self

    def __exit__(self, *_: object) -> None:
        self._client.detach(self._address)
        self._trail.note(self._client.snapshot)

    def route(self, kind: NavKind | str = NavKind.ONCE) -> NavRoute:
        """What has been recorded so far."""
        return NavRoute(self._trail.waypoints(), kind)


class _Scribe(Host):
    draws_frames = False

    def __init__(self, trail: "_Trail") -> None:
        super().__init__()
        self._trail = trail

    def on_event(self, event: Event) -> None:
        if isinstance(event, Travelled):
            self._trail.note_link(event)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        self._trail.note(snapshot)


class _Trail:
    """`_leg` holds the places passed since the last waypoint, which is the first of them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waypoints: list[w.NavWaypoint] = []
        self._leg: list[Position] = []
        self._latest: Position | None = None
        self._in_the_air = False

    def waypoints(self) -> list[w.NavWaypoint]:
        with self._lock:
            return [*self._waypoints, *self._unfinished()][:WAYPOINT_LIMIT]

    def note(self, snapshot: Snapshot) -> None:
        player = snapshot.world.player
        with self._lock:
            if player is None or player.position is None or snapshot.world.in_portal_space:
                self._end_leg()
            elif player.velocity.z > 0 and self._latest and not self._in_the_air:
                self._note_jump(snapshot, self._latest, player.position, player.velocity)
            elif not (self._in_the_air and player.velocity.z):
                self._in_the_air = False
                self._pass(player.position)

    def note_link(self, event: Travelled) -> None:
        link = event.link
        with self._lock:
            self._end_leg()
            if isinstance(link, PortalLink):
                self._add(w.UsePortal(link.entrance, link.name, link.entrance))
            elif isinstance(link.by, str):
                self._add(w.ChatLine(link.exit, _RECALL_LINES[link.by]))
            else:
                self._add(w.RecallSpell(link.exit, link.by))

    def _note_jump(self, snapshot: Snapshot, start: Position, now: Position, speed: Vec3) -> None:
        self._end_leg()
        self._in_the_air = True
        if abilities := snapshot.character.abilities:
            # A velocity is the mean over the last step, so gravity has had half of that time.
            launch = speed.z + GRAVITY * (now.origin.z - start.origin.z) / speed.z / 2
            power = min((launch / abilities.launch_speed(1.0, 1.0)) ** 2, 1.0)
            heading = math.degrees(math.atan2(speed.x, speed.y)) % 360
            pace = math.hypot(speed.x, speed.y)
            if pace > WALK_SPEED / 4:  # A hop on the spot leads nowhere.
                self._add(w.JumpOff(start, heading, round(power * 1000), pace < WALK_SPEED + 0.5))

    def _pass(self, here: Position) -> None:
        leg, self._latest = self._leg, here
        if not leg:
            self._add(w.Point(here))
        elif here.distance_to(leg[-1]) < _STRIDE:
            return
        elif len(leg) > 1 and not _is_straight(leg, here):
            self._add(w.Point(leg[-1]))
            del leg[:-1]
        leg.append(here)

    def _unfinished(self) -> list[w.NavWaypoint]:
        latest = self._latest
        return [w.Point(latest)] if latest and latest != self._leg[0] else []

    def _end_leg(self) -> None:
        for point in self._unfinished():
            self._add(point)
        self._leg, self._latest = [], None

    def _add(self, waypoint: w.NavWaypoint) -> None:
        if len(self._waypoints) < WAYPOINT_LIMIT:
            self._waypoints.append(waypoint)


def _is_straight(leg: list[Position], end: Position) -> bool:
    """Whether one straight line from the leg's start to `end` passes close to all of it."""
    line = leg[0].offset_to(end)
    length = math.hypot(line.x, line.y)
    if not 0 < length < _LONGEST_LEG:
        return False
    for place in leg:
        x, y, _ = leg[0].offset_to(place)
        along, aside = (x * line.x + y * line.y) / length, (x * line.y - y * line.x) / length
        if abs(aside) > _TOLERANCE or along > length:
            return False
    return True

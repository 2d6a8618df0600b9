"""What one tab is sent about one session. A frame holds only what has changed since the last."""

import math

import attrs

from portalspace.actors.character.unfinished import ListUnfinished
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.snapshot import Phase, Snapshot
from portalspace.net.names import ObjectFlag, PhysicsState
from portalspace.net.transport.client import ECHO_INTERVAL
from portalspace.viewer.actor_readings import ActorReadings
from portalspace.viewer.chat_log import Line
from portalspace.viewer.dealings import describe_dealings
from portalspace.viewer.drawers import DRAWERS
from portalspace.viewer.host import HostState
from portalspace.viewer.lists import Json
from portalspace.viewer.places import describe_place, describe_view
from portalspace.viewer.selection import describe_selection
from portalspace.viewer.sessions import Sessions
from portalspace.viewer.shown_session import ShownSession
from portalspace.world.motion.orders import Target

SILENCE = ECHO_INTERVAL + 2
"""A server with nothing to say still answers each keep-alive, so it is never quiet for longer."""

_SLOW_INTERVAL = 0.4
"""Seconds between two looks at what is costly to work out and seldom changes."""

_UNDRAWN = int(PhysicsState.NO_DRAW)
_UNLISTED = int(ObjectFlag.UI_HIDDEN | ObjectFlag.HIDDEN_ADMIN)


class Frames:
    def __init__(self, sessions: Sessions, session: ShownSession | None) -> None:
        self.session = session
        self._sessions = sessions
        self._sections: Json = {}
        self._state = HostState()
        self._figures: dict[int, Entity] = {}
        self._complaints: list[Line] = []
        self._readings: ActorReadings | None = None
        self._slow_due = -math.inf
        self._drawer = ""

    def complain(self, text: str) -> None:
        """Adds a line for this tab alone."""
        self._complaints = [Line("error", text)]

    def next(self, now: float, selected: Target, drawer: str) -> Json:
        sections: Json = {"fresh": True} if not self._sections else {}
        news: Json = {}
        player, session = self._sessions.player, self.session
        if is_slow_turn := now >= self._slow_due or drawer != self._drawer:
            self._slow_due, self._drawer = now + _SLOW_INTERVAL, drawer
            sections["sessions"] = [_menu_entry(each) for each in self._sessions.shown]
            sections["recording"] = player and player.describe_file()
        if player:
            sections["replay"] = player.describe()
        if session:
            state, old = session.state, self._state
            sections |= _quick_sections(session, state, selected)
            if is_slow_turn:
                sections["dealings"] = describe_dealings(state.snapshot)
                sections["drawer"] = self._describe_drawer(session, drawer)
                news["actors"] = self._read_actors(session, state.snapshot, now)
            news |= self._figures_since(old.snapshot, state.snapshot)
            lines = [*state.lines.since(old.lines.written), *self._complaints]
            news["lines"] = [line._asdict() for line in lines]
            news["trail"] = [describe_place(each) for each in state.trail.since(old.trail.written)]
            self._state, self._complaints = state, []
        changed = {key: new for key, new in sections.items() if self._sections.get(key, ...) != new}
        self._sections |= changed
        return changed | {key: items for key, items in news.items() if items}

    def _describe_drawer(self, session: ShownSession, name: str) -> Json | None:
        if name not in DRAWERS:
            return None
        is_in_world = session.state.snapshot.world.player is not None
        if name == "bot" and is_in_world and not self._sessions.player:
            session.command(ListUnfinished())  # The answer is shown at the next slow turn.
        return {"name": name, "sections": DRAWERS[name](session) if is_in_world else []}

    def _read_actors(self, session: ShownSession, snapshot: Snapshot, now: float) -> Json:
        actors = [*session.client.crew.members, session.host.address]
        self._readings = self._readings or ActorReadings(actors, now)
        return self._readings.read(snapshot, now)

    def _figures_since(self, old: Snapshot, new: Snapshot) -> Json:
        if new is old:
            return {}
        before, fallen = self._figures, new.character.fallen
        self._figures = {
            guid: entity
            for guid, entity in new.world.entities.items()
            if entity is before.get(guid) or guid == new.world.player_guid or _is_drawn(entity)
            if entity.position is not None
        }
        return {
            "gone": [guid for guid in before if guid not in self._figures],
            "moved": [
                _figure(entity, guid in fallen)
                for guid, entity in self._figures.items()
                if entity is not before.get(guid)
                or (guid in fallen) != (guid in old.character.fallen)
            ],
        }


def _quick_sections(shown: ShownSession, state: HostState, selected: Target) -> Json:
    snapshot = state.snapshot
    session, world, route = snapshot.session, snapshot.world, snapshot.character.route
    goal, activities = world.course.goal, shown.client.activities
    is_silent = session.phase is Phase.IN_WORLD and shown.silence > SILENCE
    return {
        "status": {
            "key": shown.key,
            "session": shown.number,
            "generation": session.authority["generation"],
            "phase": session.phase,
            "server": session.server_name,
            "portal": world.in_portal_space,
            "trouble": state.trouble,
            "silence": math.ceil(shown.silence) if is_silent else 0,
        },
        **describe_view(state.camera, state.shadow, shown.client.geometry),
        "course": {"goal": goal and describe_place(goal), "target": world.course.target_guid},
        "route": [
            describe_place(each.position) | {"jump": bool(each.jump), "teleport": bool(each.link)}
            for each in (route.waypoints[1:] if route else ())
        ],
        "character": _character(snapshot),
        "doing": str(activities[-1]) if activities else "",
        "selection": describe_selection(selected, snapshot, state.foe),
    }


def _is_drawn(entity: Entity) -> bool:
    is_hidden = entity.physics_state & _UNDRAWN or entity.description.flags & _UNLISTED
    return not is_hidden and entity.position is not None and entity.position.is_valid


def _figure(entity: Entity, fallen: bool) -> Json:
    assert entity.position is not None
    figure = {
        "guid": entity.guid,
        "incarnation": entity.incarnation,
        "kind": entity.kind,
        "name": entity.name,
        "fallen": fallen,
        "heading": round(entity.position.heading),
        **describe_place(entity.position),
    }
    if entity.kind is Kind.DOOR:
        figure["door"] = "open" if entity.is_open else "locked" if entity.is_locked else "shut"
    return figure


def _character(snapshot: Snapshot) -> Json | None:
    character, player = snapshot.character, snapshot.world.player
    if player is None:
        return None
    return {
        "name": player.name,
        "level": character.level,
        "stance": character.combat_mode,
        "dead": character.dead,
        "health": attrs.astuple(character.health),
        "stamina": attrs.astuple(character.stamina),
        "mana": attrs.astuple(character.mana),
    }


def _menu_entry(session: ShownSession) -> Json:
    snapshot = session.state.snapshot
    name = snapshot.character.name or session.client.account
    return {"key": session.key, "name": name, "phase": snapshot.session.phase}

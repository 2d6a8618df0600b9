"""What one tab is sent about one session. A frame holds only what has changed since the last."""

import math

import attrs

from portalspace.actors.entity import Entity
from portalspace.actors.snapshot import Snapshot
from portalspace.net.names import ObjectFlag, PhysicsState
from portalspace.viewer.gauges import Gauges
from portalspace.viewer.host import Picture
from portalspace.viewer.land import describe_view, point_of
from portalspace.viewer.lines import Line
from portalspace.viewer.projector import Projector
from portalspace.viewer.stage import Seat, Stage
from portalspace.viewer.things import Json, describe_inventory, describe_selection
from portalspace.world.motion.orders import Target

_SLOW_INTERVAL = 0.4
"""Seconds between two looks at what is costly to work out and seldom changes."""

_UNDRAWN = int(PhysicsState.NO_DRAW)
_UNLISTED = int(ObjectFlag.UI_HIDDEN | ObjectFlag.HIDDEN_ADMIN)


class Frames:
    def __init__(self, stage: Stage, seat: Seat | None) -> None:
        self.seat = seat
        self.selected = Target(0, 0)
        self._stage = stage
        self._sections: Json = {}
        self._picture = Picture()
        self._figures: dict[int, Entity] = {}
        self._complaints: list[Line] = []
        self._gauges: Gauges | None = None
        self._slow_due = -math.inf

    def complain(self, text: str) -> None:
        """Adds a line for this tab alone."""
        self._complaints = [Line("error", text)]

    def next(self, now: float) -> Json:
        sections: Json = {"fresh": True} if not self._sections else {}
        news: Json = {}
        if is_slow_turn := now >= self._slow_due:
            self._slow_due = now + _SLOW_INTERVAL
            sections["sessions"] = [_session(seat) for seat in self._stage.seats.values()]
        if self._stage.projector:
            sections["replay"] = _replay(self._stage.projector)
        if self.seat:
            picture = self.seat.host.picture
            sections |= self._quick_sections(self.seat, picture)
            if is_slow_turn:
                sections["inventory"] = describe_inventory(picture.snapshot)
                news["actors"] = self._read_gauges(self.seat, picture.snapshot, now)
            news |= self._figures_since(self._picture.snapshot, picture.snapshot)
            news["lines"] = self._lines_since(self._picture, picture)
            self._picture = picture
        changed = {key: new for key, new in sections.items() if self._sections.get(key, ...) != new}
        self._sections |= changed
        return changed | {key: items for key, items in news.items() if items}

    def _quick_sections(self, seat: Seat, picture: Picture) -> Json:
        session, world = picture.snapshot.session, picture.snapshot.world
        goal = world.course.goal
        return {
            "status": {
                "session": seat.number,
                "generation": session.authority["generation"],
                "phase": session.phase,
                "server": session.server_name,
                "portal": world.in_portal_space,
                "trouble": picture.trouble,
            },
            **describe_view(picture.camera, picture.shadow, seat.client.geometry),
            "course": {
                "goal": dict(zip("xy", point_of(goal), strict=True)) if goal else None,
                "target": world.course.target_guid,
            },
            "character": _character(picture.snapshot),
            "selection": describe_selection(self.selected, picture.snapshot, picture.foe),
        }

    def _read_gauges(self, seat: Seat, snapshot: Snapshot, now: float) -> Json:
        self._gauges = self._gauges or Gauges([*seat.client.crew.members, seat.host.address], now)
        return self._gauges.read(snapshot, now)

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

    def _lines_since(self, old: Picture, new: Picture) -> list[Json]:
        unseen = new.lines_written - old.lines_written
        lines = [*(new.lines[-unseen:] if unseen else ()), *self._complaints]
        self._complaints = []
        return [line._asdict() for line in lines]


def _is_drawn(entity: Entity) -> bool:
    is_hidden = entity.physics_state & _UNDRAWN or entity.description.flags & _UNLISTED
    return not is_hidden and entity.position is not None and entity.position.is_valid


def _figure(entity: Entity, fallen: bool) -> Json:
    assert entity.position is not None
    x, y = point_of(entity.position)
    return {
        "guid": entity.guid,
        "incarnation": entity.incarnation,
        "kind": entity.kind,
        "name": entity.name,
        "fallen": fallen,
        "x": round(x, 2),
        "y": round(y, 2),
        "z": round(entity.position.origin.z, 2),
        "heading": round(entity.position.heading),
    }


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


def _session(seat: Seat) -> Json:
    snapshot = seat.host.picture.snapshot
    name = snapshot.character.name or seat.client.account
    return {"id": seat.number, "name": name, "phase": snapshot.session.phase}


def _replay(projector: Projector) -> Json:
    return {
        "playing": projector.playing,
        "speed": projector.speed,
        "seconds": int(projector.replay.time),
        "finished": projector.finished,
        "failure": str(projector.failure or ""),
    }

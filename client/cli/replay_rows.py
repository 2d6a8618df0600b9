"""What `portalspace replay --export` writes: messages, events, chat or objects, as rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import EntityEvent, Removed
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.replay import Replay
from portalspace.cli.output import plain
from portalspace.cli.replay_filter import Filter
from portalspace.net import messages as m
from portalspace.net.capture import CapturedMessage, Direction
from portalspace.net.passwords import hide_passwords

Row = dict[str, Any]

REGISTRIES: dict[Direction, m.Registry[m.ClientMessage] | m.Registry[m.ServerMessage]] = {
    Direction.TO_SERVER: m.CLIENT_MESSAGES,
    Direction.TO_CLIENT: m.SERVER_MESSAGES,
}

COLUMNS = {
    "messages": ("record", "time", "seconds", "direction", "opcode", "name", "fields", "malformed"),
    "events": ("seconds", "name", "guid", "object", "fields"),
    "chat": ("seconds", "channel", "sender", "sender_guid", "own", "text"),
    "objects": (),
}
"""For each export, its columns in CSV. Those of objects depend on the properties that they have."""

_STRIDE = 5.0
_EVENT_LIMIT = 2**20
"""Rows are written after every stride of play. No stride can bring this many events."""


def names_in(export: str) -> list[str]:
    """What `--name` may be."""
    if export == "messages":
        return [cls.__name__ for each in REGISTRIES.values() for cls in each.classes.values()]
    if export == "objects":
        return [kind.value for kind in Kind]
    roots = (Chat, Notice) if export == "chat" else (Event,)
    return [cls.__name__ for root in roots for cls in _family(root)]


class Export:
    """Give `on_message` to the replay, and then read `rows` to play it."""

    def __init__(self, export: str, wanted: Filter) -> None:
        self._export, self._wanted = export, wanted
        self._rows: deque[Row] = deque()
        self._objects: dict[tuple[int, int], tuple[Entity, float, float | None]] = {}
        self._catch_up: Callable[[], float] = lambda: 0.0

    def rows(self, played: Replay) -> Iterator[Row]:
        events, client = played.client.events(limit=_EVENT_LIMIT), played.client

        origin = client.now - played.time

        def catch_up() -> float:
            for event in iter(events.poll, None):
                self._on_event(event, round(event.time - origin, 6))
            return played.time

        self._catch_up, end = catch_up, self._wanted.end
        while True:
            left = max(end - played.time, 0.0)
            played.advance(min(_STRIDE, left))
            catch_up()
            while self._rows:
                yield self._rows.popleft()
            if played.finished or left <= _STRIDE:
                break
        yield from self._object_rows(client.snapshot.world.entities.values())

    def on_message(self, captured: CapturedMessage) -> None:
        wanted, seconds = self._wanted, self._catch_up()
        if self._export != "messages" or not wanted.has_time(seconds):
            return
        row: Row = {
            "record": captured.record,
            "time": captured.time,
            "seconds": round(seconds, 6),
            "direction": captured.direction.value,
        }
        registry, name = REGISTRIES[captured.direction], "Unknown"
        key: tuple[int, int | None] = -1, None
        try:
            cls = registry.classes.get(key := registry.key(captured.payload))
            name = cls.__name__ if cls else name
            message = registry.decode(captured.payload)
        except m.MalformedMessage as error:
            row |= {"malformed": str(error), "data": captured.payload.hex()}
        else:
            row |= {"opcode": message.label, "name": name, "fields": plain(message)}
            if isinstance(message, m.Talk):
                row["fields"]["text"] = hide_passwords(message.text)
        if (
            wanted.has_opcode(key)
            and wanted.has_name(name)
            and wanted.has_object(row.get("fields"))
        ):
            self._rows.append(row)

    def _on_event(self, event: Event, seconds: float) -> None:
        wanted, export = self._wanted, self._export
        if isinstance(event, EntityEvent):
            wanted.meet(event.entity)
            if export == "objects":
                self._note_object(event.entity, seconds, isinstance(event, Removed))
        is_exported = export == "events" or (export == "chat" and isinstance(event, Chat | Notice))
        names = (cls.__name__ for cls in type(event).__mro__)
        if is_exported and wanted.has_time(seconds) and wanted.has_name(*names):
            fields = {k: v for k, v in event.to_dict().items() if k not in ("time", "sequence")}
            if wanted.has_object(fields):
                row = _chat_row(event) if export == "chat" else _event_row(event, fields)
                self._rows.append({"seconds": seconds, **row})

    def _note_object(self, entity: Entity, seconds: float, is_gone: bool) -> None:
        key = entity.guid, entity.wcid
        first_seen = self._objects[key][1] if key in self._objects else seconds
        self._objects[key] = entity, first_seen, seconds if is_gone else None
        if is_gone and seconds < self._wanted.start:
            del self._objects[key]

    def _object_rows(self, present: Iterable[Entity]) -> Iterator[Row]:
        newest = {(entity.guid, entity.wcid): entity for entity in present}
        for key, (noted, first_seen, gone) in self._objects.items():
            entity = newest.get(key, noted)
            identity = {"guid": entity.guid, "name": entity.name}
            if self._wanted.has_name(entity.kind) and self._wanted.has_object(identity):
                yield identity | {"first_seen": first_seen, "gone": gone} | entity.to_dict()


def _event_row(event: Event, fields: Row) -> Row:
    entity = event.entity if isinstance(event, EntityEvent) else None
    about = {"guid": entity.guid, "object": entity.name} if entity else {}
    return {"name": type(event).__name__, **about, "fields": fields}


def _chat_row(event: Event) -> Row:
    if isinstance(event, Notice):
        event = Chat(event.text, "", 0, event.kind)
    return {column: getattr(event, column) for column in COLUMNS["chat"][1:]}


def _family(cls: type[Event]) -> Iterator[type[Event]]:
    yield cls
    for child in cls.__subclasses__():
        yield from _family(child)

"""The records, who holds what, and what has changed in this turn."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import attrs
from immutables import Map

from portalspace.actors.coursing import on_course
from portalspace.actors.directory.record import EntityRecord, model_of
from portalspace.actors.directory.stamps import Stamps
from portalspace.actors.entity import Entity, holder_among, holder_of, kind_of
from portalspace.actors.errors import ConnectionLost
from portalspace.actors.events.entities import Removal, Removed, Spawned, Updated
from portalspace.actors.protocol.hosts import Change
from portalspace.actors.snapshot import NO_COURSES, NO_ENTITIES, NO_SHAPES
from portalspace.net import messages as m
from portalspace.world import cells
from portalspace.world.holders import chain_of_holders
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.sharing import shared
from portalspace.world.vectors import ZERO, Vec3

ENTITY_LIMIT = 20_000
"""A crowded town has some hundreds. A server that sends more than this is left."""

_NO_PROPERTIES: m.Table[Any, Any] = m.Table()


class EntityTable:
    """`changes` holds what the hosts are to hear of this turn, in order.

    `displaced` holds the GUIDs that may have come into sight, or gone out of it, during the turn.
    `view_has_moved` says that the player may see other cells than before.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.identity_revision = 0
        self.player_guid = 0
        self._incarnations = itertools.count(1)
        self.clear()

    def clear(self) -> None:
        """Incarnations and identity revisions go on counting, so that neither is ever repeated."""
        self.identity_revision += self.player_guid != 0
        self.player_guid = 0
        self.records: dict[int, EntityRecord] = {}
        self.changes: list[Change] = []
        self.displaced: dict[int, None] = {}
        self.view_has_moved = False
        self._held: dict[int, dict[int, None]] = {}
        self._unpublished: dict[int, Entity | None] = {}
        self._published: Map[int, Entity] = NO_ENTITIES
        self.courses, self.shapes = NO_COURSES, NO_SHAPES

    @property
    def player(self) -> EntityRecord | None:
        return self.records.get(self.player_guid)

    def set_player(self, guid: int) -> None:
        self.displaced.update({self.player_guid: None, guid: None})
        if self.player is not None:
            self.player.slot.reserved = False
        self.player_guid = guid
        self.identity_revision += 1
        if self.player is not None:
            self.player.slot.reserved = True

    def held_by(self, guid: int) -> list[EntityRecord]:
        return [self.records[held] for held in self._held.get(guid, ())]

    def chain_of(self, record: EntityRecord) -> Iterator[EntityRecord]:
        """The record and then each of its holders, up to one that stands in the world."""
        records = self.records

        def holder(guid: int) -> int | None:
            return holder_among(records, records[guid].entity)

        return (records[guid] for guid in chain_of_holders(record.guid, holder))

    def add(self, message: m.ObjectDescription, position: Position | None) -> EntityRecord:
        physics, position = message.physics, shared(position)
        entity = Entity(
            message.guid,
            next(self._incarnations),
            kind_of(message.weenie, physics.state),
            shared(message.weenie),
            position,
            position,
            ZERO,
            physics.state,
            physics.parent.guid if physics.parent else None,
            _NO_PROPERTIES,
        )
        return self._insert(
            EntityRecord(message.guid, entity, Stamps.of(physics), shared(model_of(message)))
        )

    def restore(self, forgotten: EntityRecord) -> EntityRecord:
        """Hosts have seen it removed, so it comes back as a new incarnation."""
        where = forgotten.entity.reported_position
        entity = attrs.evolve(
            forgotten.entity, incarnation=next(self._incarnations), position=where, velocity=ZERO
        )
        return self._insert(EntityRecord(entity.guid, entity, forgotten.stamps, forgotten.model))

    def _insert(self, record: EntityRecord) -> EntityRecord:
        if len(self.records) >= ENTITY_LIMIT:
            raise ConnectionLost(f"the server has sent more than {ENTITY_LIMIT} objects at once")
        guid, entity = record.guid, record.entity
        self.records[guid] = record
        record.slot.reserved = guid == self.player_guid
        self._unpublished[guid] = entity
        self._rehold(guid, None, holder_of(entity))
        self.changes.append(Spawned(entity))
        return record

    def remove(self, record: EntityRecord, reason: Removal) -> None:
        for held in self.held_by(record.guid):
            if held.entity.parent_guid == record.guid:
                self.amend(held, parent_guid=None)
        self.end_course(record)
        self.set_shape(record, None)
        del self.records[record.guid]
        self._unpublished[record.guid] = None
        self._rehold(record.guid, holder_of(record.entity), None)
        self.changes.append(Removed(record.entity, reason))

    def amend(self, record: EntityRecord, **changes: Any) -> None:
        """Any change but plain movement. Hosts hear of it, unless it changes nothing."""
        before = record.entity
        if all(getattr(before, name) == value for name, value in changes.items()):
            return
        if "position" in changes:
            self.end_course(record)
        record.entity = self._unpublished[record.guid] = attrs.evolve(record.entity, **changes)
        holders = holder_of(before), holder_of(record.entity)
        if holders[0] != holders[1] or "position" in changes:
            self._rehold(record.guid, *holders)
        self.changes.append(Updated(self.present(record)))

    def move(self, record: EntityRecord, position: Position, velocity: Vec3) -> None:
        entity = record.entity
        if record.guid == self.player_guid and _changes_sight(entity.position, position):
            self.view_has_moved = True
        moved = entity.moved(position, entity.reported_position, velocity)
        record.entity = self._unpublished[record.guid] = moved

    def set_shape(self, record: EntityRecord, shape: Shape | None) -> None:
        if shape is not None:
            self.shapes = self.shapes.set(record.guid, shape)
        elif record.guid in self.shapes:
            self.shapes = self.shapes.delete(record.guid)

    def present(self, record: EntityRecord) -> Entity:
        """The entity as it is now. While it is on a course, the record's position lags behind."""
        return on_course(record.entity, self.courses.get(record.guid), self._now())

    def set_course(self, record: EntityRecord, course: RemoteCourse) -> None:
        self.courses = self.courses.set(record.guid, course)
        entity, start = record.entity, course.track.start
        if entity.position is not start or entity.velocity is not ZERO:
            self.move(record, start, ZERO)

    def end_course(self, record: EntityRecord) -> None:
        """Leaves the entity where Movement will take it up: on the track, with no glide left.

        A glide costs more the later a report is, so it would slow a client that has fallen behind.
        """
        if course := self.courses.get(record.guid):
            self.courses = self.courses.delete(record.guid)
            self.move(record, *course.track.pose_at(self._now()))

    def note_report(self, record: EntityRecord, position: Position) -> None:
        entity = record.entity
        if _changes_sight(entity.reported_position, position):
            if record.guid == self.player_guid:
                self.view_has_moved = True
            else:
                self.displaced[record.guid] = None
        shown = position if record.guid in self.courses else entity.position
        moved = entity.moved(shown, position, entity.velocity)
        record.entity = self._unpublished[record.guid] = moved

    def publish(self) -> Map[int, Entity]:
        if self._unpublished:
            with self._published.mutate() as entities:
                for guid, entity in self._unpublished.items():
                    if entity is not None:
                        entities[guid] = entity
                    elif guid in entities:
                        del entities[guid]
                self._published = entities.finish()
            self._unpublished = {}
        return self._published

    def _rehold(self, guid: int, old: int | None, new: int | None) -> None:
        self.displaced[guid] = None
        if old is not None:
            del self._held[old][guid]
            if not self._held[old]:
                del self._held[old]
        if new is not None:
            self._held.setdefault(new, {})[guid] = None


def _changes_sight(old: Position | None, new: Position) -> bool:
    """Outdoors, all the cells of a landblock see the same."""
    if old is None:
        return True
    if old.cell == new.cell:
        return False
    return old.landblock != new.landblock or cells.is_indoors(old.cell) or new.indoors

"""Creates, refreshes and removes objects, and notes which of them is the local player."""

from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.record import EntityRecord, model_of
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.directory.updates import Updates
from portalspace.actors.entity import kind_of
from portalspace.actors.events.entities import PlacementCause, Removal
from portalspace.actors.protocol.bodies import Landing
from portalspace.net import messages as m
from portalspace.world.physics_state import MISSILE
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO


class Existence:
    def __init__(self, table: EntityTable, placements: Placements, updates: Updates) -> None:
        self._table, self._placements, self._updates = table, placements, updates

    def create(self, message: m.ObjectDescription) -> None:
        """An UpdateObject for an unknown object makes a record, but no body."""
        position = _own_position(message) if isinstance(message, m.CreateObject) else None
        record = self._table.add(message, position)
        if position is not None:
            goal = _landing(message, position)
            self._placements.place(record, PlacementCause.FIRST_ENTRY, goal)
            if motion := _motion(message):
                self._placements.inform(record, motion)

    def refresh(self, record: EntityRecord, message: m.ObjectDescription) -> None:
        """The description always applies. Each part of the physics is checked by its stamp."""
        guid, physics, updates = record.guid, message.physics, self._updates
        record.model = model_of(message)
        kind = kind_of(message.weenie, physics.state)
        self._table.amend(record, description=message.weenie, kind=kind)
        record.stamps.advance("appearance", physics.visual_desc_seq)
        if physics.parent is not None:
            stamp = physics.position_seq
            updates.parent(
                record, m.ParentEvent(physics.parent.guid, guid, child_position_seq=stamp)
            )
        elif position := _own_position(message):
            updates.position(record, _position(message, position))
        elif physics.position is None or message.weenie.container_guid:
            updates.pickup(record, m.PickupEvent(guid, position_seq=physics.position_seq))
        if motion := _motion(message):
            updates.motion(record, motion)
        updates.state(record, m.SetState(guid, physics.state, state_seq=physics.state_seq))
        if physics.velocity is not None:
            stamp = physics.vector_seq
            vector = m.VectorUpdate(guid=guid, velocity=physics.velocity, vector_seq=stamp)
            updates.vector(record, vector)

    def restore(self, forgotten: EntityRecord) -> None:
        record = self._table.restore(forgotten)
        if (position := record.entity.position) is not None:
            self._placements.place(
                record, PlacementCause.FIRST_ENTRY, Landing(position, True, ZERO)
            )

    def remove(self, record: EntityRecord, reason: Removal) -> None:
        self._placements.withdraw(record, gone=True)
        self._table.remove(record, reason)

    def set_player(self, guid: int) -> None:
        """Both the old player and the new have the wrong sort of body, so both are placed anew."""
        table = self._table
        if guid == table.player_guid:
            return
        goals = []
        for record in filter(None, (table.player, table.records.get(guid))):
            # A place that a host has asked for may be one where nobody can stand.
            pending = record.pending
            position = pending.fall_back or pending.goal.position if pending else None
            if position := position or record.entity.position:
                goals.append((record, Landing(position, True, ZERO)))
            self._placements.withdraw(record, gone=True)
        table.set_player(guid)
        for record, goal in goals:
            self._placements.place(record, PlacementCause.FIRST_ENTRY, goal)


def _own_position(message: m.ObjectDescription) -> Position | None:
    """ACE gives a held item its holder's position."""
    physics, weenie = message.physics, message.weenie
    if physics.parent is not None or weenie.container_guid or weenie.wielder_guid:
        return None
    return physics.position if physics.position and physics.position.is_valid else None


def _landing(message: m.ObjectDescription, position: Position) -> Landing:
    velocity = message.physics.velocity or ZERO
    flying = bool(message.physics.state & MISSILE) or velocity.z != 0
    return Landing(position, not flying, velocity)


def _position(message: m.ObjectDescription, position: Position) -> m.UpdatePosition:
    physics = message.physics
    return m.UpdatePosition(
        guid=message.guid,
        grounded=_landing(message, position).grounded,
        position=position,
        velocity=physics.velocity,
        position_seq=physics.position_seq,
        teleport_seq=physics.teleport_seq,
        force_position_seq=physics.force_position_seq,
    )


def _motion(message: m.ObjectDescription) -> m.UpdateMotion | None:
    physics = message.physics
    if physics.movement is None:
        return None
    return m.UpdateMotion(
        guid=message.guid,
        movement_seq=physics.movement_seq,
        server_control_seq=physics.server_control_seq,
        autonomous=physics.movement.autonomous,
        motion=physics.movement.motion,
    )

"""Updates to a known object. Each method returns whether the update's stamp was new enough."""

from portalspace.actors.crew import Member
from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.portal import Portal
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.slot import SlotConflict
from portalspace.actors.directory.stamps import Verdict
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.events.entities import PlacementCause
from portalspace.actors.protocol.bodies import Landing
from portalspace.net import messages as m
from portalspace.world.motion.space import INTERPOLATION_RANGE
from portalspace.world.physics_state import FROZEN, MISSILE
from portalspace.world.vectors import ZERO


class Updates:
    def __init__(
        self, owner: Member, table: EntityTable, placements: Placements, portal: Portal
    ) -> None:
        self._owner, self._table, self._placements, self._portal = owner, table, placements, portal

    def position(self, record: EntityRecord, message: m.UpdatePosition) -> bool:
        table, position = self._table, message.position
        local = record.guid == table.player_guid
        if not position.is_valid:
            return False
        verdict = record.stamps.judge_position(message, local=local)
        if verdict is Verdict.STALE:
            return False
        table.note_report(record, position)
        if verdict is Verdict.FORCED and record.entity.position is not None:
            position = position.facing(record.entity.position.heading)
        elif record.entity.position is None:
            table.amend(record, position=position, parent_guid=None)
        if local and verdict is Verdict.TELEPORT:
            self._portal.note_teleport(self._owner.now)

        cause = self._cause(record, message, verdict)
        if cause is None:
            self._placements.inform(record, message)
        else:
            velocity = ZERO if local else message.velocity or ZERO
            self._placements.place(record, cause, Landing(position, message.grounded, velocity))
        return True

    def motion(self, record: EntityRecord, message: m.UpdateMotion) -> bool:
        passed = record.stamps.admit_motion(message)
        if passed:
            self._placements.inform(record, message)
        return passed

    def vector(self, record: EntityRecord, message: m.VectorUpdate) -> bool:
        passed = record.stamps.advance("vector", message.vector_seq)
        if passed:
            self._placements.inform(record, message)
        return passed

    def appearance(self, record: EntityRecord, message: m.ObjDescEvent) -> bool:
        return record.stamps.advance("appearance", message.visual_desc_seq)

    def state(self, record: EntityRecord, message: m.SetState) -> bool:
        if not record.stamps.advance("state", message.state_seq):
            return False
        flipped = record.entity.physics_state ^ message.state
        self._table.amend(record, physics_state=message.state)
        if record is self._table.player:
            self._portal.note_state(message.state)
        self._placements.inform(record, message)
        if flipped & FROZEN:
            # Freezing suspends the object's clock, and thawing resets it.
            record.clock_epoch += 1
        if flipped & message.state & MISSILE and record.entity.position is not None:
            self._launch(record, message)
        return True

    def pickup(self, record: EntityRecord, message: m.PickupEvent) -> bool:
        passed = record.stamps.advance("position", message.position_seq)
        if passed:
            self._placements.take_out(record, parent_guid=None)
        return passed

    def parent(self, child: EntityRecord, message: m.ParentEvent) -> bool:
        passed = child.stamps.advance("position", message.child_position_seq)
        if passed:
            self._placements.take_out(child, parent_guid=message.parent_guid)
        return passed

    def _cause(
        self, record: EntityRecord, message: m.UpdatePosition, verdict: Verdict
    ) -> PlacementCause | None:
        """None for a position that the body merely hears of."""
        if verdict is Verdict.FORCED:
            return PlacementCause.FORCED
        if verdict is Verdict.TELEPORT:
            return PlacementCause.TELEPORT
        if not record.slot.live and record.pending is None:
            return PlacementCause.FIRST_ENTRY
        player = self._table.player
        if record is player:
            return None
        if record.entity.physics_state & MISSILE:
            return PlacementCause.PROJECTILE
        viewer = player.entity.position if player else None
        is_far = viewer and viewer.distance_to(message.position) >= INTERPOLATION_RANGE
        return PlacementCause.REMOTE_SNAP if is_far and message.grounded else None

    def _launch(self, record: EntityRecord, message: m.SetState) -> None:
        """The bind moves the body epoch, so an attempt under way is rejected and made afresh."""
        try:
            record.slot.bind_projectile()
        except SlotConflict as conflict:
            self._owner.reject(message, str(conflict))
            return
        entity = record.entity
        if record.pending is None and entity.position is not None:
            flight = Landing(entity.position, False, entity.velocity)
            self._placements.place(record, PlacementCause.PROJECTILE, flight)

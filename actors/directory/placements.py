"""The Directory's side of the placement transaction, and its dealings with Movement."""

import itertools
import logging

from portalspace.actors.crew import Member
from portalspace.actors.directory.courses import Courses
from portalspace.actors.directory.record import EntityRecord, Pending
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.entity import Kind, holder_of
from portalspace.actors.errors import ActionError, ActionRefused
from portalspace.actors.events.entities import Collided, Placed, PlacementCause, PlacementFailed
from portalspace.actors.protocol import bodies
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Input, Landing
from portalspace.actors.protocol.hosts import Steered
from portalspace.actors.retries import Retries
from portalspace.classes import frozen
from portalspace.net.messages import UpdatePosition
from portalspace.runtime import Authority
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.motion.server_movement import AdoptState
from portalspace.world.physics_state import ETHEREAL, HIDDEN, MISSILE
from portalspace.world.position import Position
from portalspace.world.sharing import shared
from portalspace.world.vectors import ZERO

logger = logging.getLogger("portalspace.session")

PLACEMENT_RETRIES = Retries(limit=6)

# The search slides 4 m at most; the rest is room for a large body.
_OBSTACLE_RANGE = 30.0
_PASSABLE = ETHEREAL | HIDDEN | MISSILE


@frozen
class RetryPlacement:
    guid: int


class Placements:
    def __init__(self, owner: Member, table: EntityTable, courses: Courses) -> None:
        self._owner, self._crew, self._table = owner, owner.crew, table
        self._courses = courses
        self._serials = itertools.count(1)

    def versions_of(self, record: EntityRecord | None) -> dict[str, int]:
        """In the order in which a rejection looks for one that has moved."""
        if record is None:
            return {"generation": self._owner.generation, "incarnation": 0}
        return {
            "generation": self._owner.generation,
            "incarnation": record.entity.incarnation,
            "identity_revision": self._table.identity_revision,
            "position_authority": record.position_authority,
            "clock_epoch": record.clock_epoch,
            "body_epoch": record.slot.epoch,
        }

    def place(self, record: EntityRecord, cause: PlacementCause, goal: Landing) -> Pending:
        """Supersedes any placement under way, and inherits what the body has yet to hear."""
        pending = Pending(cause, goal, teleport=cause is PlacementCause.TELEPORT)
        if earlier := self._drop_pending(record, "a newer placement replaced this one"):
            pending.teleport |= earlier.teleport
            pending.inputs = earlier.inputs
            pending.inputs.pop(UpdatePosition, None)
        record.pending = pending
        self.suspend_clock(record)
        self.attempt(record)
        return pending

    def place_for_host(self, record: EntityRecord, position: Position, request: int) -> None:
        earlier = record.pending
        fall_back = (earlier.fall_back or earlier.goal.position) if earlier else None
        pending = self.place(record, PlacementCause.HOST, Landing(position, True, ZERO))
        pending.request, pending.fall_back = request, fall_back or record.entity.position

    def attempt(self, record: EntityRecord) -> None:
        pending, slot = record.pending, record.slot
        assert pending is not None
        publish = slot.reserved and not slot.live
        if publish:
            # An earlier attempt's dormant body may still be here. Its discard will find it gone.
            slot.retire()
        elif slot.body is None:
            self._bind(record)
        record.position_authority += 1
        pending.token = next(self._serials)
        request = p.Place(
            self._authority(record),
            record.guid,
            pending.token,
            pending.cause,
            pending.goal,
            slot.body or next(self._serials),
            record.model,
            record.entity.physics_state,
            publish,
            slot.reserved,
            self._obstacles(record, pending.goal.position) if slot.reserved else (),
        )
        self._owner.send(self._crew.set_position, request)

    def final_commit(self, record: EntityRecord, commit: p.FinalCommit) -> None:
        pending, landing, owner = record.pending, commit.landing, self._owner
        assert pending is not None
        was_live, record.slot.live = record.slot.live, True
        record.pending, record.mover = None, commit.mover
        if (
            pending.teleport
            and record.movement
            and not isinstance(record.movement.order, AdoptState)
        ):
            record.movement = None
        self._table.set_shape(record, commit.mover.shape)
        record.clock_epoch += 1
        record.committed_under = self._authority(record)
        if (landing.position, landing.velocity) != (record.entity.position, record.entity.velocity):
            self._table.move(record, landing.position, landing.velocity)

        versions = self._authority(record, omit=("identity_revision", "clock_epoch"))
        keep_heading = pending.cause is not PlacementCause.HOST
        order = (
            bodies.Relocate(
                owner.authority,
                record.guid,
                landing,
                versions,
                pending.teleport,
                keep_heading,
                commit.neighbourhood,
            )
            if was_live
            else bodies.Grant(
                owner.authority,
                commit.mover,
                landing,
                versions,
                commit.controller,
                commit.neighbourhood,
                record.slot.reserved,
            )
        )
        owner.send(self._crew.movement, order)
        for message in pending.inputs.values():
            self.inform(record, message)
        self._table.changes.append(Placed(record.entity, pending.cause, pending.touched))
        for guid in pending.touched:
            self.note_contact(record.guid, guid)
        if pending.request is not None:
            self._table.changes.append(Steered(pending.request))

    def note_contact(self, guid: int, other_guid: int | None) -> None:
        """Nothing is said of an entity that has been removed since."""
        records = self._table.records
        record, other = records.get(guid), records.get(other_guid or 0)
        if record is not None and (other is not None or other_guid is None):
            met = self._table.present(other) if other else None
            self._table.changes.append(Collided(record.entity, met))

    def on_ended(self, ended: p.Ended) -> None:
        """An attempt that was committed, or that we cancelled, is no longer the record's."""
        record = self._table.records.get(ended.guid)
        pending = record.pending if record else None
        if record is None or pending is None or pending.token != ended.token:
            return
        if ended.ending is p.Ending.REJECTED and PLACEMENT_RETRIES.allows(pending.failures + 1):
            pending.failures += 1
            delay = PLACEMENT_RETRIES.delay(pending.failures)
            pending.retry = self._owner.after(delay, RetryPlacement(record.guid))
        elif pending.request is not None and pending.fall_back is not None:
            refusal = ActionRefused(f"the player cannot stand there: {ended.reason}")
            self._table.changes.append(Steered(pending.request, refusal))
            pending.request = None
            self.place(record, pending.cause, Landing(pending.fall_back, True, ZERO))
        else:
            self.withdraw(record)
            record.placement_failure = ended.reason
            if record is self._table.player:
                self._table.move(record, pending.goal.position, ZERO)
                logger.warning("%s cannot move: %s", record.entity.name, ended.reason)
            elif record.entity.position:
                self._table.move(record, record.entity.position, ZERO)
            self._table.changes.append(PlacementFailed(record.entity, pending.cause, ended.reason))

    def inform(self, record: EntityRecord, message: Input) -> None:
        if record.pending is not None:
            record.pending.inputs.pop(type(message), None)
            record.pending.inputs[type(message)] = message
        elif record.slot.live:
            self._courses.inform(record, message)

    def suspend_clock(self, record: EntityRecord) -> None:
        record.clock_epoch += 1
        self._table.end_course(record)
        if record.slot.live:
            suspend = bodies.Suspend(self._owner.authority, record.guid)
            self._owner.send(self._crew.movement, suspend)

    def take_out(self, record: EntityRecord, **changes: object) -> None:
        """The entity stays known, but has no place of its own: it is held, worn or packed."""
        had_place = record.entity.position is not None
        self._table.amend(record, position=None, reported_position=None, velocity=ZERO, **changes)
        if had_place:
            self.withdraw(record)

    def withdraw(self, record: EntityRecord, *, gone: bool = False) -> None:
        """Takes the entity out of the world: first its placement, then its body."""
        slot, owner = record.slot, self._owner
        controller = slot.body if slot.reserved and slot.live else None
        if self._drop_pending(record, "the player left the world") or controller is not None:
            withdraw = p.Withdraw(owner.authority, record.guid, controller)
            owner.send(self._crew.set_position, withdraw)
        if record.mover is not None:
            entity = record.entity
            holder = None if gone else holder_of(entity)
            wielded = holder is not None and holder != entity.container_guid
            revoke = bodies.Revoke(owner.authority, record.guid, holder, wielded)
            owner.send(self._crew.movement, revoke)
        record.clock_epoch += 1
        self._table.end_course(record)
        self._table.set_shape(record, None)
        record.movement = None
        slot.retire()

    def cancel_retries(self) -> None:
        for record in self._table.records.values():
            if record.pending is not None and record.pending.retry is not None:
                record.pending.retry.cancel()

    def _authority(self, record: EntityRecord, omit: tuple[str, ...] = ()) -> Authority:
        versions = self.versions_of(record)
        for name in omit:
            del versions[name]
        return shared(Authority(tuple(versions.items())))

    def _bind(self, record: EntityRecord) -> None:
        if record.model.is_creature:
            record.slot.bind_remote(next(self._serials))
        else:
            record.slot.create_if_absent(next(self._serials))
        if record.entity.physics_state & MISSILE:
            record.slot.bind_projectile()

    def _drop_pending(self, record: EntityRecord, reason: str) -> Pending | None:
        pending, record.pending = record.pending, None
        if pending is not None:
            if pending.retry is not None:
                pending.retry.cancel()
            if pending.request is not None:
                self._table.changes.append(Steered(pending.request, ActionError(reason)))
        return pending

    def _obstacles(self, player: EntityRecord, goal: Position) -> tuple[Obstacle, ...]:
        """Only the player's placement meets other bodies: the server has cleared everyone else."""
        return tuple(
            Obstacle(
                other.guid,
                other.mover.shape,
                position,
                other.entity.kind is Kind.PLAYER or bool(other.entity.physics_state & _PASSABLE),
            )
            for other in self._table.records.values()
            if other is not player
            and other.is_placed
            and other.mover is not None
            and (position := self._table.present(other).position) is not None
            and position.distance_to(goal) < _OBSTACLE_RANGE
        )

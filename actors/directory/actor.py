"""The Directory actor."""

from collections.abc import Mapping
from typing import Any

import attrs

from portalspace.actors.crew import Crew, Member
from portalspace.actors.directory.courses import Courses
from portalspace.actors.directory.doubts import DoubtsDue
from portalspace.actors.directory.forgetting import Forgetting, ForgettingDue
from portalspace.actors.directory.intake import Intake
from portalspace.actors.directory.placements import Placements, RetryPlacement
from portalspace.actors.directory.portal import Portal, RevealOverdue
from portalspace.actors.directory.slot import SlotConflict
from portalspace.actors.directory.steering import Steering
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.events.entities import Arrived
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Moved, Obstructed, Outbound, Pose
from portalspace.actors.protocol.hosts import Changed
from portalspace.actors.protocol.lifetime import Announce, Inbound, Relay, SetIdentity, Transmit
from portalspace.actors.protocol.steering import Steer, StopSteering
from portalspace.actors.snapshot import WorldView
from portalspace.net.messages import LoginComplete
from portalspace.runtime import Address, Versioned, handles
from portalspace.runtime.workers import WorkDone, WorkFailed
from portalspace.world.motion.clock import LONGEST_STEP

_ABOUT_ONE_ENTITY = (Pose, p.StageMessage, Outbound)


class Directory(Member):
    """Whatever a turn changes reaches the Character in one message, at the turn's end."""

    def __init__(
        self,
        crew: Crew,
        step: float = LONGEST_STEP,
        passive: bool = False,
        has_geometry: bool = False,
    ) -> None:
        super().__init__(crew)
        self.table = table = EntityTable(lambda: self.now)
        self.portal = portal = Portal(self)
        self.courses = Courses(self, table, step, passive)
        self.placements = placements = Placements(self, table, self.courses)
        self.forgetting = Forgetting(self, table, may_ask=not passive, has_geometry=has_geometry)
        self.steering = Steering(self, table, placements, portal)
        self.intake = Intake(self, table, placements, portal, self.forgetting)
        self.world = WorldView()
        self._course, self._height_is_guessed = self.world.course, False

    def versions(self, message: Versioned) -> Mapping[str, int]:
        if isinstance(message, _ABOUT_ONE_ENTITY):
            return self.placements.versions_of(self.table.records.get(message.guid))
        return self._generation

    def reset(self) -> None:
        self.placements.cancel_retries()
        self.steering.waiting.clear()
        for part in (self.table, self.portal, self.forgetting, self.intake, self.courses):
            part.clear()
        self.world = WorldView()
        self._course, self._height_is_guessed = self.world.course, False

    def send(self, to: Address, message: object) -> None:
        if to is self.crew.movement and self.courses.unsent:
            self.courses.send()
        super().send(to, message)

    def on_receive(self, message: Any) -> None:
        super().on_receive(message)
        self._end_turn()

    @handles(Announce)
    def _on_announce(self, message: Announce) -> None:
        self.send(self.crew.character, message)

    @handles(Relay)
    def _on_relay(self, relay: Relay) -> None:
        self.send(self.crew.session, Transmit(relay.authority, relay.messages))

    @handles(SetIdentity)
    def _on_set_identity(self, message: SetIdentity) -> None:
        self.intake.existence.set_player(message.guid)

    @handles(Inbound)
    def _on_inbound(self, message: Inbound) -> None:
        self.intake.take(message.messages)

    @handles(ForgettingDue)
    def _on_forgetting_due(self, message: ForgettingDue) -> None:
        self.intake.forget(self.forgetting.take_expired())

    @handles(DoubtsDue)
    def _on_doubts_due(self, message: DoubtsDue) -> None:
        self.intake.forget(self.forgetting.doubts.ask(self.portal.in_transit))

    @handles(WorkDone, WorkFailed)
    def _on_rooms_read(self, answer: WorkDone | WorkFailed) -> None:
        self.forgetting.add_rooms(answer.result if isinstance(answer, WorkDone) else ())

    @handles(RevealOverdue)
    def _on_reveal_overdue(self, message: RevealOverdue) -> None:
        """The end of this turn lets the player arrive."""

    @handles(p.CommitBody)
    def _on_commit_body(self, step: p.CommitBody) -> None:
        slot = self.table.records[step.guid].slot
        try:
            slot.commit(step.body)
        except SlotConflict as conflict:
            self.reject(step, str(conflict))
        else:
            self.reply(p.BodyCommitted(step.authority.plus(body_epoch=slot.epoch), step.guid))

    @handles(p.DispatchCollisions)
    def _on_dispatch_collisions(self, step: p.DispatchCollisions) -> None:
        records = self.table.records
        pending = records[step.guid].pending
        assert pending is not None
        pending.touched = tuple(guid for guid in step.touched if guid in records)
        self.reply(p.CollisionsDispatched(step.authority, step.guid))

    @handles(p.FinalCommit)
    def _on_final_commit(self, step: p.FinalCommit) -> None:
        record = self.table.records[step.guid]
        self.placements.final_commit(record, step)
        if record is self.table.player and self.portal.awaits_destination(record):
            self.placements.suspend_clock(record)
        self.reply(p.Committed(step.authority, step.guid))

    @handles(p.DiscardBody)
    def _on_discard_body(self, message: p.DiscardBody) -> None:
        if record := self.table.records.get(message.guid):
            record.slot.discard(message.body)

    @handles(p.Ended)
    def _on_ended(self, message: p.Ended) -> None:
        self.placements.on_ended(message)

    @handles(RetryPlacement)
    def _on_retry_placement(self, message: RetryPlacement) -> None:
        self.placements.attempt(self.table.records[message.guid])

    @handles(Steer)
    def _on_steer(self, message: Steer) -> None:
        self.steering.submit(message)

    @handles(StopSteering)
    def _on_stop_steering(self, message: StopSteering) -> None:
        self.steering.stop(message)

    @handles(Moved)
    def _on_moved(self, message: Moved) -> None:
        for pose in message.poses:
            if self._is_current(pose) and pose.guid not in self.table.courses:
                self.table.move(self.table.records[pose.guid], pose.position, pose.velocity)
        for outbound in message.reports:
            if self._is_current(outbound):
                self._report(outbound)
        for contact in message.contacts:
            self.placements.note_contact(contact.guid, contact.other)
        for outcome in message.outcomes:
            self.table.changes.append(
                self.steering.blocked(outcome) if isinstance(outcome, Obstructed) else outcome
            )
        self._course, self._height_is_guessed = message.course, message.height_is_guessed
        self.courses.hear(message)

    def _is_current(self, news: Pose | Outbound) -> bool:
        stale = news.authority.stale_against(self.versions(news))
        if stale:
            self.reject(news, stale)
        return stale is None

    def _report(self, outbound: Outbound) -> None:
        """A new stamp comes with a new placement, so a report made before it is already stale."""
        if self.portal.in_transit:
            self.reject(outbound, "the player is in portal space")
            return
        stamps = self.table.records[outbound.guid].stamps
        report = attrs.evolve(
            outbound.report,
            instance_seq=stamps.instance,
            server_control_seq=stamps.server_control,
            teleport_seq=stamps.teleport,
            force_position_seq=stamps.force_position,
        )
        self.send(self.crew.session, Transmit(self.authority, (report,)))

    def _end_turn(self) -> None:
        table = self.table
        if self.portal.in_transit and (player := table.player):
            if self.portal.reach_destination(player):
                self.send(self.crew.session, Transmit(self.authority, (LoginComplete(),)))
            if self.portal.arrive(player):
                table.changes.append(Arrived(player.entity))
        if self.steering.waiting:
            self.steering.release()
        if table.displaced or table.view_has_moved:
            self.forgetting.review()
        if self.courses.are_needed and self.courses.unsent:
            self.courses.send()
        self.forgetting.doubts.note_walk()
        self._publish()

    def _publish(self) -> None:
        table, shown, player = self.table, self.world, self.table.player
        entities = table.publish()
        course = self._course
        if (
            table.changes
            or entities is not shown.entities
            or table.courses is not shown.remote_courses
            or table.player_guid != shown.player_guid
            or self._height_is_guessed != shown.height_is_guessed
            or (course is not shown.course and course != shown.course)
        ):
            versions = player.committed_under if player and player.slot.live else None
            self.world = WorldView(
                entities,
                table.player_guid,
                versions,
                self.portal.in_transit,
                course,
                self._height_is_guessed,
                table.courses,
                table.shapes,
            )
            changes, table.changes = tuple(table.changes), []
            self.send(self.crew.character, Changed(self.authority, self.world, changes))

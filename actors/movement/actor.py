"""Movement runs the bodies that the Directory lends it, and tells it what they did."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from portalspace.actors.crew import Crew, Member
from portalspace.actors.events.entities import ApproachEnded
from portalspace.actors.movement.errors import error_of
from portalspace.actors.movement.inbound import movement_of
from portalspace.actors.movement.outbound import action_of
from portalspace.actors.movement.surroundings import ReadAgain, Surroundings
from portalspace.actors.protocol.bodies import (
    Grant,
    Inform,
    Moved,
    Obstructed,
    Outbound,
    Pose,
    Relocate,
    Revoke,
    SetCourses,
    Suspend,
)
from portalspace.actors.protocol.hosts import Steered
from portalspace.actors.protocol.steering import SetAbilities, Steer, StopSteering
from portalspace.actors.snapshot import Course
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.runtime import Alarm, Authority, Rejected, Versioned, handles
from portalspace.runtime.workers import WorkDone, WorkFailed
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion import outputs
from portalspace.world.motion.clock import LONGEST_STEP
from portalspace.world.motion.orders import Follow, HoldKeys, MoveTo
from portalspace.world.motion.results import Result
from portalspace.world.motion.space import Space

_NO_COURSE = Course()


class _Told(NamedTuple):
    """What the Directory last heard, apart from news."""

    course: Course = _NO_COURSE
    needs_courses: bool = True
    geometry: Geometry = NO_GEOMETRY


@frozen
class Tick:
    """The physics timer, which is set only while something moves."""


class Movement(Member):
    """`bodies` holds, by GUID, the id of the slot that each body in `space` was granted from.

    When `passive`, as in a replay, the player's body follows the server like any other.
    """

    def __init__(
        self,
        crew: Crew,
        step: float = LONGEST_STEP,
        passive: bool = False,
    ) -> None:
        super().__init__(crew)
        self.space = Space(step=step)
        self._surroundings = Surroundings(self, self.space)
        self.bodies: dict[int, int] = {}
        self._passive = passive
        self._granted_under: dict[int, Authority] = {}
        self._told = _Told()
        self._alarm = Alarm(self, Tick())

    def versions(self, message: Versioned) -> Mapping[str, int]:
        return {"generation": self.generation, "neighbourhood": self._surroundings.version}

    def reset(self) -> None:
        self._surroundings.clear()
        self.space.clear()
        self.bodies.clear()
        self._granted_under.clear()
        self._told = _Told()
        self._alarm.ring_by(None)

    @handles(Grant)
    def _on_grant(self, grant: Grant) -> None:
        mover, landing = grant.mover, grant.landing
        self.bodies[mover.guid], self._granted_under[mover.guid] = mover.body, grant.versions
        controller = None if self._passive else grant.controller
        body = controller.body if controller else mover.build(landing.position)
        if grant.is_player:
            self.space.viewer = mover.guid
        if grant.neighbourhood:
            self._surroundings.place(grant.neighbourhood)
        body.set_physics_state(mover.physics_state)
        body.put(landing.position, grounded=landing.grounded)
        if controller:
            self.space.add_player(controller, self.now)
        else:
            body.push(landing.velocity)
            self.space.add(body, self.now)
        self._report()

    @handles(Suspend)
    def _on_suspend(self, message: Suspend) -> None:
        self.space.suspend(message.guid, self.now)
        self._report()

    @handles(Relocate)
    def _on_relocate(self, message: Relocate) -> None:
        guid, landing = message.guid, message.landing
        if guid not in self.bodies:
            return
        self._granted_under[guid] = message.versions
        if message.neighbourhood:
            self._surroundings.place(message.neighbourhood)
        force = functools.partial(self.space.force, keep_heading=message.keep_heading)
        place = self.space.teleport if message.teleport else force
        place(guid, landing.position, self.now, grounded=landing.grounded)
        self.space.receive_velocity(guid, landing.velocity, self.now)
        self._report()

    @handles(Revoke)
    def _on_revoke(self, message: Revoke) -> None:
        if message.holder is None:
            self.space.remove(message.guid, self.now)
        else:
            self.space.set_holder(message.guid, message.holder, self.now, wielded=message.wielded)
        self.bodies.pop(message.guid, None)
        self._granted_under.pop(message.guid, None)
        self._report()

    @handles(Inform)
    def _on_inform(self, inform: Inform) -> None:
        space, message, now = self.space, inform.message, self.now
        match message:
            case m.UpdatePosition():
                space.receive_position(
                    message.guid, message.position, now, grounded=message.grounded
                )
            case m.UpdateMotion():
                space.receive_movement(message.guid, movement_of(message), now)
            case m.VectorUpdate():
                space.receive_velocity(message.guid, message.velocity, now)
            case m.SetState():
                space.receive_physics_state(message.guid, message.state, now)
        self._report()

    @handles(SetCourses)
    def _on_set_courses(self, message: SetCourses) -> None:
        for guid, course in message.courses:
            self.space.set_course(guid, course, self.now)
        self._report()

    @handles(Steer)
    def _on_steer(self, steer: Steer) -> None:
        if isinstance(steer.order, MoveTo | Follow | HoldKeys):
            self._surroundings.warn_if_blind()
        self.space.request(steer.request, steer.order, self.now)
        self._report()

    @handles(StopSteering)
    def _on_stop_steering(self, message: StopSteering) -> None:
        self.space.cancel(message.request, self.now)
        self._report()

    @handles(SetAbilities)
    def _on_set_abilities(self, message: SetAbilities) -> None:
        self.space.set_abilities(message.abilities, self.now)
        self._report()

    @handles(Rejected)
    def on_rejected(self, rejection: Rejected) -> None:
        """Poses that a placement has outdated are just lost, but a change of keys is sent again."""
        match rejection.message:
            case Outbound(report=m.MoveToState()):
                self.space.repeat_state()

    @handles(WorkDone)
    def _on_read(self, answer: WorkDone) -> None:
        self._surroundings.on_read(answer.result)
        self._report()

    @handles(WorkFailed)
    def _on_read_failed(self, answer: WorkFailed) -> None:
        self._surroundings.on_failed(answer.reason)
        self._report()

    @handles(ReadAgain)
    def _on_read_again(self, _: ReadAgain) -> None:
        self._report()

    @handles(Tick)
    def _on_tick(self, _: Tick) -> None:
        self.space.advance(self.now)
        self._report()

    def _report(self) -> None:
        """Ends a turn. All its news goes to the Directory in one message, if there is any."""
        self._surroundings.review()
        space, told = self.space, self._told
        news, course = space.drain(), self._course_now()
        self._alarm.ring_by(space.next_step_at())
        # In a replay, the player's own course says what to load.
        needs_courses = space.needs_courses or (self._passive and space.geometry is not NO_GEOMETRY)
        is_same = space.geometry is told.geometry and needs_courses == told.needs_courses
        if news or not is_same or (course is not told.course and course != told.course):
            self._told = _Told(course, needs_courses, space.geometry)
            self.send(self.crew.directory, self._bundle(news))

    def _course_now(self) -> Course:
        player = self.space.player
        goal = self.space.goal_of(player.guid) if player else None
        return Course(goal.destination, goal.target) if goal else _NO_COURSE

    def _bundle(self, news: list[outputs.Output]) -> Moved:
        player, under = self.space.player, self._granted_under
        poses: list[Pose] = []
        contacts: list[outputs.Contact] = []
        reports: list[Outbound] = []
        outcomes: list[Steered | Obstructed | ApproachEnded] = []
        for item in news:
            if isinstance(item, outputs.Moved):
                poses.append(Pose(under[item.guid], item.guid, item.position, item.velocity))
            elif isinstance(item, outputs.Contact):
                contacts.append(item)
            elif isinstance(item, outputs.Finished):
                assert isinstance(item.token, int)
                outcomes.append(
                    Obstructed(item.token, item.obstacle)
                    if item.obstacle
                    else Steered(item.token, error_of(item.result))
                )
            elif isinstance(item, outputs.ApproachEnded):
                outcomes.append(ApproachEnded(arrived=item.result is Result.DONE))
            elif player:
                reports.append(Outbound(under[player.guid], player.guid, action_of(item)))
        is_guessing = player is not None and not (player.knows_ground or player.position.indoors)
        return Moved(
            self.authority,
            tuple(poses),
            tuple(reports),
            tuple(outcomes),
            self._told.course,
            is_guessing,
            tuple(contacts),
            self._told.needs_courses,
            self._told.geometry,
        )

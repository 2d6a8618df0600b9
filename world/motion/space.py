"""One client's live bodies. Give it what the server and the player say, and drain its news."""

import contextlib
from collections.abc import Hashable, Iterator

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.holders import chain_of_holders
from portalspace.world.motion.body import NOWHERE, Body
from portalspace.world.motion.clock import LONGEST_STEP, SHORTEST_STEP
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.footing import on_terrain
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.obstacles import Obstacles
from portalspace.world.motion.orders import Jump, Order, Target
from portalspace.world.motion.outputs import Contact, Finished, GoalSnapshot, Output
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import ServerMovement
from portalspace.world.motion.stepping import Stepper
from portalspace.world.motion.survey import Survey
from portalspace.world.motion.targets import TargetStatus
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO, Vec3

INTERPOLATION_RANGE = 96.0


class Space:
    """A call about a GUID that has no body does nothing. Call `drain` after each batch of calls.

    Every change first brings its body up to `now`, so no input is rounded to a step.
    """

    def __init__(self, geometry: Geometry = NO_GEOMETRY, step: float = LONGEST_STEP) -> None:
        if not SHORTEST_STEP - 1e-3 <= step <= LONGEST_STEP:
            raise ValueError(f"the physics step must be from 1/30 s to 0.2 s, not {step}")
        self._step = max(step, SHORTEST_STEP)
        self.clear()
        self.set_geometry(geometry, 0.0)

    def clear(self) -> None:
        """Forgets everything, including the geometry, orders under way and undrained news."""
        self.geometry = NO_GEOMETRY
        self.viewer: int | None = None
        """The player's GUID, even if its body has no controller."""
        self._stepper = Stepper(self._step, self._owes_position, self._after_step)
        self._bodies: dict[int, Body] = {}
        self._sought: dict[int, Body] = {}
        self._holders: dict[int, int] = {}
        self._controller: Controller | None = None
        self._abilities: Abilities | None = None
        self._survey = Survey()
        self._news: list[Output] = []
        self._player_stirred = self._had_player = False

    def set_geometry(self, geometry: Geometry, now: float) -> None:
        """Bodies run into each other only where walls are known, and so their shapes too."""
        stepper, had_terrain = self._stepper, self.geometry.has_terrain
        self.geometry, stepper.now = geometry, now
        if geometry.has_terrain:
            self._survey = Survey()
        if stepper.obstacles is None and getattr(
            geometry, "knows_walls", hasattr(geometry, "site")
        ):
            stepper.obstacles = Obstacles()
        for body in tuple(self._bodies.values()):
            if course := stepper.courses.get(body.guid):
                body.geometry = geometry
                stepper.set_course(body, course)
                continue
            with self._changing(body, now):
                body.geometry, body.awaited_landblock = geometry, None
                if body.is_local and not had_terrain:
                    body.position = on_terrain(geometry, body.shape, body.position)
                if body.on_walkable and not (body.is_local and had_terrain):
                    body.feel_ground(body.position)

    def __len__(self) -> int:
        return len(self._bodies)

    def __iter__(self) -> Iterator[Body]:
        return iter(self._bodies.values())

    @property
    def player(self) -> Body | None:
        return self._controller.body if self._controller else None

    def get(self, guid: int) -> Body | None:
        return self._bodies.get(guid)

    def find(self, guid: int) -> Body | None:
        """The body of `guid`, or of whoever holds it."""
        *_, guid = chain_of_holders(guid, self._holders.get)
        body = self._bodies.get(guid)
        if body:
            self._sought[guid] = body
            if guid in self._stepper.courses:
                self.wake(body)  # Whoever asks needs to know where it is now.
        return body

    @property
    def needs_courses(self) -> bool:
        """False while no remote body's course could change anything here."""
        if self._sought:
            self._sought = {guid: body for guid, body in self._sought.items() if body.is_watched}
        is_guessing = self._controller is not None and not self.geometry.has_terrain
        return bool(self._sought) or is_guessing or self._stepper.next_step_at() is not None

    def add(self, body: Body, now: float) -> None:
        """Takes over `body`, in place of any other under its guid."""
        if body.guid in self._bodies:
            self.remove(body.guid, now)
        self._holders.pop(body.guid, None)
        self._bodies[body.guid] = body
        body.surroundings, body.geometry = self, self.geometry
        if body.on_walkable:
            body.feel_ground(body.position)
        with self._changing(body, now):
            self._look_for_target()
        if body.on_walkable:
            self._note_ground(body, body.position)

    def add_player(self, controller: Controller, now: float) -> None:
        """Takes over the local player, with whatever it was asked to do beforehand."""
        if self._controller:
            self.remove(self._controller.body.guid, now)
        self.add(controller.body, now)
        self._controller = controller
        with self._changing(controller.body, now):
            controller.reporter.accept_position()
            if self._had_player:
                # The previous body's reports may reach ACE late, and it ignores their stamps.
                controller.reporter.doubt()
            self._had_player = True
            if self._abilities:
                controller.set_abilities(self._abilities)
            self._look_for_target()

    def remove(self, guid: int, now: float) -> None:
        """The entity has left the world, whether it had a body or a holder."""
        self._holders.pop(guid, None)
        self._withdraw(guid, TargetStatus.LEFT_WORLD, now)
        if self.player:
            self.player.targets.stop_waiting_for(guid)
        self._collect()

    def set_holder(self, guid: int, holder: int, now: float, *, wielded: bool = False) -> None:
        """The entity has no body of its own any more; a move to it goes to its holder."""
        self._withdraw(guid, TargetStatus.PARENTED if wielded else TargetStatus.CONTAINED, now)
        self._holders[guid] = holder
        self._look_for_target()
        self._collect()

    def suspend(self, guid: int, now: float) -> None:
        """Stops the body's clock until it is teleported or forced somewhere."""
        if body := self._bodies.get(guid):
            with self._changing(body, now):
                self._stepper.suspended.add(guid)

    def teleport(self, guid: int, position: Position, now: float, *, grounded: bool = True) -> None:
        """Ends the body's moves, and those of whoever was heading for it."""
        if body := self._bodies.get(guid):
            with self._changing(body, now):
                self._stepper.suspended.discard(guid)
                body.break_off(TargetStatus.TELEPORTED, Result.TELEPORTED)
                body.velocity = body.pace = ZERO
                body.put(position, grounded=grounded)
                if controller := self._controller_of(body):
                    controller.break_off(Result.TELEPORTED)
                    controller.reporter.accept_teleport()
            if grounded:
                self._note_ground(body, position)

    def force(
        self,
        guid: int,
        position: Position,
        now: float,
        *,
        grounded: bool = True,
        keep_heading: bool = True,
    ) -> None:
        """Puts a body somewhere without ending its moves. The player reports that it is there."""
        if body := self._bodies.get(guid):
            with self._changing(body, now):
                self._stepper.suspended.discard(guid)
                # It may be where it was, and not as `position` faces.
                self._stepper.note_move(body)
                grounded = grounded and body.velocity.z <= 0
                if controller := self._controller_of(body):
                    facing = position.facing(body.heading) if keep_heading else position
                    body.put(facing, grounded=grounded)
                    body.constraint.anchor(position, body.position)
                    self._news.append(controller.reporter.position())
                else:
                    body.stop_interpolating()
                    body.put(position, grounded=grounded)
            if grounded:
                self._note_ground(body, position)

    def set_course(self, guid: int, course: RemoteCourse, now: float) -> None:
        """The body is where `course` says, until anything else is said of it."""
        if body := self._bodies.get(guid):
            self._stepper.now = now
            self._stepper.set_course(body, course)
            if body.shown_ground is not course.track.start:
                body.shown_ground = course.track.start
                self._note_ground(body, course.track.start)

    def course_of(self, guid: int) -> RemoteCourse | None:
        return self._stepper.courses.get(guid)

    def receive_position(
        self, guid: int, position: Position, now: float, *, grounded: bool = True
    ) -> None:
        """An ordinary report. It resets the player's constraint, or draws a remote body to it."""
        body, player = self._bodies.get(guid), self.player
        if body is None or not (grounded or body is player):
            return
        with self._changing(body, now):
            if body is player:
                body.constraint.anchor(position, body.position)
            elif body.is_suspended or (
                player and player.position.distance_to(position) >= INTERPOLATION_RANGE
            ):
                body.stop_interpolating()
                body.put(position)
            else:
                body.interpolation.add(position, keep_heading=body.is_moving_to)
                if not (body.is_interpolating and body.on_walkable):  # A glide ends by feeling it.
                    body.feel_ground(position)
        self._note_ground(body, position)

    def receive_movement(self, guid: int, movement: ServerMovement, now: float) -> None:
        if (body := self._bodies.get(guid)) and movement.is_usable:
            with self._changing(body, now):
                (self._controller_of(body) or body.movement).receive(movement)

    def receive_velocity(self, guid: int, velocity: Vec3, now: float) -> None:
        """Takes a velocity in the world's axes. The player ignores this echo of its own jump."""
        if (body := self._bodies.get(guid)) and body is not self.player:
            with self._changing(body, now):
                body.push(velocity)

    def receive_physics_state(self, guid: int, physics_state: int, now: float) -> None:
        if body := self._bodies.get(guid):
            with self._changing(body, now):
                body.set_physics_state(physics_state)

    def set_abilities(self, abilities: Abilities, now: float) -> None:
        """The abilities hold for this player and for any later one."""
        self._abilities = abilities
        if controller := self._controller:
            with self._changing(controller.body, now):
                controller.set_abilities(abilities)

    def request(self, token: Hashable, request: Order, now: float) -> None:
        """Exactly one `Finished` will carry `token`."""
        if controller := self._controller:
            with self._changing(controller.body, now):
                if isinstance(request, Jump) and self._might_hurt(controller.body, request):
                    controller.refuse_jump(token, Result.UNKNOWN_GROUND)
                else:
                    controller.request(token, request)
        else:
            self._news.append(Finished(token, Result.NO_BODY))

    def cancel(self, token: Hashable, now: float) -> None:
        """Ends that request if it is still under way."""
        if controller := self._controller:
            with self._changing(controller.body, now):
                controller.cancel(token)

    def repeat_state(self) -> None:
        """The server missed the player's last state. It is sent when the player next stirs."""
        if self._controller:
            self._controller.reporter.forget_state()

    def next_step_at(self) -> float | None:
        """When to call `advance`. None while nothing moves."""
        return self._stepper.next_step_at()

    def advance(self, now: float) -> None:
        self._stepper.advance(now)
        self._collect()

    def drain(self) -> list[Output]:
        """The newest pose of each body that moved, and then all other news in order.

        Poses wait for a step, a halt or other news, so that a crowd's many inputs make few batches.
        """
        if not (self._stepper.poses_are_due or self._news):
            return []
        news, self._news = self._news, []
        return [*self._stepper.take_poses(), *news]

    def goal_of(self, guid: int) -> GoalSnapshot | None:
        body = self._bodies.get(guid)
        if body and (other := body.stuck_to):
            return GoalSnapshot(other.position, other.guid)
        trip = body.movement.move_to.trip if body and body.is_moving_to else None
        if trip is None:
            return None
        where = trip.goal.where
        return GoalSnapshot(trip.destination, where.guid if isinstance(where, Target) else None)

    def wake(self, body: Body) -> None:
        self._player_stirred |= body.is_local
        self._stepper.wake(body)

    def obstacles_near(self, body: Body, metres: float) -> list[Obstacle]:
        stepper = self._stepper
        return stepper.obstacles.near(body, metres, stepper.now) if stepper.obstacles else []

    def note_contact(self, body: Body, other: int | None) -> None:
        self._news.append(Contact(body.guid, other))

    @contextlib.contextmanager
    def _changing(self, body: Body, now: float) -> Iterator[None]:
        stepper = self._stepper
        stepper.now = body.heard_at = now
        stepper.end_course(body)
        if body.is_active:
            stepper.catch_up(body)
        self.wake(body)
        before = body.position
        yield
        if body.position is not before:
            stepper.note_move(body)
        self._collect()
        stepper.settle(body)

    def _after_step(self, player: Body) -> None:
        self._survey.settle(player)
        self._player_stirred = True
        self._collect()

    def _owes_position(self, body: Body) -> bool:
        controller = self._controller_of(body)
        return controller is not None and controller.reporter.owes_position

    def _withdraw(self, guid: int, status: TargetStatus, now: float) -> None:
        self._stepper.now = now
        body = self._bodies.pop(guid, None)
        if body is None:
            return
        body.break_off(status, Result.NO_BODY)
        if controller := self._controller_of(body):
            self._news += controller.retire()
            self._controller = None
        body.surroundings = NOWHERE
        self._survey.forget(guid)
        self._stepper.remove(body)

    def _note_ground(self, body: Body, position: Position) -> None:
        """The server has `body` standing at `position`, which may change the player's guess."""
        if self.geometry.has_terrain or body.is_local or not self._survey.note(body, position):
            return
        if (player := self.player) and not self._stepper.is_stopped(player):
            with self._changing(player, self._stepper.now):
                self._survey.settle(player)

    def _might_hurt(self, player: Body, jump: Jump) -> bool:
        abilities = player.movement.interpreter.abilities or Abilities()
        speed = abilities.launch_speed(1.0 if jump.power is None else jump.power, player.scale)
        return self._survey.might_hurt(player, speed)

    def _controller_of(self, body: Body) -> Controller | None:
        return self._controller if body is self.player else None

    def _look_for_target(self) -> None:
        """Only the player can be waiting: a server's unknown target is replaced by a position."""
        if self.player:
            self.player.targets.look()

    def _collect(self) -> None:
        if self._controller and self._player_stirred:
            self._player_stirred = False
            self._news += self._controller.collect()

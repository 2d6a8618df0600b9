"""Which bodies keep a course, and what that spares Movement."""

import attrs
import pytest

from portalspace.actors.protocol.bodies import Inform, Moved, SetCourses
from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.testing.scenarios.script import Meadow
from portalspace.world.motion.commands import RUN_FORWARD
from portalspace.world.motion.course import MOST_NEWS
from portalspace.world.motion.orders import MoveTo, Target
from portalspace.world.motion.track import LONGEST_SILENCE
from tests.actors.directory.support import ME, RAT, Stage, at, position, rat


class Watched(Stage):
    """A rat stands 5 m to the east. `mail` gathers what passes to and from Movement."""

    def __init__(self):
        self.mail, self._stamp = [], 0
        super().__init__(geometry=Meadow())
        self.hear(rat())
        self.wait(1)
        self.mail.clear()

    def before(self, sender, to, message):
        if isinstance(message, Inform | Moved | SetCourses):
            self.mail.append(type(message))

    def tell_rat(self, motion):
        self._stamp += 1
        self.hear(m.UpdateMotion(guid=RAT, movement_seq=self._stamp, motion=motion))

    @property
    def rat_at(self):
        return self.entities[RAT].position


RUN = m.InterpretedMotion(state=m.MotionState(forward_command=RUN_FORWARD & 0xFFFF))
STOP = m.InterpretedMotion()
CHASE = m.MoveToObject(target_guid=ME, cell=at().cell, origin=at().origin)


@pytest.fixture
def stage():
    return Watched()


def test_a_runner_costs_movement_nothing(stage):
    stage.tell_rat(RUN)
    for second in range(1, 4):
        stage.wait(1)
        assert stage.rat_at.distance_to(at(5, 4 * second)) < 0.01
        stage.hear(position(RAT, at(5, 4 * second), second))

    assert stage.mail == []


def test_an_order_to_stand_makes_no_course_and_no_mail(stage):
    stage.tell_rat(STOP)

    assert (stage.mail, dict(stage.world.remote_courses)) == ([], {})


def test_a_walk_heads_for_where_a_course_has_led(stage):
    stage.tell_rat(RUN)
    stage.wait(3)
    stage.tell_rat(STOP)

    walk = stage.order(MoveTo(Target(RAT)))
    stage.wait(10)

    assert stage.outcome(walk).error is None
    assert stage.entities[ME].position.distance_to(at(5, 12)) < 1.7


def test_a_chaser_is_stepped_from_where_its_course_ended_until_a_plain_report(stage):
    stage.tell_rat(RUN)
    stage.wait(2)
    stage.tell_rat(CHASE)
    assert RAT not in stage.world.remote_courses
    assert stage.rat_at.distance_to(at(5, 8)) < 0.01

    stage.wait(10)
    assert stage.rat_at.distance_to(at()) < 1.7

    stage.tell_rat(STOP)
    stage.hear(position(RAT, at(1, 1), 1))
    stage.wait(1)
    assert RAT in stage.world.remote_courses
    assert stage.rat_at == at(1, 1)


def test_a_frozen_runner_stops(stage):
    stage.tell_rat(RUN)
    stage.wait(1)
    stage.hear(m.SetState(RAT, PhysicsState.GRAVITY | PhysicsState.FROZEN, 0, 1))
    stage.hear(position(RAT, at(5, 4), 1))
    stage.wait(5)

    assert stage.rat_at.distance_to(at(5, 4)) < 0.01


def test_a_teleport_ends_a_stroll_for_good(stage):
    goal = at(30, 0)
    stage.tell_rat(m.MoveToPosition(cell=goal.cell, origin=goal.origin))
    stage.hear(position(RAT, at(0, 9), 1, teleport=1), position(RAT, at(0, 9), 2, teleport=1))
    stage.wait(10)

    assert stage.rat_at.distance_to(at(0, 9)) < 0.01


def test_after_many_orders_and_no_report_movement_takes_the_body_over(stage):
    for _ in range(MOST_NEWS + 1):
        stage.tell_rat(RUN)
        stage.wait(1)

    assert RAT not in stage.world.remote_courses
    assert stage.rat_at.distance_to(at(5, 4 * (MOST_NEWS + 1))) < 0.01


def test_a_stroll_that_has_ended_is_not_begun_again_by_a_report(stage):
    goal = at(10, 0)
    stage.tell_rat(m.MoveToPosition(cell=goal.cell, origin=goal.origin))
    stage.wait(30)
    stage.hear(position(RAT, at(10, 15), 1))
    stage.wait(30)

    assert stage.rat_at == at(10, 15)


def test_a_report_does_not_end_a_turn(stage):
    stage.tell_rat(m.TurnToHeading(params=m.TurnToParameters(speed=1, desired_heading=170)))
    stage.wait(0.1)
    stage.hear(position(RAT, at(5), 1))
    stage.wait(5)

    assert stage.rat_at.heading == pytest.approx(170)


def test_a_body_that_comes_back_into_the_world_has_forgotten_its_run(stage):
    stage.tell_rat(RUN)
    stage.hear(m.PickupEvent(RAT, 0, 1), position(RAT, at(3), 2), position(RAT, at(3), 3))
    stage.wait(10)

    assert stage.rat_at == at(3)


def test_a_report_that_movement_has_yet_to_show_is_not_lost(stage):
    stage.tell_rat(m.TurnToObject(target_guid=ME))
    stage.wait(5)
    stop = m.UpdateMotion(guid=RAT, movement_seq=2, motion=STOP)
    stage.queue(position(RAT, at(5, 6), 1), stop, m.VectorUpdate(guid=RAT, vector_seq=1))
    stage.wait(5)

    assert stage.rat_at.distance_to(at(5, 6)) < 0.01


@pytest.mark.parametrize("later", ["stop", "state"])
def test_a_runner_that_has_stopped_in_silence_stays_there(stage, later):
    stage.tell_rat(m.InterpretedMotion(state=attrs.evolve(RUN.state, forward_speed=0.1)))
    stage.wait(300)
    if later == "stop":
        stage.tell_rat(STOP)
    else:
        stage.hear(m.SetState(RAT, PhysicsState.GRAVITY, 0, 1))
    stage.wait(50)

    assert stage.rat_at.distance_to(at(5, 0.4 * LONGEST_SILENCE)) < 0.01


def test_a_runner_that_is_stepped_also_stops_in_silence(stage):
    stage.tell_rat(m.InterpretedMotion(state=attrs.evolve(RUN.state, forward_speed=0.1)))
    for stamp in (1, 2):
        stage.hear(position(RAT, at(100), stamp))  # So far away, a body is placed and stepped.
        stage.wait(LONGEST_SILENCE - 10)
    stage.wait(15)
    stage.mail.clear()
    stage.wait(20)

    assert stage.mail == []
    assert stage.entities[RAT].velocity.length == 0
    assert stage.rat_at.distance_to(at(100, 0.4 * LONGEST_SILENCE)) < 0.2

import pytest

from portalspace.actors.movement.inbound import movement_of
from portalspace.net import messages as m
from portalspace.world.motion import commands
from portalspace.world.motion.parameters import MovementParameters
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world.motion.support import OTHER, PLAYER, WAVE, Hills, Scene, at

WALK = m.MoveToParameters(
    flags=1,
    distance_to_object=2,
    min_distance=3,
    fail_distance=4,
    speed=5,
    walk_run_threshold=6,
    desired_heading=7,
)
TERMS = MovementParameters(1, 2, 3, 4, 5, 6, 7, give_up_after=15)
TURN = m.TurnToParameters(flags=1, speed=2, desired_heading=30)
PLACE = {"cell": 0x80800001, "origin": Vec3(1, 2, 3)}
EVERY_AXIS = m.MotionState(
    style=0x46,
    forward_command=7,
    forward_speed=2,
    sidestep_command=0xF,
    turn_command=0xD,
    turn_speed=0,
    commands=(m.MotionItem(0x87, 9, True, 3),),
)


@pytest.mark.parametrize(
    ("motion", "order"),
    [
        (m.InterpretedMotion(), AdoptState(MotionState(style=0))),
        (
            m.InterpretedMotion(state=EVERY_AXIS, sticky_guid=5, standing_long_jump=True),
            AdoptState(
                MotionState(
                    commands.DUAL_WIELD,
                    *(commands.RUN_FORWARD, 2),
                    *(commands.SIDESTEP_RIGHT, 1),
                    *(commands.TURN_RIGHT, 0),
                ),
                (OneShot(WAVE, speed=3, stamp=9, autonomous=True),),
                stick_to=5,
                standing_long_jump=True,
            ),
        ),
        (
            m.MoveToObject(target_guid=5, **PLACE, params=WALK, run_rate=8),
            Approach(Position(**PLACE), TERMS, 8, target=5),
        ),
        (m.MoveToPosition(**PLACE, params=WALK), Approach(Position(**PLACE), TERMS)),
        (
            m.TurnToObject(target_guid=5, target_heading=90, params=TURN),
            Face(90, MovementParameters(1, speed=2), target=5),
        ),
        (m.TurnToHeading(params=TURN), Face(30, MovementParameters(1, speed=2))),
    ],
)
def test_each_movement_type_keeps_all_that_it_says(motion, order):
    message = m.UpdateMotion(guid=1, autonomous=True, motion=motion)
    assert movement_of(message) == ServerMovement(order, commands.NON_COMBAT, autonomous=True)


def test_a_stance_of_zero_stays_zero_so_that_the_body_keeps_its_own():
    assert movement_of(m.UpdateMotion(guid=1, motion=m.TurnToHeading(stance=0))).style == 0


@pytest.mark.parametrize("walker", [PLAYER, OTHER])
def test_a_walk_that_the_server_ordered_ends_when_it_has_long_been_blocked(walker):
    scene = Scene(geometry=Hills(lambda x, y: 48 if y > 120 else 0))
    scene.add(at(2))
    goal = scene.add(at(0, 60, z=48), guid=OTHER + 1).position
    walk = m.MoveToObject(target_guid=OTHER + 1, cell=goal.cell, origin=goal.origin)
    scene.tell(walker, movement_of(m.UpdateMotion(guid=walker, motion=walk)))
    scene.run(15)
    assert not scene.is_at_rest
    scene.run(10)
    assert scene.is_at_rest

import math

import pytest

from portalspace.world.motion import commands
from portalspace.world.motion.body import Body
from portalspace.world.motion.commands import READY, TURN_RIGHT, WALK_FORWARD, HoldKey
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.formulas import Abilities, jump_height, run_rate
from portalspace.world.motion.orders import (
    ChargeJump,
    Follow,
    Gesture,
    HoldKeys,
    Jump,
    MoveTo,
    Stop,
    Target,
    TurnTo,
)
from portalspace.world.motion.outputs import (
    ApproachEnded,
    Finished,
    JumpReport,
    Moved,
    PositionReport,
    StateReport,
)
from portalspace.world.motion.results import Result
from portalspace.world.motion.server_movement import AdoptState, Approach, Face, ServerMovement
from portalspace.world.motion.space import Space
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world.motion.support import ATHLETE, OTHER, PLAYER, STEPS, WAVE, Hills, Scene, at, state
from tests.world.motion.vectors import RecordingSink, angle, near

APPROACH = ServerMovement(Approach(at(0, 12), target=OTHER))


def test_running_is_reported_as_walking_with_the_run_key_and_only_on_a_change():
    scene = Scene()
    for _ in range(3):
        scene.ask(HoldKeys(forward=1))
        scene.run(0.17)
    scene.ask(HoldKeys())
    start, stop = scene.all(StateReport)
    assert (start.state.forward, start.hold_key) == (WALK_FORWARD, HoldKey.RUN)
    assert stop.state.is_still
    assert stop.position.distance_to(at()) == near(4 * run_rate(500, 0) * 0.51)


@pytest.mark.parametrize(
    ("keys", "east", "north", "heading"),
    [
        (HoldKeys(forward=-1, run=False), 0, -3.12 * 0.65, 0),
        (HoldKeys(sidestep=-1, run=False), -1.56, 0, 0),
        (HoldKeys(turn=1), 0, 0, math.degrees(2.25)),
    ],
)
def test_a_second_of_each_key(keys, east, north, heading):
    scene = Scene()
    scene.ask(keys)
    scene.run(1)
    assert scene.player.position.distance_to(at(east, north)) < 0.001
    assert angle(scene.player.heading, heading) < 0.001


@pytest.mark.parametrize("step", STEPS)
def test_positions_go_out_once_a_second_while_moving(step):
    scene = Scene(step)
    scene.ask(HoldKeys(forward=1, run=False))
    scene.run(3.5)
    assert [r.position.origin.y for r in scene.all(PositionReport)] == near(
        [103.12, 106.24, 109.36]
    )


def test_a_new_cell_is_reported_at_once():
    scene = Scene(start=at(0, 19.9))
    scene.ask(HoldKeys(forward=1))
    scene.run(0.2)
    assert [report.position.cell for report in scene.all(PositionReport)] == [at(0, 21).cell]


def test_a_new_slope_is_reported_at_once():
    ridge = Hills(lambda x, y: 6 * ((x, y) == (96, 96)) + 3 * ((x, y) == (120, 96)))
    scene = Scene(geometry=ridge, start=at(8, 7, heading=20))
    scene.ask(HoldKeys(forward=1, run=False))
    scene.run(0.2)
    plane, reported = scene.player.footing.normal, len(scene.all(PositionReport))
    scene.run(0.4)
    assert scene.player.footing.normal != plane
    assert scene.player.position.cell == at().cell
    assert len(scene.all(PositionReport)) == reported + 1


def test_a_heading_snap_at_a_standstill_reaches_the_server():
    scene = Scene()
    scene.tell(PLAYER, ServerMovement(Face(10)))
    scene.run(2)
    last = scene.all(PositionReport)[-1].position
    assert (last.origin, last.heading) == (at().origin, near(10))
    assert scene.all(StateReport) == []


def test_a_move_of_the_clients_own_shows_its_gait():
    scene = Scene()
    scene.ask(MoveTo(at(15, 0)))
    scene.run(4)
    shown = [(r.state.turn, r.state.forward, r.hold_key) for r in scene.all(StateReport)]
    assert shown[:2] == [(TURN_RIGHT, READY, HoldKey.RUN), (0, WALK_FORWARD, HoldKey.RUN)]
    assert [each[:2] for each in shown[2:]] == [(0, READY)]
    assert scene.player.movement.interpreter.raw.is_still


@pytest.mark.parametrize("before", [Stop(), HoldKeys(forward=1), MoveTo(at(0, 50))])
def test_a_server_approach_sends_only_positions_even_as_it_ends(before):
    scene = Scene()
    scene.add(at(0, 12))
    scene.ask(before)
    scene.run(0.2)
    scene.ask(Stop(), "as an action does before its request")
    scene.news.clear()
    scene.tell(PLAYER, APPROACH)
    scene.run(0.4)
    scene.ask(HoldKeys(run=False), "a late release")
    scene.space.cancel("it", scene.now)
    scene.run(6)
    assert scene.all(StateReport) == []
    assert scene.all(ApproachEnded) == [ApproachEnded(Result.DONE)]
    assert scene.all(PositionReport)[-1].position == scene.player.position


def test_keys_released_every_frame_do_not_interrupt_a_server_approach():
    scene = Scene()
    scene.ask(HoldKeys())
    scene.tell(PLAYER, APPROACH)
    scene.ask(HoldKeys())
    assert scene.all(ApproachEnded) == []


@pytest.mark.parametrize("request_", [Stop(), HoldKeys(turn=1), Jump(1), TurnTo(90.0)])
def test_input_takes_charge_back_and_tells_the_server(request_):
    scene = Scene()
    scene.tell(PLAYER, APPROACH)
    scene.run(0.4)
    scene.ask(request_)
    assert scene.all(ApproachEnded) == [ApproachEnded(Result.CANCELLED)]
    assert len(scene.all(StateReport)) == 1


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_use_deferred_until_arrival_fires_after_the_last_report_and_never_on_a_cancel(cancelled):
    scene = Scene()
    scene.add(at(0, 30))
    scene.ask(MoveTo(Target(OTHER)), "use")
    scene.run(1)
    if cancelled:
        scene.space.cancel("use", scene.now)
    scene.run(5)
    (outcome,) = scene.all(Finished)
    assert outcome.result is (Result.CANCELLED if cancelled else Result.DONE)
    assert scene.all(Finished | StateReport | PositionReport)[-1] == outcome


def test_the_echo_of_the_players_own_movement_is_ignored():
    scene = Scene()
    scene.ask(MoveTo(at(0, 20)))
    scene.tell(PLAYER, ServerMovement(AdoptState(MotionState()), autonomous=True))
    scene.run(4)
    assert scene.results() == [Result.DONE]


@pytest.mark.parametrize("after", [0, 0.3, 2])
@pytest.mark.parametrize("style", [commands.NON_COMBAT, commands.DUAL_WIELD])
def test_a_move_outlives_the_late_pose_of_the_action_before_it(style, after):
    scene = Scene()
    scene.ask(MoveTo(at(30, 0)))
    scene.run(after)
    scene.tell(PLAYER, state(style=style))
    scene.run(8)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(at(30, 0)) < 0.7
    last = scene.all(StateReport)[-1].state
    assert (last.style, last.is_still) == (style, True)


FLAT = Hills(lambda x, y: 0)
LATE_ORDERS = [
    APPROACH,
    ServerMovement(Face(10)),
    ServerMovement(AdoptState(MotionState(), stick_to=OTHER)),
    state(style=commands.DUAL_WIELD),
]


@pytest.mark.parametrize("movement", LATE_ORDERS)
def test_a_move_outlives_a_late_order_and_tells_the_server_again(movement):
    scene = Scene()
    scene.add(at(0, 12))
    scene.ask(MoveTo(at(30, 0)))
    scene.tell(PLAYER, movement)
    assert len(scene.all(StateReport)) == 2
    scene.run(8)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(at(30, 0)) < 0.7
    assert scene.all(StateReport)[-1].state.is_still


@pytest.mark.parametrize("movement", LATE_ORDERS)
def test_held_keys_outlive_a_late_order(movement):
    scene = Scene()
    scene.add(at(12, 0))
    scene.ask(HoldKeys(forward=1))
    scene.tell(PLAYER, movement)
    scene.run(1)
    assert scene.player.position.distance_to(at(0, 4 * run_rate(500, 0))) < 0.01
    assert not scene.all(StateReport)[-1].state.is_still


@pytest.mark.parametrize(
    "order",
    [MoveTo(at(9)), Follow(Target(OTHER)), HoldKeys(1), TurnTo(90), Jump(), Gesture("wave")],
)
def test_the_dead_do_not_move_until_they_are_back(order):
    scene = Scene()
    scene.add(at(0, 12))
    scene.ask(MoveTo(at(0, 30)), "before")
    scene.tell(PLAYER, state(forward=commands.DEAD))
    scene.ask(Stop(), "stop")
    scene.ask(order)
    scene.run(2)
    assert scene.results("before") == scene.results() == [Result.DEAD]
    assert (scene.results("stop"), scene.player.position) == ([Result.DONE], at())
    scene.space.teleport(PLAYER, at(0, 1), scene.now)
    assert scene.all(StateReport)[-1].state.is_still
    scene.ask(order, "after")
    assert Result.DEAD not in scene.results("after")


@pytest.mark.parametrize(
    ("below", "within", "result"),
    [(12, 0.6, Result.OTHER_LEVEL), (1, 0.6, Result.DONE), (6, 6, Result.DONE)],
)
@pytest.mark.parametrize("is_entity", [False, True])
def test_indoors_a_goal_on_another_floor_is_not_reached(below, within, result, is_entity):
    room = Position(0x80800105, Vec3(10, -30, 0))
    scene, goal = Scene(start=room), room.moved(Vec3(9, 0, -below))
    scene.add(goal)
    scene.ask(MoveTo(Target(OTHER) if is_entity else goal, within))
    scene.run(4)
    assert scene.results() == [result]
    assert result or scene.player.position.distance_to(goal) < within + 2.5


@pytest.mark.parametrize("step", STEPS)
def test_a_running_jump_is_reported_flies_its_arc_and_finishes_on_landing(step):
    scene = Scene(step, start=at(heading=90))
    scene.ask(HoldKeys(forward=1), "keys")
    scene.ask(Jump(0.5))
    scene.ask(HoldKeys(), "keys")
    ahead, up = 4 * run_rate(500, 0), math.sqrt(19.6 * jump_height(300, 0, 0.5))
    (report,) = scene.all(JumpReport)
    assert (report.power, list(report.velocity)) == (0.5, near([0, ahead, up]))
    scene.run(1.2)
    assert (scene.results(), scene.all(PositionReport)) == ([], [])
    scene.run(1)
    assert scene.results() == [Result.DONE]
    assert scene.player.position.distance_to(at(ahead * 2 * up / 9.8, 0)) < 0.01
    assert [r.position for r in scene.all(PositionReport)] == [scene.player.position]
    assert max(pose.position.origin.z for pose in scene.all(Moved)) == near(up**2 / 19.6, 0.05)


@pytest.mark.parametrize(
    ("style", "seconds", "power"),
    [(commands.NON_COMBAT, 0.4, 0.4), (commands.DUAL_WIELD, 0.4, 0.5), (commands.NON_COMBAT, 3, 1)],
)
def test_a_charge_sets_the_power(style, seconds, power):
    scene = Scene()
    scene.tell(PLAYER, state(style=style))
    scene.ask(ChargeJump())
    scene.run(seconds)
    scene.ask(Jump())
    assert scene.all(JumpReport)[0].power == near(power)


def test_keys_aim_a_standing_long_jump_without_moving_the_body():
    scene = Scene()
    scene.ask(ChargeJump())
    scene.ask(HoldKeys(forward=1))
    scene.run(1)
    assert scene.player.position == at()
    assert scene.all(StateReport)[0].standing_long_jump
    scene.ask(Jump())
    assert scene.all(JumpReport)[0].velocity.y == near(4 * run_rate(500, 0))


def test_a_move_ends_a_charge_that_would_pin_it():
    scene = Scene()
    scene.ask(ChargeJump(), "charge")
    scene.ask(MoveTo(at(0, 10)))
    scene.run(3)
    assert scene.results() == [Result.DONE]


def test_an_unanswered_player_slows_to_a_halt_and_cannot_jump_until_it_is_answered():
    scene = Scene(geometry=FLAT, echo=False)
    scene.space.receive_position(PLAYER, at(), scene.now)
    scene.ask(HoldKeys(forward=1), "keys")
    scene.run(30)
    assert scene.player.position.distance_to(at()) == near(50, 0.1)
    assert scene.player.constraint.is_full
    scene.ask(Jump(1))
    assert scene.results() == [0x47]
    scene.space.receive_position(PLAYER, scene.player.position, scene.now)
    scene.ask(Jump(1))
    assert len(scene.all(JumpReport)) == 1


def test_the_leash_is_shorter_indoors():
    room = Position(0x80800105, Vec3(10, -30, -6))
    scene = Scene(start=room, echo=False)
    scene.space.receive_position(PLAYER, room, scene.now)
    scene.ask(HoldKeys(forward=1))
    scene.run(15)
    assert scene.player.position.cell == room.cell
    assert list(scene.player.position.origin) == near([10, -10, -6], 0.1)


@pytest.mark.parametrize(
    ("abilities", "rate"),
    [
        (Abilities(run_skill=200), 2.375),
        (Abilities(run_skill=200, burden=1.5), 1.6875),
        (Abilities(run_skill=200, stamina=0), 1),
        (Abilities(run_skill=800), 4.5),
        (Abilities(run_skill=900), 3.25),
    ],
)
@pytest.mark.parametrize("request_", [HoldKeys(forward=1), MoveTo(at(0, 80))])
def test_speed_follows_skill_burden_and_stamina_in_mid_run(request_, abilities, rate):
    scene = Scene()
    scene.ask(request_)
    scene.space.set_abilities(abilities, scene.now)
    scene.run(0.2)
    assert scene.player.pace.length == near(4 * rate)


def test_an_action_is_reported_once_with_a_new_stamp():
    scene = Scene()
    scene.ask(Gesture("wave"))
    scene.ask(Gesture("wave"))
    scene.ask(HoldKeys(forward=1))
    sent = [report.actions for report in scene.all(StateReport)]
    assert sent == [(OneShot(WAVE, 1, 1, True),), (OneShot(WAVE, 1, 2, True),), ()]


def test_a_teleport_ends_the_move_and_the_jump_and_the_flight():
    scene = Scene()
    scene.ask(Jump(1), "jump")
    scene.ask(MoveTo(at(0, 50)))
    scene.run(0.4)
    scene.space.teleport(PLAYER, at(500, 500, heading=45), scene.now)
    scene.run(2)
    assert scene.results() == scene.results("jump") == [Result.TELEPORTED]
    assert scene.player.position == at(500, 500, heading=45)
    # Once, since the jump may reach the server late.
    assert scene.all(PositionReport) == [PositionReport(scene.player.position, True)]
    assert scene.is_at_rest


def test_a_forced_position_keeps_the_heading_and_the_move_and_is_answered_at_once():
    scene = Scene()
    scene.ask(MoveTo(at(0, 30)))
    scene.run(0.4)
    scene.space.force(PLAYER, at(0, -2, heading=170), scene.now)
    assert [report.position for report in scene.all(PositionReport)] == [at(0, -2)]
    scene.run(5)
    assert scene.results() == [Result.DONE]


def test_a_forced_position_keeps_the_velocity():
    scene = Scene()
    scene.ask(Jump(1))
    velocity = scene.player.velocity
    scene.space.force(PLAYER, at(3), scene.now)
    assert scene.player.velocity == velocity


def test_a_player_made_off_to_the_side_brings_its_motions_along():
    controller = Controller(Body(PLAYER, 2, at()), ATHLETE)
    controller.receive(state(style=commands.DUAL_WIELD))
    controller.request("it", MoveTo(Target(OTHER)))
    scene = Scene()
    scene.add(at(0, 10))
    scene.space.add_player(controller, scene.now)
    scene.run(3)
    assert scene.results() == [Result.DONE]
    assert scene.all(StateReport)[0].state.style == commands.DUAL_WIELD
    assert controller.body.movement.interpreter.pending == []


def test_a_discarded_player_finishes_its_requests():
    controller = Controller(Body(PLAYER, 1, at()))
    controller.request("it", MoveTo(at(0, 10)))
    assert controller.retire() == [Finished("it", Result.NO_BODY)]


def test_without_a_player_a_request_fails():
    space = Space()
    space.request("it", Stop(), 0)
    assert space.drain() == [Finished("it", Result.NO_BODY)]


def test_a_step_out_of_range_is_refused():
    with pytest.raises(ValueError, match="must be from 1/30 s"):
        Space(step=0.5)


def test_every_result_has_words():
    assert len({result.reason for result in Result}) == len(Result)


def test_where_the_keys_were_released_is_reported_for_onlookers_a_second_later():
    scene = Scene()
    scene.ask(HoldKeys(forward=1))
    scene.run(0.4)
    scene.ask(HoldKeys())
    scene.run(0.9)
    assert scene.all(PositionReport) == []
    scene.run(0.2)
    assert scene.all(PositionReport) == [PositionReport(scene.player.position, grounded=True)]
    assert scene.is_at_rest


@pytest.mark.parametrize("forward", [0, 1])
def test_keys_that_are_still_held_are_reported_again_on_landing(forward):
    scene = Scene()
    scene.ask(HoldKeys(forward=forward))
    scene.ask(Jump(0.5))
    scene.news.clear()
    scene.run(4)
    assert [report.state.forward for report in scene.all(StateReport)] == [WALK_FORWARD] * forward


def test_a_gesture_ends_when_its_animation_does_and_a_pose_is_held_until_the_next_move():
    scene = Scene()
    scene.player.movement.interpreter.sink = RecordingSink({WAVE: 2.0})
    scene.ask(Gesture("Wave"))
    scene.run(1.8)
    assert scene.results() == []
    scene.run(0.4)
    assert scene.results() == [Result.DONE]
    scene.ask(Gesture("sit_cross_legged"), "sit")
    assert scene.all(StateReport)[-1].state.forward == 0x4300013E
    scene.ask(MoveTo(at(0, 5)), "walk")
    scene.run(2)
    assert scene.results("sit") == scene.results("walk") == [Result.DONE]
    assert scene.all(StateReport)[-1].state.is_still

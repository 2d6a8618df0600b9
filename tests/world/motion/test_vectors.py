"""Single-step vectors made by running ACE's movement code."""

import pytest

from portalspace.world.motion import formulas
from portalspace.world.motion.commands import HoldKey, blocks_jump
from portalspace.world.motion.constraint import Constraint
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.measures import cylinder_distance, has_passed, turn_needed
from portalspace.world.motion.parameters import Gait
from portalspace.world.motion.results import Result
from portalspace.world.motion.space import Space
from portalspace.world.motion.states import MotionState, OneShot
from portalspace.world.motion.stride import Stride
from portalspace.world.vectors import ZERO, Quat, Vec3
from tests.conformance import load
from tests.world.motion.vectors import (
    RecordingSink,
    angle,
    body_from,
    near,
    number,
    parameters_from,
    position_from,
    same_calls,
    same_pose,
)

pytestmark = pytest.mark.conformance

FILES = ("geometry", "parameters", "interpreter", "dispatch", "position_managers")
GROUPS = {group: cases for name in FILES for group, cases in load(f"motion/{name}.json").items()}


@pytest.mark.parametrize("group", GROUPS)
def test_every_case_of(group):
    check = globals()[f"check_{group}"]
    assert GROUPS[group]
    for index, case in enumerate(GROUPS[group]):
        try:
            check(case["in"], case["out"])
        except AssertionError as failure:
            failure.add_note(f"case {index}: {case}")
            raise


def state_from(fields):
    return MotionState(**{name: number(value) for name, value in fields.items()})


def in_own_frame(body, offset):
    return Quat.from_heading(-body.heading).rotate(offset)


def check_heading_to_quaternion(given, out):
    rotation = Quat.from_heading(given["heading"])
    assert near(out["wxyz"]) in (list(rotation), [-part for part in rotation])


def check_quaternion_to_heading(given, out):
    assert angle(Quat(*given["wxyz"]).heading, out["heading"]) < 0.01


def check_heading_diff(given, out):
    assert angle(turn_needed(given["b"], given["a"], number(given["turn"])), out["diff"]) < 0.01


def check_heading_greater(given, out):
    assert has_passed(given["a"], given["b"], number(given["turn"])) == out["greater"]


def check_offset(given, out):
    a, b = position_from(given["a"]), position_from(given["b"])
    assert list(a.offset_to(b)) == near(out["offset"])
    assert a.distance_to(b) == near(out["distance"])
    assert angle(a.bearing_to(b), out["bearing"]) < 0.01


def check_cylinder_distance(given, out):
    offset = position_from(given["a"]).offset_to(position_from(given["b"]))
    radii = given["a_radius"] + given["b_radius"]
    distance = cylinder_distance(offset, radii, given["a_height"], given["b_height"])
    assert distance == near(out["distance"])
    assert offset.length - radii == near(out["gap_ignoring_height"])


def check_normalize_outdoor(given, out):
    position = position_from(given).normalised()
    assert (position.cell, list(position.origin)) == (number(out["cell"]), near(out["xyz"]))


def check_choose_command(given, out):
    params = parameters_from({name: given[name] for name in given if name != "distance"})
    expected = (number(out["command"]), out["hold_key"], out["moving_away"])
    assert params.gait(given["distance"]) == expected


def check_desired_heading(given, out):
    gait = Gait(number(given["command"]), HoldKey.NONE, given["moving_away"])
    assert gait.facing == out["heading"]


def check_burden(given, out):
    capacity = formulas.carrying_capacity(given["strength"], given["augmentations"])
    burden = formulas.burden(given["encumbrance"], capacity)
    assert capacity == out["capacity"]
    assert [burden, formulas.load_factor(burden)] == near([out["burden"], out["load_factor"]])


def check_run_rate(given, out):
    assert formulas.run_rate(**given) == near(out["rate"])


def check_jump_height(given, out):
    assert formulas.jump_height(**given) == near(out["height"])


def check_jump_stamina(given, out):
    cost = formulas.jump_stamina(given["power"], given["burden"], pk_timer=given["pk"])
    assert cost == out["cost"]


def check_adjust_motion(given, out):
    body = body_from(run_rate=given["run_rate"])
    body.is_creature = given["creature"]
    interpreter = body.movement.interpreter
    interpreter.hold_key = HoldKey(given["current_hold_key"])
    motion = interpreter.interpret(number(given["command"]), given["speed"], given["hold_key"])
    assert motion == (number(out["command"]), near(out["speed"]))


def check_state_velocity(given, out):
    interpreter = body_from(run_rate=given["run_rate"]).movement.interpreter
    interpreter.state = state_from(given["state"])
    assert list(interpreter.velocity) == near(out["velocity"])
    assert interpreter.max_speed == near(out["max_speed"])
    assert interpreter.running_speed == near(out["adjusted_max_speed"])


def check_motion_allows_jump(given, out):
    assert blocks_jump(number(given["command"])) * Result.WRONG_POSTURE == out["code"]


def check_inbound_state(given, out):
    interpreter = body_from(grounded=given["on_ground"]).movement.interpreter
    interpreter.sink = sink = RecordingSink()
    interpreter.standing_long_jump = given["standing_long_jump"]
    interpreter.last_stamp = given["last_stamp"]
    actions = [OneShot(number(a["command"]), a["speed"], a["stamp"]) for a in given["actions"]]
    interpreter.adopt(state_from(given["state"]), actions)
    assert same_calls(sink.calls, out["calls"])
    assert interpreter.last_stamp == out["last_stamp"]
    assert [a.command for a in interpreter.actions] == [number(c) for c in out["queued_actions"]]


def check_key_sequence(given, out):
    body = body_from(run_rate=given["run_rate"])
    interpreter = body.movement.interpreter
    interpreter.abilities = Abilities(jump_skill=given["jump_skill"])
    interpreter.autonomous = True
    verbs = {
        "press": interpreter.press,
        "release": interpreter.release,
        "hold_run": lambda run: interpreter.hold(HoldKey.RUN if run else HoldKey.NONE),
        "charge": interpreter.charge_jump,
        "jump": interpreter.jump,
        "land": body.land,
        "stop_completely": body.movement.stop_completely,
    }
    for (verb, *arguments), expected in zip(given["steps"], out["steps"], strict=True):
        interpreter.sink = sink = RecordingSink()
        result = verbs[verb](*map(number, arguments))
        interpreter.retire()
        if "launch" in expected:
            assert list(result) == list(body.velocity) == near(expected["launch"])
        else:
            assert (result or Result.DONE) == expected["code"]
        raw = interpreter.raw
        keys = [raw.forward, raw.sidestep, raw.turn, interpreter.hold_key]
        assert keys == [number(key) for key in expected["raw"]]
        assert same_calls(sink.calls, expected["calls"])
        assert list(interpreter.velocity) == near(expected["velocity"])
        assert interpreter.standing_long_jump == expected["standing_long_jump"]


def check_sticky_step(given, out):
    body = body_from(given["body"], radius=given["radius"], run_rate=given["run_rate"])
    target = body_from(given["target"], guid=2, radius=given["target_radius"])
    space = Space()
    space.add(body, 0)
    space.add(target, 0)
    body.movement.sticky.stick_to(target)
    stride = body.overrule(Stride(ZERO, body.heading), given["dt"])
    # The original client digs in deeper from a deep overlap. We back out at the same speed.
    sign = -1 if given["quirk"] == "deep_overlap" else 1
    assert list(in_own_frame(body, stride.offset).scaled(sign)) == near(out["offset"])
    assert angle(stride.heading - body.heading, out["turn"]) < 0.01


def check_constraint_step(given, out):
    constraint = Constraint()
    constraint.anchor(position_from(given["anchor"]), position_from(given["body"]))
    constraint.start, constraint.limit = given["start"], given["max"]
    assert constraint.used == near(out["used_before"])
    assert constraint.is_full == out["fully_constrained_before"]
    offset = constraint.restrain(Vec3(*given["offset"]), in_contact=given["contact"])
    assert list(offset) == near(out["offset"])


def check_interpolation_step(given, out):
    body = body_from(given["body"], run_rate=given["run_rate"])
    state = MotionState(forward=number(given["forward"]), forward_speed=given["forward_speed"])
    body.movement.interpreter.state = state
    body.interpolation.add(position_from(given["target"]), keep_heading=given["keep_heading"])
    stride = body.overrule(Stride(ZERO, body.heading), given["dt"])
    assert list(in_own_frame(body, stride.offset)) == near(out["offset"])
    assert angle(stride.heading - body.heading, out["turn"]) < 0.01


def check_interpolation_queue(given, out):
    body = body_from(given["body"])
    interpolation = body.interpolation
    lengths = []
    for update in given["updates"]:
        interpolation.add(position_from(update))
        lengths.append(len(interpolation.points))
    interpolation.recover()
    assert lengths == out["queue_lengths"]
    assert same_pose(body.position, out["body_after"], metres=0.001, degrees=0.01)
    assert len(interpolation.points) == out["queue_after"]

"""Whole moves, tick by tick, against traces of ACE's move-to, target and sticky code."""

import pytest

from portalspace.world.motion.body import Body
from portalspace.world.motion.move_to import Goal
from portalspace.world.motion.orders import Target
from portalspace.world.motion.results import Result
from portalspace.world.motion.space import Space
from portalspace.world.motion.targets import TargetManager, TargetStatus
from portalspace.world.vectors import ZERO, Vec3
from tests.conformance import load
from tests.world.motion.vectors import (
    RecordingSink,
    angle,
    body_from,
    near,
    number,
    parameters_from,
    position_from,
    same_pose,
)

pytestmark = pytest.mark.conformance

TICK = 3 / 64
SCENARIOS = load("motion/moveto_scenarios.json")["scenarios"]


class Mover(Body):
    """The traces have no gravity, and can block a body without any wall."""

    blocked = False

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._targets = SlowTargets(self, self)

    def travel(self, stride, seconds):
        if self.on_walkable and not self.blocked:
            super().travel(stride, seconds)

    def face(self, heading):
        self.calls.append(["snap", heading])
        super().face(heading)


class BusySink(RecordingSink):
    """The first motion lasts until `busy_until`, and all others queue behind it."""

    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds

    def stop_all(self):
        super().stop_all()
        seconds, self.seconds = self.seconds, 0.0
        return seconds


class SlowTargets(TargetManager):
    """Records its calls, and holds good news back until it is opened."""

    is_open = False
    held = None

    def watch(self, target, radius, quantum):
        self.calls.append(["watch", target.guid, radius, quantum])
        super().watch(target, radius, quantum)

    def retune(self, quantum):
        self.calls.append(["quantum", quantum])
        super().retune(quantum)

    def unwatch(self):
        self.calls.append(["unwatch"])
        super().unwatch()

    def receive(self, status, sighting):
        if sighting and not self.is_open:
            self.held = sighting
        else:
            self.calls.append(["update", status])
            super().receive(status, sighting)

    def open(self):
        self.is_open = True
        if self.held:
            self.receive(TargetStatus.OK, self.held)


class Stage:
    def __init__(self, given):
        self.given, self.tick, self.results = given, 0, []
        self.mover = mover = body_from(kind=Mover, **given["body"])
        mover.movement.interpreter.sink = sink = BusySink(given["busy_until"] * TICK)
        self.calls = mover.calls = mover.targets.calls = sink.calls
        space = Space()
        space.add(mover, 0)
        self.target = None
        if target := given["target"]:
            size = {"radius": target["radius"], "height": target["height"]}
            self.target = body_from(target["position"], guid=2, physics_state=0, **size)
            space.add(self.target, 0)
            self.target.take_off(Vec3(*target["velocity"]))

    def run(self, tick):
        self.tick = tick
        if tick:
            if self.target:
                self.target.step(TICK)
            self.mover.step(TICK)
        if tick == self.given["deliver_from"]:
            self.mover.targets.open()
        for event in self.given["events"]:
            if event["tick"] == tick:
                self.apply(event)
        calls, self.calls[:] = [[tick, *call] for call in self.calls], []
        return calls

    def apply(self, event):
        mover = self.mover
        match event["op"]:
            case "stop_completely":
                mover.movement.stop_completely()
            case "leave_ground":
                mover.take_off(ZERO)
            case "hit_ground":
                mover.land()
            case "block" | "unblock":
                mover.blocked = event["op"] == "block"
            case "target_exit_world":
                self.target.targets.announce(TargetStatus.LEFT_WORLD)
            case "target_teleport":
                self.target.targets.announce(TargetStatus.TELEPORTED)
            case op:
                where = Target(event["object"]) if "object" in event else None
                where = position_from(event["position"]) if "position" in event else where
                goal = Goal(where, parameters_from(event["params"]), walks=op.startswith("move"))
                mover.movement.move_to.begin(goal, self.record_result)

    def record_result(self, result):
        self.results.append([self.tick, result])


def is_same_call(call, expected):
    if call[1] == expected[1] == "snap":
        return call[0] == expected[0] and angle(call[2], expected[2]) < 0.1
    return call == near([number(part) for part in expected], 0.01)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=[scenario["name"] for scenario in SCENARIOS])
def test_trace(scenario):
    stage, out = Stage(scenario["in"]), scenario["out"]
    samples = {sample["tick"]: sample["pose"] for sample in out["samples"]}
    samples[out["last_tick"]] = out["final"]
    calls = []
    for tick in range(out["last_tick"] + 1):
        calls += stage.run(tick)
        if tick in samples:
            assert same_pose(stage.mover.position, samples[tick], metres=0.01, degrees=0.1), tick
    for call, expected in zip(calls, out["calls"], strict=True):
        assert is_same_call(call, expected), (call, expected)
    # ACE gives no result for a move to oneself, and we give every request one.
    is_to_itself = scenario["name"] == "self_target"
    assert stage.results == ([[0, Result.DONE]] if is_to_itself else out["results"])

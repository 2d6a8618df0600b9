"""Motion tables, against what ACE's timers and playback make of the same file."""

import math

import pytest

from portalspace.world.motion import commands
from portalspace.world.motion.orders import Gesture, HoldKeys, MoveTo
from portalspace.world.motion.playback import Playback, frames_of
from portalspace.world.motion.results import Result
from tests.conformance import load
from tests.world.motion import timing
from tests.world.motion.support import WAVE, Scene, at
from tests.world.motion.vectors import motion_table, near, number

pytestmark = pytest.mark.conformance

EXPECTED = load("tables/expected.json")


def rows(section):
    assert EXPECTED[section]
    return [
        (motion_table(row["table"]), {name: number(value) for name, value in row.items()})
        for row in EXPECTED[section]
    ]


def test_speeds():
    for table, row in rows("speeds"):
        assert (timing.ground_speed(table, commands.RUN_FORWARD) or 0) == near(row["run"], 1e-4)
        assert timing.turn_speed(table) == near(row["turn"], 1e-4)
        for name, motion in ("walk", commands.WALK_FORWARD), ("sidestep", commands.SIDESTEP_RIGHT):
            assert timing.ground_speed(table, motion) == near(row[name], 1e-4), row


def test_cycle_lengths():
    for table, row in rows("cycle_lengths"):
        seconds = timing.cycle_seconds(table, row["stance"], row["motion"])
        assert seconds == near(row["seconds"] or 0, 1e-4), row


def test_link_lengths():
    for table, row in rows("link_lengths"):
        seconds = timing.link_seconds(table, row["stance"], row["from"], row["to"], row["speed"])
        assert seconds == near(row["seconds"] or 0, 1e-4), row


def test_attack_frames():
    for table, row in rows("attack_frames"):
        fractions = timing.blow_fractions(table, row["stance"], row["motion"])
        assert fractions == near(row["fractions"], 1e-4), row


@pytest.mark.parametrize("index", range(len(EXPECTED["playback"])))
def test_playback(index):
    row = EXPECTED["playback"][index]
    table = motion_table(row["table"])
    playback = Playback(table)
    for step in row["steps"]:
        command = number(step["command"])
        is_start = step["order"] == "do"
        clips = playback.play(command, step["speed"]) if is_start else playback.end(command)
        assert (clips is not None) == step["ok"], step
        assert (playback.stance, playback.motion) == (
            number(step["stance"]),
            number(step["motion"]),
        )
        assert set(playback.modifiers) == set(map(number, step["modifiers"]))
        loop = playback.loop.clips[-1]
        queued = [*(clips or []), loop._replace(rate=loop.rate * playback.speed)]
        for clip, (animation, low, high, rate) in zip(
            queued, step["queued"], strict=bool(step["queued"])
        ):
            assert (clip.animation, clip.rate) == (number(animation), near(rate)), step
            assert frames_of(table, clip) == range(low, high + 1), step
        assert playback.seconds(clips or []) == near(step["seconds"], 0.005), step
        right, ahead, clockwise = playback.steady_rates()
        for ours, theirs in zip(
            (right, ahead, -math.radians(clockwise)), step["steady"], strict=True
        ):
            assert ours == near(theirs, 0.02 * abs(theirs) + 0.002), step


def animated():
    scene = Scene()
    table = motion_table(EXPECTED["speeds"][0]["table"])
    scene.player.movement.interpreter.sink = Playback(table)
    return scene, table


def test_a_body_walks_and_turns_at_the_speeds_of_its_table():
    scene, _ = animated()
    speeds = EXPECTED["speeds"][0]
    scene.ask(HoldKeys(forward=1, run=False))
    scene.run(2)
    assert scene.player.position.distance_to(at()) == pytest.approx(2 * speeds["walk"], rel=0.02)
    scene.ask(HoldKeys(turn=1, run=False))
    scene.run(1)
    assert scene.player.heading == pytest.approx(math.degrees(speeds["turn"]), rel=0.02)
    scene.ask(MoveTo(at(-20, 3)), "walk")
    scene.run(8)
    assert scene.results("walk") == [Result.DONE]


def test_a_gesture_lasts_as_long_as_its_animation():
    scene, table = animated()
    seconds = Playback(table).start(WAVE, 1.0)
    assert seconds > 0.4
    scene.ask(Gesture("wave"))
    scene.run(seconds - 0.2)
    assert scene.results() == []
    scene.run(0.4)
    assert scene.results() == [Result.DONE]


def test_keys_that_change_every_frame_leave_no_backlog():
    scene, _ = animated()
    for frame in range(600):
        scene.ask(HoldKeys(forward=frame % 2), frame)
        scene.run(1 / 60)
    scene.ask(HoldKeys())
    scene.run(1.2)
    assert scene.player.movement.interpreter.pending == []


def test_a_table_whose_turn_is_no_modifier_still_lets_a_body_turn_on_the_run():
    scene, table = animated()
    cycles = {key: cycle._replace(bits=0) for key, cycle in table.cycles.items()}
    interpreter = scene.player.movement.interpreter
    interpreter.sink = Playback(table._replace(cycles=cycles, modifiers={}))
    scene.ask(HoldKeys(forward=1))
    _, running, _ = interpreter.rates
    scene.ask(HoldKeys(forward=1, turn=1))
    assert interpreter.rates[1] == running
    assert interpreter.rates[2] > 90
    scene.ask(HoldKeys(forward=1))
    assert interpreter.rates[1:] == (running, 0)

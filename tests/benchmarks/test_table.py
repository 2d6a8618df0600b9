"""The benchmarks still run, and judge rightly. Nothing here depends on how fast they are."""

import sys

import pytest
from click.testing import CliRunner

from benchmarks import growth, imports, replaying, table, trials
from benchmarks.__main__ import main
from benchmarks.figure import Figure
from portalspace.api.replay import Replay
from portalspace.world.vectors import ZERO


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def capture(tmp_path):
    return growth.write_capture(tmp_path, growth.Size(entities=3, seconds=growth.LIFETIME + 5))


def test_the_made_up_creatures_walk_and_are_replaced(capture):
    with Replay(capture) as played:
        played.run()
        creatures = played.client.find("Rat")
        assert played.capture.warnings == []
    assert sorted(each.guid for each in creatures) == [0x8000_0004, 0x8000_0005, 0x8000_0006]
    assert all(each.velocity != ZERO for each in creatures)


def test_the_cost_of_a_replay_covers_the_whole_capture(capture, monkeypatch):
    """The stopwatch is replaced by one that counts the seconds of capture played."""
    played, advance = [], Replay.advance
    monkeypatch.setattr(Replay, "advance", lambda me, by: (played.append(by), advance(me, by)))
    monkeypatch.setattr(growth.time, "process_time", lambda: 1000 + sum(played))
    assert growth.LIFETIME + 4 < growth.play(capture).cpu < 2 * growth.LIFETIME


def test_a_replay_is_measured_with_its_extent(capture):
    played = replaying.measure(capture, rounds=1)
    assert played.messages == 2 + 3 * 25
    assert played.seconds == played.last_message_at == pytest.approx(24 + 2 / 3)


def test_an_import_is_timed_in_a_new_interpreter_that_keeps_its_bytecode(tmp_path):
    program = (
        "assert 'portalspace' not in sys.modules; import colorsys; "
        "time.process_time = lambda: began + 7; sys.exit(0)"
    )
    assert imports.cpu_seconds(program, str(tmp_path)) == pytest.approx(7)
    assert list(tmp_path.rglob("colorsys*.pyc"))


def test_a_quick_run_prints_targets_and_no_verdicts():
    result = run("--quick", "messages")
    assert result.exit_code == 0
    assert [line.split()[-1] for line in result.output.splitlines() if "at least" in line] == [
        "10x",
        "5x",
        "0.5x",
    ]


def test_another_version_is_compared_in_place_of_the_groups(monkeypatch, capture):
    crowds = [trials.Crowd(0.1, 0.3, 0, 0), trials.Crowd(0.4, 0.2, 0, 0)]
    monkeypatch.setattr(trials, "crowds", lambda *_: crowds)
    monkeypatch.setattr(trials, "speeds", lambda *_, rounds: [3.0, 2.5, 4.0])
    monkeypatch.setattr(table, "_capture", lambda: capture)
    result = run("--against", sys.executable)
    ratios = [line.split() for line in result.output.splitlines() if "ours against" in line]
    crowd = [("0.25x", "met"), ("1.5x", "MISSED")]
    speeds = [("1.2x", "met"), ("1.2x", "MISSED"), ("1.6x", "1.6x")]
    expected = [*crowd, *crowd, ("0.25x", "0.25x"), *speeds]
    assert [(words[3], words[-1]) for words in ratios] == expected
    assert result.exit_code == 1


def test_without_the_capture_the_replay_is_skipped(monkeypatch):
    monkeypatch.delenv("PORTALSPACE_CONFORMANCE", raising=False)
    result = run("replay")
    assert result.exit_code == 0
    assert "skipped: set PORTALSPACE_CONFORMANCE" in result.output


@pytest.mark.parametrize(
    ("figure", "ending", "exit_code"),
    [
        (Figure("a", 12, "x", at_most=12), "met", 0),
        (Figure("a", 12.1, "x", at_most=12), "MISSED", 1),
        (Figure("a", 1200, at_least=1000), "met", 0),
        (Figure("a", 999, at_least=1000), "MISSED", 1),
        (Figure("a", None, at_most=0), "MISSED", 1),
        (Figure("a", 1234.5, " /s"), "1,234 /s", 0),
    ],
)
def test_a_missed_target_is_marked_and_fails_the_run(monkeypatch, figure, ending, exit_code):
    monkeypatch.setitem(table.GROUPS, "messages", lambda quick: iter([figure]))
    result = run("messages")
    assert result.stdout.splitlines()[-1].endswith(ending)
    assert result.exit_code == exit_code

import json
import runpy
import sys
from unittest.mock import Mock

import pytest

from portalspace.cli import COMMANDS
from tests import checkout
from tests.client.cli.support import invoke


def test_the_help_lists_every_command_and_imports_none(capsys, monkeypatch):
    for command in COMMANDS:
        monkeypatch.setitem(sys.modules, "portalspace.cli." + command.replace("-", "_"), None)
    result = invoke(capsys, "--help")
    assert result.code == 0
    assert all(f"  {command}  " in result.out for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(capsys, command):
    result = invoke(capsys, command, "--help")
    assert result.code == 0
    assert "Example" in result.out
    assert f"portalspace {command}" in result.out.partition("Example")[2]
    assert "--json" in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dmeo"], "No such command"),
        (["demo", "--loss", "nan"], "not a number"),
        (["demo", "--loss", "20"], "--loss"),
        (["serve", "--port", "65535"], "--port"),
        (["characters", "--account", "a"], "--server"),
        (["replay", "f", "--messages", "--json"], "leave out --json"),
    ],
)
def test_a_usage_error_is_one_line(capsys, arguments, cause):
    assert cause in invoke(capsys, *arguments).error(2)


def test_an_unforeseen_failure_is_one_line_that_cannot_drive_the_terminal(capsys, monkeypatch):
    def fail(*_, **__):
        raise ExceptionGroup("tasks", [OSError("two\nlines \x1b[2J")])

    monkeypatch.setattr("portalspace.cli.replay.Replay", fail)
    assert r"OSError: two\nlines \x1b[2J" in invoke(capsys, "replay", "f").error(6)


def test_a_closed_pipe_is_no_failed_check(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout", sys.stdout)
    monkeypatch.setattr("portalspace.cli.replay.Replay", Mock(side_effect=BrokenPipeError))
    result = invoke(capsys, "replay", "f")
    assert (result.code, result.err) == (141, "")


def test_ctrl_c_at_start_up_shows_no_traceback(monkeypatch):
    monkeypatch.setattr("portalspace.cli.main", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(SystemExit, match="130"):
        runpy.run_path(str(checkout.ROOT / "client/__main__.py"), run_name="__main__")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        *(([command, "--no-such-option"], 2) for command in COMMANDS),
        (["validate", "--config", "absent.json"], 3),
        (["replay", "absent.pcap"], 3),
        (["characters", "--server", "127.0.0.1:9", "--account", "a"], 4),
    ],
)
def test_json_is_printed_for_an_early_error(capsys, monkeypatch, arguments, code):
    monkeypatch.delenv("PORTALSPACE_PASSWORD", raising=False)
    result = invoke(capsys, *arguments, "--json")
    assert json.loads(result.out)["error"] in result.error(code)


def test_an_error_that_quotes_a_huge_argument_stays_short(capsys):
    line = invoke(capsys, "validate", "--config", "x" * 100_000).error(3)
    assert len(line) < 600
    assert "cannot be read" in line

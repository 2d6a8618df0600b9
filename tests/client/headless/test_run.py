"""The commands, on real time over loopback: threads and signals cannot be simulated."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import checkout
from tests.client.cli.support import invoke
from tests.client.headless.support import said

EXAMPLE = checkout.EXAMPLES / "bots.json"


def test_it_creates_enters_records_and_leaves(run, sandbox):
    result = run("--create", "Zed", "--character", " 1", "--duration", 0, "--record", "r", "--json")
    [session] = result.json["sessions"]
    assert (session["character"], session["entered_world"], session["error"]) == ("Zed", True, None)
    assert sandbox.server.players == []
    assert b"Zed" in Path("r").read_bytes()
    assert b"hunter2" not in Path("r").read_bytes()


def test_a_new_character_is_listed_and_logged_though_another_plays(run):
    result = run("--create", "Zed", "--character", 0, "--duration", 0, "--json")
    assert result.json["sessions"][0]["characters"] == ["Alice", "Zed"]
    assert "alice: created Zed" in result.err
    assert "alice: playing Alice of the account alice" in result.err


def test_a_failed_login_is_one_line_and_an_exit_code(run, monkeypatch):
    assert "has no character 'Zed'" in run("--character", "Zed").error(3)
    monkeypatch.setenv("PORTALSPACE_PASSWORD", "hunter3")
    assert run("--account", "bob", "--duration", 0, "--quiet") == (0, "", "")
    monkeypatch.setenv("PORTALSPACE_PASSWORD", "hunter2")
    assert "password is wrong" in run("--account", "bob").error(4)
    monkeypatch.delenv("PORTALSPACE_PASSWORD")
    assert "PORTALSPACE_PASSWORD" in run().error(4)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--config", "c.json"], 2, "--config takes the place"),
        (["--no-reconnect", "--retry-first-login"], 2, "--no-reconnect"),
        (["--duration", "nan"], 2, "not a number"),
        (["--bot", "absent.py:bot"], 3, "no file absent.py"),
        (["--restart"], 2, "need a bot"),
        (["--dats", "nowhere"], 3, "not a folder"),
        (["--record", "nowhere/r"], 3, "cannot record"),
    ],
)
def test_a_wrong_option_is_refused_before_any_login(run, sandbox, arguments, code, cause):
    assert cause in run(*arguments).error(code)
    assert sandbox.server.sessions == 0


def test_validate_needs_no_password_and_says_where_each_would_go(capsys):
    result = invoke(capsys, "validate", "--config", EXAMPLE)
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines() == [
        "Configuration valid: version 1, 2 session(s).",
        "buffer: sends the password in the environment variable ALICE_PASSWORD to 127.0.0.1:9000",
        "check: sends the password in the environment variable BOB_PASSWORD to 127.0.0.1:9000",
    ]
    assert "cannot be read" in invoke(capsys, "validate", "--config", "missing.json").error(3)


def test_standard_input_holds_the_passwords_and_then_the_console(run_config, sandbox, pipe):
    pipe(b"one\r\ntwo\r\n@s1 hello\r\n@s0 @pop\r\n/quit\r\n")
    sessions = [{"credential": {"provider": "standardInput", "reference": n}} for n in "ab"]
    result = run_config(sessions, "--console", "--record", "r.pcap")
    assert result.code == 0
    assert "[s1] [say] Account1: hello\n" in result.out
    assert (said(sandbox, "Account0"), said(sandbox, "Account1")) == (["@pop"], ["hello"])
    assert sorted(each.name for each in Path().glob("*.pcap")) == ["r-1.pcap", "r-2.pcap"]


def test_the_process_exits_while_the_console_still_waits_for_a_line(sandbox):
    program = [sys.executable, "-c", "from portalspace.cli import main; main()"]
    options = ["--server", sandbox.address, "--account", "a", "--console", "--duration", "0.1"]
    with subprocess.Popen([*program, "run", *options], stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


@pytest.mark.parametrize("output", ["c.json", "./link", "password", "mine.py", "standard input"])
@pytest.mark.parametrize("kind", ["--record", "statusFile"])
def test_no_output_goes_to_a_file_that_is_read(run_config, sandbox, pipe, kind, output):
    for name in "c.json", "password", "mine.py":
        Path(name).write_text("kept")
    os.link("c.json", "link")
    session = {"credential": {"provider": "file", "reference": "password"}}
    if kind == "statusFile":
        result = run_config([session | {kind: output}], "--duration", 0)
    else:
        result = run_config([session], kind, output, "--duration", 0)
    assert "will not write to" in result.error(3)
    assert json.loads(Path("c.json").read_text())["version"] == 1


def test_a_password_piped_while_the_variable_is_set_is_not_spoken(run, sandbox, pipe):
    pipe(b"hunter2\r\nhello\n/quit\n")
    assert run("--console").code == 0
    assert said(sandbox, "Alice") == ["hello"]


def test_a_login_command_that_is_the_password_is_refused(run_config):
    assert "is a password" in run_config([{"loginCommands": ["hunter2"]}]).error(3)

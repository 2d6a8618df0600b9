"""The commands, on real time over loopback: threads and signals cannot be simulated."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import trio

from portalspace import open_sandbox
from portalspace.headless import bots
from portalspace.hosting.background import on_own_thread
from portalspace.net import messages as m
from tests import checkout
from tests.client.cli.support import invoke
from tests.client.headless.support import document, status_lines

QUICK = {"world": "empty", "log_off_time": 0, "linger_time": 0, "password_check_time": 0}
EXAMPLE = checkout.EXAMPLES / "bots.json"

BOTS = """\
import sys, threading
import trio

def plain(client): ...

async def various(client):
    print("noise")
    if client.account == "account0":
        await client.say(str(1 / 0))
    if client.account == "account1":
        sys.exit()
    await client.sleep(0.3)
    await client.say("unharmed")

others_done = threading.Event()

async def blocking(client):
    if client.account == "account0":
        others_done.wait(60)
    else:
        for _ in range(7):
            await client.say("still here")
        await client.sleep(0.5)
        others_done.set()
    await client.say("done")

release = threading.Event()

async def stuck(client):
    release.wait(60)

async def polite(client):
    try:
        await trio.sleep_forever()
    finally:
        with trio.CancelScope(shield=True):
            await client.say("goodbye")
"""


@contextlib.asynccontextmanager
async def serving(settings):
    async with open_sandbox(**QUICK, **settings) as sandbox:
        sandbox.token = trio.lowlevel.current_trio_token()
        yield sandbox


@pytest.fixture
def sandbox(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path.copy())
    Path("bots.py").write_text(BOTS)
    for name in "PORTALSPACE_PASSWORD", "PASSWORD_0", "PASSWORD_1", "PASSWORD_2":
        monkeypatch.setenv(name, "hunter2")
    with on_own_thread(serving(getattr(request, "param", {})), "sandbox") as served:
        yield served


@pytest.fixture
def run(sandbox, capsys):
    return lambda *more: invoke(
        capsys, "run", "--server", sandbox.address, "--account", "alice", *more
    )


@pytest.fixture
def run_config(sandbox, capsys):
    def run(sessions, *more):
        Path("c.json").write_text(document(*sessions).replace("9000", str(sandbox.port)))
        return invoke(capsys, "run", "--config", "c.json", *more)

    return run


def said(sandbox, who):
    talk = trio.from_thread.run_sync(sandbox.server.received, who, m.Talk, trio_token=sandbox.token)
    return [each.text for each in talk]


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
    assert "alice has created Zed" in result.err
    assert "alice plays Alice of the account alice" in result.err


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
        (["--bot", "bots.py:plain"], 3, "async def"),
        (["--dats", "nowhere"], 3, "not a folder"),
        (["--record", "nowhere/r"], 3, "cannot record"),
    ],
)
def test_a_wrong_option_is_refused_before_any_login(run, sandbox, arguments, code, cause):
    assert cause in run(*arguments).error(code)
    assert sandbox.server.sessions == 0


def test_validate_needs_no_password(capsys):
    result = invoke(capsys, "validate", "--config", EXAMPLE)
    assert result == (0, "Configuration valid: version 1, 2 session(s).\n", "")
    assert "cannot be read" in invoke(capsys, "validate", "--config", "missing.json").error(3)


def test_standard_input_holds_the_passwords_and_then_the_console(run_config, sandbox, pipe):
    pipe(b"one\r\ntwo\r\n@s1 hello\r\n@s0 @pop\r\n/quit\r\n")
    sessions = [{"credential": {"provider": "standardInput", "reference": n}} for n in "ab"]
    result = run_config(sessions, "--console", "--record", "r.pcap")
    assert result.code == 0
    assert "[s1] [say] Account1: hello\n" in result.out
    assert (said(sandbox, "Account0"), said(sandbox, "Account1")) == (["@pop"], ["hello"])
    assert sorted(each.name for each in Path().glob("*.pcap")) == ["r-1.pcap", "r-2.pcap"]


def test_a_bot_that_raises_takes_nobody_else_down(run_config, sandbox):
    result = run_config([{}, {}, {}], "--bot", "bots.py:various", "--json")
    assert [each["exit_code"] for each in json.loads(result.out)["sessions"]] == [6, 6, 0]
    assert "s0: the bot raised ZeroDivisionError: division by zero (bots.py, line 9)" in result.err
    assert (result.code, said(sandbox, "Account2")) == (6, ["unharmed"])
    assert "Traceback" not in result.err


@pytest.mark.parametrize("sandbox", [{"session_timeout": 3}], indirect=True)
def test_a_bot_that_blocks_past_the_servers_timeout_is_named_and_starves_nobody(
    run_config, sandbox, monkeypatch
):
    monkeypatch.setattr(bots, "BLOCKED_AFTER", 1.0)
    result = run_config([{}, {}], "--bot", "bots.py:blocking", "--no-reconnect")
    assert result.code == 0
    assert result.err.count("warning: s0: the bot has blocked for 1 s (bots.py, line 19)") == 1
    assert said(sandbox, "Account0") == ["done"]


def test_a_bot_that_will_not_stop_is_left_behind(run, sandbox, monkeypatch):
    monkeypatch.setattr(bots, "GRACE", 0.05)
    result = run("--bot", "bots.py:stuck", "--duration", 0.3)
    assert (result.code, sandbox.server.players) == (0, [])
    assert "alice: the bot did not stop" in result.err
    [thread] = [each for each in threading.enumerate() if each.name == "alice: the bot"]
    sys.modules["portalspace_user_bots"].release.set()
    thread.join()


@pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_lets_the_bot_finish_and_logs_off(run_config, sandbox, name):
    number = getattr(signal, name)
    with Path("bots.py").open("a") as file:
        file.write(
            "async def signalled(client):\n"
            f"    import os; os.kill(os.getpid(), {number.value})\n"
            "    await polite(client)\n"
        )
    usual = signal.signal(number, signal.default_int_handler)  # the tests may run under `nohup`
    try:
        result = run_config([{"statusFile": "s"}], "--bot", "bots.py:signalled")
        assert signal.getsignal(number) is signal.default_int_handler
    finally:
        signal.signal(number, usual)
    assert (result.code, said(sandbox, "Account0"), sandbox.server.players) == (0, ["goodbye"], [])
    assert status_lines(Path("s"))[-1]["reason"] == "graceful"


def test_the_process_exits_while_the_console_still_waits_for_a_line(sandbox):
    program = [sys.executable, "-c", "from portalspace.cli import main; main()"]
    options = ["--server", sandbox.address, "--account", "a", "--console", "--duration", "0.1"]
    with subprocess.Popen([*program, "run", *options], stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0

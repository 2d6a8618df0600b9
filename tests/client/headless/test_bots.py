"""Bots under `run`, on real time over loopback, since each has a thread."""

import json
import os
import re
import signal
import sys
import threading
from pathlib import Path

import pytest

from portalspace.actors.retries import Retries
from portalspace.headless import bot_keeper, bot_thread
from portalspace.net.transport import ClientConnection
from tests.client.headless.support import said, status_lines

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

import logging, pathlib, portalspace

async def saving(client, *, takes=0.1, fails=False):
    await portalspace.stop_requested()
    await trio.sleep(takes)
    await client.say(str(1 / (not fails)))

async def flaky(client, *, failures):
    logging.getLogger("mine").warning("starting")
    runs = pathlib.Path("runs")
    runs.write_text(runs.read_text() + "x")
    assert len(runs.read_text()) > failures

async def one_at_a_time(client):
    async for tell in client.events(portalspace.Tell):
        await client.say(f"got {tell.text}")
        assert tell.text == "two"
        return
"""


@pytest.fixture(autouse=True)
def _bots(sandbox):
    Path("bots.py").write_text(BOTS)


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
    monkeypatch.setattr(bot_thread, "BLOCKED_AFTER", 1.0)
    monkeypatch.setitem(ClientConnection.__init__.__kwdefaults__, "echo_interval", 0.5)
    result = run_config([{}, {}], "--bot", "bots.py:blocking", "--no-reconnect")
    assert result.code == 0
    assert result.err.count("warning: s0: the bot has blocked for 1 s (bots.py, line 19)") == 1
    assert said(sandbox, "Account0") == ["done"]


def test_a_bot_that_will_not_stop_is_left_behind(run, sandbox):
    result = run("--bot", "bots.py:stuck", "--duration", 0.5, "--grace", 0.05)
    assert (result.code, sandbox.server.players) == (6, [])
    assert "alice: the bot did not finish within 0.05 s of being asked to stop (bots." in result.err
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


def test_each_bot_has_its_settings_and_its_time_to_finish_and_a_true_exit_status(
    run_config, sandbox
):
    settings = {}, {"takes": 60}, {"fails": True}
    sessions = [{"bot": "bots.py:saving", "botSettings": s, "statusFile": "s"} for s in settings]
    result = run_config(sessions, "--duration", 0.5, "--grace", 1.5, "--json")
    errors = [each["error"] for each in json.loads(result.out)["sessions"]]
    assert errors[:2] == [None, "the bot did not finish within 1.5 s of being asked to stop"]
    assert errors[2].startswith("the bot raised ZeroDivisionError")
    assert (result.code, said(sandbox, "Account0")) == (6, ["1.0"])
    ends = {each["sessionId"]: each.get("reason") for each in status_lines(Path("s"))}
    assert ends == {"s0": "graceful", "s1": "runtime-fault", "s2": "runtime-fault"}


@pytest.mark.parametrize(
    ("session", "cause"),
    [
        ({"bot": "bots.py:plain"}, "s0: plain must be an `async def`"),
        ({"bot": "bots.py:saving", "botSettings": {"take": 1}}, "keyword argument 'take'"),
        ({"botSettings": {"takes": 1}}, "no bot"),
    ],
)
def test_a_bot_that_cannot_be_called_is_refused_before_any_login(run_config, session, cause):
    assert cause in run_config([session]).error(3)


def test_with_restart_a_bot_that_raises_starts_again_and_each_line_names_its_session(
    run_config, monkeypatch
):
    monkeypatch.setattr(bot_keeper, "RESTARTS", Retries(first=0.01, longest=60))
    Path("runs").touch()
    session = {"bot": "bots.py:flaky", "botSettings": {"failures": 2}}
    result = run_config([session], "--restart", "--json")
    [summary] = result.json["sessions"]
    assert (summary["restarts"], summary["logins"]) == (2, 1)
    assert re.findall(r"AssertionError.*restarts in (\S+) s", result.err) == ["0.01", "0.02"]
    assert "s0: account0 is in the world" in result.err
    assert {line.split()[3] for line in result.err.splitlines()} == {"s0:"}


def test_tells_from_before_a_run_reach_the_bot_once_each(run_config, sandbox, monkeypatch):
    monkeypatch.setattr(bot_keeper, "RESTARTS", Retries(first=0.01, longest=60))
    commands = ["/tell Account0, one", "/tell Account0, two"]
    session = {"bot": "bots.py:one_at_a_time", "loginCommands": commands, "loginCommandDelayMs": 0}
    assert run_config([session], "--restart", "--duration", 20).code == 0
    assert said(sandbox, "Account0") == ["got one", "got two"]


def test_a_bot_that_is_down_at_the_end_is_a_failure_even_with_restart(run_config):
    assert run_config([{}], "--bot", "bots.py:various", "--restart", "--duration", 0.5).code == 6


SELF_EDITING = """\
import pathlib, portalspace, trio
import beside_a_bot

async def bot(client):
    await client.say(f"VERSION {beside_a_bot.WORD}")
    mine, beside = pathlib.Path(__file__), pathlib.Path(beside_a_bot.__file__)
    source = mine.read_text()
    if "VERSION" == "one":
        mine.write_text("async def bot(:")
        while "stays as it was" not in LOG.text:
            await trio.sleep(0.05)
        mine.write_text(source.replace("on" + "e", "two", 2))
    elif beside_a_bot.WORD == "old":
        beside.write_text("WORD = 'new'")
    else:
        return
    await trio.sleep_forever()
"""


def test_with_reload_a_saved_file_swaps_the_bot_unless_it_is_broken(
    run, sandbox, caplog, monkeypatch
):
    monkeypatch.setattr("builtins.LOG", caplog, raising=False)
    Path("mine.py").write_text(SELF_EDITING.replace("VERSION", "one"))
    Path("beside_a_bot.py").write_text("WORD = 'old'")
    result = run("--bot", "mine.py:bot", "--reload", "--duration", 30, "--json")
    assert said(sandbox, "Alice") == ["one old", "two old", "two new"]
    assert result.json["sessions"][0]["logins"] == 1
    assert "alice: cannot load" in result.err


WAITING = """\
import os, signal, time, trio

async def helper():
    await trio.sleep_forever()

async def bot(client):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(helper)
        await trio.sleep(0.01)  # until the helper is at its await
        while "its task" not in LOG.text:
            os.kill(os.getpid(), signal.SIGUSR1)
            await trio.sleep(0.2)
        while "py:13" not in LOG.text: os.kill(os.getpid(), signal.SIGUSR1); time.sleep(0.2)
        nursery.cancel_scope.cancel()
"""


@pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")
def test_a_signal_logs_where_a_bot_waits_or_blocks(run, caplog, monkeypatch):
    monkeypatch.setattr("builtins.LOG", caplog, raising=False)
    Path("mine.py").write_text(WAITING)
    result = run("--bot", "mine.py:bot", "--duration", 20)
    assert result.code == 0
    assert "alice:   mine.py:4 in helper: await trio.sleep_forever()" in result.err
    assert re.search(r"is busy, and not at an await:\n.*alice:   mine.py:13 in bot: ", result.err)

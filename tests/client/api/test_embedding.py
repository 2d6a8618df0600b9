"""The client inside other people's programs."""

import runpy
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import trio

import portalspace
from portalspace import BlockingClient, Chat, Client, Runtime, connect_blocking
from portalspace.actors.session.lifetime import STOP_STAGES
from portalspace.api.jobs import JobCancelled
from portalspace.hosting.background import on_own_thread
from tests import checkout
from tests.client.leftovers import nothing_left

EXAMPLES = checkout.EXAMPLES / "embedding"
ALICE = {"account": "alice", "password": "secret"}


@pytest.fixture
def sandbox():
    opening = portalspace.open_sandbox(world="empty", log_off_time=0, password_check_time=0)
    with on_own_thread(opening, "sandbox") as sandbox:
        yield sandbox


@pytest.mark.parametrize(
    ("example", "lines"),
    [
        ("blocking_script", ["Alice says: Hello from a plain script"]),
        ("asyncio_relay", ["Alice: Hello from asyncio"]),
        ("frame_loop", ["Alice says: Hello from a frame loop"]),
        ("own_hosts", ["Alice squawks hello", "The census saw "]),
    ],
)
def test_each_example_runs_with_no_arguments(example, lines, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [example])
    with nothing_left():
        runpy.run_path(str(EXAMPLES / f"{example}.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert all(line in printed for line in lines)


def test_the_blocking_client_has_all_that_the_client_has():
    for name in dir(Client):
        if name[0] != "_":
            assert hasattr(BlockingClient, name)


def test_threads_share_a_blocking_client(sandbox):
    def fail_alone(number):
        with pytest.raises(portalspace.ActionTimedOut, match=f"waited {number / 10_000:g} s"):
            client.wait_for(portalspace.Tell, timeout=number / 10_000)
        client.stop()

    with nothing_left(), connect_blocking(sandbox.address, **ALICE) as client:
        chats = client.events(Chat)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(fail_alone, range(64)))
        client.say("done")
    assert [chat.text for chat in chats] == ["done"]
    assert client.teardown == STOP_STAGES


def test_a_failed_blocking_login_leaves_nothing(sandbox):
    with nothing_left(), pytest.raises(portalspace.CharacterNotFound):
        connect_blocking(sandbox.address, character=5, **ALICE)


def test_blocking_inside_trio_is_refused(sandbox):
    async def main():
        client.say("this would deadlock a runtime in the same run")

    with connect_blocking(sandbox.address, **ALICE) as client:  # noqa: SIM117
        with pytest.raises(RuntimeError, match="await the Client instead"):
            trio.run(main)


def test_a_manual_runtime_starts_no_thread_and_logs_off_on_leaving(sandbox):
    threads, pause = threading.enumerate(), threading.Event()
    with nothing_left(), Runtime("manual") as runtime:
        client = runtime.launch(sandbox.address, **ALICE)
        endless = runtime.start(client.wait_for(portalspace.Tell))
        while not client.in_world:
            pause.wait(0.001)
            runtime.pump()
        assert threading.enumerate() == threads
    assert client.teardown == STOP_STAGES
    with pytest.raises(JobCancelled):
        endless.result()


def test_a_runtime_says_how_it_is_misused():
    with pytest.raises(ValueError, match="not 'asyncio'"):
        Runtime("asyncio")
    with pytest.raises(RuntimeError, match="inside its `with` block"):
        Runtime().launch("127.0.0.1", **ALICE)
    with Runtime() as runtime, pytest.raises(RuntimeError, match="only a 'manual'"):
        runtime.pump()


def run_script(monkeypatch, arguments, bot, **keywords):
    monkeypatch.setattr(sys, "argv", ["bot.py", *arguments])
    with nothing_left():
        portalspace.run_script(bot, **keywords)


def test_a_script_ends_when_its_visitor_leaves(monkeypatch):
    heard = []

    async def bot(client):
        async for chat in client.events(Chat):
            heard.append(chat.sender)

    run_script(monkeypatch, [], bot, visitor=lambda guest: guest.say("hello"))
    assert "Visitor" in heard


def test_a_script_goes_to_the_server_that_it_is_given(sandbox, monkeypatch):
    async def bot(client):
        players.extend(sandbox.server.players)
        await trio.sleep_forever()

    players = []
    monkeypatch.setenv("PORTALSPACE_PASSWORD", "secret")
    arguments = ["--server", sandbox.address, "--account", "bob", "--seconds", "0.01"]
    run_script(monkeypatch, arguments, bot, visitor=pytest.fail)
    assert (players, sandbox.server.players) == (["Bob"], [])


def test_a_scripts_error_is_one_line_and_an_exit_code(sandbox, monkeypatch, capsys):
    monkeypatch.delenv("PORTALSPACE_PASSWORD", raising=False)
    with pytest.raises(SystemExit) as caught:
        run_script(monkeypatch, ["--server", sandbox.address, "--account", "bob"], pytest.fail)
    assert caught.value.code == 4
    assert capsys.readouterr().err == "error: no password: set PORTALSPACE_PASSWORD\n"


def test_ctrl_c_in_a_scripts_own_task_logs_off_quietly(sandbox, monkeypatch):
    async def interrupt():
        signal.raise_signal(signal.SIGINT)

    async def bot(client):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(interrupt)

    monkeypatch.setenv("PORTALSPACE_PASSWORD", "secret")
    with pytest.raises(SystemExit) as caught:
        run_script(monkeypatch, ["--server", sandbox.address, "--account", "bob"], bot)
    assert (caught.value.code, sandbox.server.players) == (None, [])


@pytest.mark.parametrize(("takes", "code"), [(0, None), (60, 6)])
def test_a_script_is_told_of_sigterm_and_fails_if_it_is_cut_off(monkeypatch, takes, code):
    finished = []

    async def bot(client):
        signal.raise_signal(signal.SIGTERM)
        await portalspace.stop_requested()
        await trio.sleep(takes)
        finished.append(client.in_world)

    with pytest.raises(SystemExit) as stop:
        run_script(monkeypatch, ["--grace", "0.5"], bot)
    assert (stop.value.code, finished) == (code, [] if code else [True])

"""Logging in and out over real sockets on this machine."""

import asyncio
import logging
import signal
import socket

import pytest
import trio
import trio.testing

import portalspace
from portalspace import Chat, Runtime, connect, open_sandbox
from portalspace.actors.session.lifetime import STOP_STAGES
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.links import pollers
from portalspace.runtime import Trace
from tests.client.leftovers import nothing_left

PASSWORD = "correct horse"
ALICE = {"account": "alice", "password": PASSWORD}
QUICK = {"world": "empty", "log_off_time": 0, "password_check_time": 0, "linger_time": 0}


@pytest.fixture
async def sandbox():
    async with open_sandbox(**QUICK) as sandbox:
        yield sandbox


@pytest.fixture
def distant_sandbox():
    with on_own_thread(open_sandbox(**QUICK), "sandbox") as sandbox:
        yield sandbox


@pytest.mark.parametrize("selector", [pollers.SELECTOR_IS_WAITABLE, False], ids=["native", "tasks"])
@pytest.mark.parametrize("own_thread", [False, True])
@pytest.mark.parametrize("dispatcher", ["trio", "threads"])
async def test_clients_share_a_runtime(sandbox, monkeypatch, dispatcher, own_thread, selector):
    monkeypatch.setattr(pollers, "SELECTOR_IS_WAITABLE", selector)
    with nothing_left():
        async with Runtime(dispatcher, own_thread=own_thread) as runtime:
            bob = runtime.launch(sandbox.address, account="bob", password="x")
            async with connect(sandbox.address, runtime=runtime, **ALICE) as alice:
                assert alice.player.position is not None
                await bob.ready()
                await alice.say("hello")
                assert (await bob.wait_for(Chat, timeout=10)).sender == "Alice"
            assert runtime.clients == [bob]
    assert alice.teardown == bob.teardown == STOP_STAGES
    assert sandbox.server.players == []


async def test_two_runtimes_share_nothing(sandbox):
    async with connect(sandbox.address, **ALICE) as alice:
        with nothing_left():
            async with Runtime() as other:
                await other.launch(sandbox.address, account="bob", password="x").ready()
                assert not set(other.dispatcher.addresses) & set(alice.crew.members)
        await alice.say("still here")


async def test_a_name_is_looked_up_without_leaving_a_busy_thread(sandbox):
    with nothing_left():
        async with connect(f"localhost:{sandbox.port}", **ALICE) as client:
            assert client.in_world


async def test_cancellation_logs_off(sandbox):
    with nothing_left(), trio.CancelScope() as scope:
        async with connect(sandbox.address, **ALICE) as client:
            scope.cancel()
            await trio.sleep_forever()
    assert (scope.cancelled_caught, client.teardown) == (True, STOP_STAGES)
    assert sandbox.server.players == []


async def test_the_blocks_own_error_comes_out_plain(sandbox):
    with nothing_left(), pytest.raises(ZeroDivisionError):
        async with connect(sandbox.address, **ALICE):
            _ = 1 / 0
    assert sandbox.server.players == []


def test_ctrl_c_during_an_actors_turn_logs_off(distant_sandbox):
    class Interrupter(portalspace.Host):
        def on_event(self, event):
            if isinstance(event, Chat):
                signal.raise_signal(signal.SIGINT)

    clients = []

    async def main():
        async with connect(distant_sandbox.address, hosts=[Interrupter()], **ALICE) as client:
            clients.append(client)
            await client.say("now")
            await trio.sleep_forever()

    with nothing_left(), pytest.raises(KeyboardInterrupt):
        trio.run(main)
    assert clients[0].teardown == STOP_STAGES
    assert distant_sandbox.server.players == []


def test_a_cancelled_asyncio_task_logs_off(distant_sandbox):
    clients = []

    async def main():
        async with connect(distant_sandbox.address, **ALICE) as client:
            clients.append(client)
            await client.say("hello")
            asyncio.current_task().cancel()
            await client.wait_for(portalspace.Tell)

    with nothing_left(), pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    assert clients[0].teardown == STOP_STAGES
    assert distant_sandbox.server.players == []


@pytest.mark.parametrize(
    ("options", "error", "words", "exit_code"),
    [
        ({"password": "wrong"}, portalspace.CredentialError, "password is wrong", 4),
        ({"password": ""}, portalspace.CredentialError, "password is empty", 4),
        ({"account": "mallory"}, portalspace.LoginRefused, "banned", 5),
        ({"character": "Nobody"}, portalspace.CharacterNotFound, "'Nobody'; it has Alice", 3),
        ({"step": 0}, portalspace.ConfigError, "step must be", 3),
        ({"record": "no/such/folder/x.pcap"}, portalspace.ConfigError, "cannot record", 3),
        ({"dats": "no/such/folder"}, portalspace.ConfigError, "is not a folder", 3),
    ],
)
async def test_a_failed_login_is_one_plain_line(sandbox, options, error, words, exit_code):
    sandbox.server.add_account("alice", PASSWORD, ["Alice"])
    sandbox.server.add_account("mallory", PASSWORD)
    sandbox.server.ban("mallory", 600)
    with nothing_left(), pytest.raises(error, match=words) as caught:
        async with connect(sandbox.address, **ALICE | options):
            pytest.fail("it entered the world")
    assert caught.value.exit_code == exit_code
    assert "\n" not in str(caught.value)


async def test_a_silent_server_is_given_up_on(autojump_clock):
    with socket.socket(type=socket.SOCK_DGRAM) as deaf:
        deaf.bind(("127.0.0.1", 0))
        with nothing_left(), pytest.raises(portalspace.ServerSilent, match="did not answer 12"):
            async with connect(deaf.getsockname(), **ALICE):
                pytest.fail("it entered the world")


async def test_running_out_of_sockets_is_a_connection_failure(sandbox, monkeypatch):
    def refuse(*_):
        raise OSError(24, "Too many open files")

    monkeypatch.setattr(socket.socket, "bind", refuse)
    with nothing_left(), pytest.raises(portalspace.ConnectionFailed, match="Too many open files"):
        async with connect(sandbox.address, **ALICE):
            pytest.fail("it entered the world")


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"], ids=["other port", "other host"])
async def test_a_strangers_datagrams_never_reach_the_session(sandbox, tmp_path, host):
    with nothing_left() as sockets, socket.socket(type=socket.SOCK_DGRAM) as stranger:
        try:
            stranger.bind((host, 0 if host == "127.0.0.1" else sandbox.port))
        except OSError:
            pytest.skip("this system has only one loopback address")
        async with connect(sandbox.address, record=tmp_path / "a.pcap", **ALICE) as client:
            stranger.sendto(b"from a stranger", sockets[-1].getsockname())
            await client.say("from a friend")
    recorded = (tmp_path / "a.pcap").read_bytes()
    assert b"from a friend" in recorded
    assert b"from a stranger" not in recorded


async def test_the_password_shows_nowhere(sandbox, tmp_path, caplog):
    class Reprs:
        def before(self, sender, to, message):
            shown.append(repr(message) + repr(vars(runtime.dispatcher.actor_at(to))))

        def after(self, sender, to, message):
            pass

    caplog.set_level(logging.DEBUG)
    shown, trace, path = [], Trace(), tmp_path / "a.pcap"
    async with Runtime() as runtime:
        runtime.dispatcher.observers = (trace, Reprs())
        async with connect(sandbox.address, runtime=runtime, record=path, **ALICE) as client:
            login = runtime.dispatcher.actor_at(client.crew.session).life._login
            shown += map(repr, [client, vars(client), client.snapshot, vars(runtime), login])
    text = "\n".join([*shown, caplog.text, repr(trace.deliveries)])
    assert "alice" in text
    assert PASSWORD not in text
    assert b"alice" in path.read_bytes()
    assert PASSWORD.encode() not in path.read_bytes()


async def test_characters_are_listed_and_created_without_entering(sandbox):
    sandbox.server.add_account("alice", PASSWORD, ["Alice"])
    with nothing_left():
        roster = await portalspace.list_characters(sandbox.address, create="Second", **ALICE)
    assert [entry.name for entry in roster.characters] == ["Alice", "Second"]
    assert sandbox.server.players == []


async def test_the_sandbox_says_when_its_ports_are_taken(sandbox):
    with nothing_left(), pytest.raises(portalspace.ConfigError, match=f"and {sandbox.port + 1} of"):
        async with open_sandbox(sandbox.port, **QUICK):
            pytest.fail("two servers share a port")


async def test_a_crash_of_the_runtime_hangs_nobody(sandbox, monkeypatch):
    def crash(self):
        raise ZeroDivisionError

    with nothing_left(), pytest.RaisesGroup(ZeroDivisionError):
        async with Runtime() as runtime:
            client = runtime.launch(sandbox.address, **ALICE)
            await client.ready()
            monkeypatch.setattr(runtime.dispatcher, "pump", crash)
            await client.say("anyone?")
    with pytest.raises(portalspace.RuntimeFailure, match="the runtime failed"):
        await client.wait_closed()

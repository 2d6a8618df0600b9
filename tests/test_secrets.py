"""Wherever things go wrong, the password is in nothing that is shown or written."""

import logging
import struct
import sys
import traceback
import zlib
from pathlib import Path

import pytest
import trio

import portalspace
from portalspace.hosting.background import on_own_thread
from portalspace.net import messages as m
from portalspace.runtime import Trace
from portalspace.testing import simulated
from portalspace.testing.scenarios.faulty import Crash
from tests.client.cli.support import invoke
from tests.client.headless.support import document

SECRET = "plum-Orchard7"


def assert_hidden(*texts):
    shown = "\n".join(texts)
    assert "alice" in shown
    assert SECRET not in shown


def told_by(error):
    """Also the hidden context, since some error reporters follow it."""
    said = traceback.format_exception(error)
    while error is not None:
        said.append(repr(error) + repr(vars(error)))
        error = error.__cause__ or error.__context__
    return "".join(said)


@pytest.mark.parametrize(
    "password",
    [SECRET, SECRET * 30, SECRET + "\U0001f511", SECRET + "\udc80"],
    ids=["wrong", "long", "emoji", "undecodable"],
)
@simulated(world="empty")
async def test_a_refusal_does_not_repeat_it(sim, password, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    sim.server.add_account("alice", "another")
    recording = tmp_path / "refused.pcap"
    recording.touch()
    with pytest.raises(portalspace.Error) as caught:
        async with sim.connect("alice", password, record=recording):
            pass
    assert "password" in str(caught.value)
    assert_hidden(told_by(caught.value), caplog.text, recording.read_text("latin-1"))


def test_a_crash_and_the_reconnect_after_it_do_not_show_it(caplog, tmp_path, monkeypatch):
    monkeypatch.setenv("PORTALSPACE_SHRINK", "0")  # so that the body runs once

    @simulated(world="empty", log_off_time=0)
    async def crash(sim):
        sim.runtime.dispatcher.observers += (trace,)
        async with sim.connect("alice", SECRET, record=recording) as client:
            sim.runtime.dispatcher.tell(client.crew.session, Crash())
            await client.wait_for(portalspace.Disconnected)
            await client.reconnect()

    caplog.set_level(logging.DEBUG)
    trace, recording = Trace(), tmp_path / "twice.pcap"
    with pytest.raises(Exception, match="Crash") as caught:
        crash()
    assert caplog.text.count("alice is in the world") == 2
    assert_hidden(
        told_by(caught.value), caplog.text, repr(trace.deliveries), recording.read_text("latin-1")
    )


NOSY_BOT = """\
async def bot(client):
    raise RuntimeError(client, vars(client), client.snapshot)
"""


def test_an_unattended_run_that_fails_writes_it_nowhere(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path.copy())
    monkeypatch.setenv("PASSWORD_0", SECRET)
    Path("nosy.py").write_text(NOSY_BOT)
    quick = {"world": "empty", "log_off_time": 0, "password_check_time": 0}
    with on_own_thread(portalspace.open_sandbox(**quick), "sandbox") as sandbox:
        config = document({"account": "alice", "statusFile": "status.jsonl"})
        Path("c.json").write_text(config.replace("9000", str(sandbox.port)))
        options = ("--bot", "nosy.py:bot", "--record", "r.pcap", "--verbose", "--json")
        result = invoke(capsys, "run", "--config", "c.json", *options)
    assert "Traceback" in result.err
    written = (Path(name).read_text("latin-1") for name in ("status.jsonl", "r.pcap"))
    assert_hidden(result.out, result.err, *written)


@pytest.mark.parametrize("stray", [{"password": SECRET}, {"credential": SECRET}])
def test_a_config_that_holds_it_by_mistake_is_not_quoted(capsys, tmp_path, stray):
    config = tmp_path / "alice.json"
    config.write_text(document(stray))
    assert_hidden(invoke(capsys, "validate", "--config", config).error(3))


@pytest.mark.parametrize(
    "line",
    [
        f"@passwd practice {SECRET}",
        f"@PassWD  {SECRET} x",
        f"@sudo accountcreate bob {SECRET} 1",
        f"@set-accountpassword bob {'x' * 440}{SECRET}",
        f"@passwd practice {SECRET}é",
    ],
    ids=["passwd", "spaced", "sudo", "long", "unsendable"],
)
@simulated(3, world="empty", log_off_time=0, loss=0.2)
async def test_the_arguments_of_an_account_command_are_kept_nowhere(sim, line, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    path, told = tmp_path / "night.pcap", ""
    async with sim.connect(record=path) as client:
        try:
            await client.command(line)
        except (portalspace.Error, ValueError) as error:
            told = told_by(error)
        await client.say("afterwards")
    assert_hidden(told, caplog.text, path.read_text("latin-1"))
    sent = []
    with portalspace.Replay(path, on_message=sent.append) as replay:
        replay.run()
    assert any(b"afterwards" in message.payload for message in sent)


@pytest.mark.parametrize(
    "action",
    [
        portalspace.Send(struct.pack("<I", 0x7002) + SECRET.encode()),
        portalspace.Send(struct.pack("<3I", 0xF7B1, 0, 0x7001) + SECRET.encode() * 70),
        portalspace.Send(m.encode(m.Talk(f"@passwd old {SECRET} more"))[:-6]),
        portalspace.Send(m.AddFriend(SECRET)),
        portalspace.Send(m.Talk(SECRET)),
        portalspace.Command(f"@paswd {SECRET} new-{SECRET[:-1]}8"),
    ],
    ids=["bytes", "long", "malformed", "field", "refused", "misspelt"],
)
@simulated(world="empty", log_off_time=0)
async def test_a_password_in_any_other_message_is_in_neither_file(sim, action, tmp_path):
    class Careless(portalspace.Host):
        def on_event(self, event):
            if isinstance(event, portalspace.Arrived):
                self.perform(action)

    pcap, journal = tmp_path / "night.pcap", tmp_path / "night.journal"
    files = {"record": pcap, "journal": journal}
    async with sim.connect("alice", SECRET, hosts=[Careless()], **files) as client:
        await client.sleep(2)
        await client.say("afterwards")
    frames = zlib.decompressobj().decompress(journal.read_bytes().partition(b"\n")[2])
    for held in pcap.read_bytes(), frames:
        assert b"afterwards" in held
        assert SECRET[:-1].encode() not in held
        assert SECRET.encode().hex().encode() not in held
    with portalspace.Replay(journal) as replay:
        replay.run()
    assert (replay.divergence, replay.client.digest) == (None, client.digest)


@simulated(world="empty", log_off_time=0)
async def test_a_line_that_is_the_password_is_never_sent(sim, tmp_path):
    class Careless(portalspace.Host):
        def on_event(self, event):
            if isinstance(event, portalspace.Arrived):
                self.perform(portalspace.Say(SECRET))

    path = tmp_path / "night.pcap"
    async with sim.connect("alice", SECRET, record=path, hosts=[Careless()]) as client:
        for speak in client.say, client.emote, lambda line: client.tell("Alice", line):
            with pytest.raises(portalspace.ActionRefused, match="password is never sent") as caught:
                await speak(f" {SECRET}\r")
            assert caught.value.fate is portalspace.Fate.NOT_SENT
        await client.say("The refusals have held nothing up")
        await client.sleep(5)
    assert_hidden(path.read_text("latin-1"))


@pytest.mark.parametrize(
    "enter",
    [
        lambda options: portalspace.connect_blocking("no server", **options),
        lambda options: portalspace.connect_blocking("127.0.0.1", step=9, **options),
        lambda options: trio.run(portalspace.connect("no server", **options).__aenter__),
        lambda options: trio.run(lambda: portalspace.list_characters("no server", **options)),
    ],
)
def test_a_traceback_with_local_variables_does_not_show_it(enter):
    with pytest.raises(portalspace.ConfigError) as caught:
        enter({"account": "alice", "password": SECRET})
    frames = [frame for frame, _ in traceback.walk_tb(caught.tb)]
    assert_hidden(*(repr(each.f_locals) for each in frames if each.f_code.co_filename != __file__))

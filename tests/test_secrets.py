"""Wherever things go wrong, the password is in nothing that is shown or written."""

import logging
import sys
import traceback
from pathlib import Path

import pytest

import portalspace
from portalspace.hosting.background import on_own_thread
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


def test_a_crash_and_the_reconnect_after_it_do_not_show_it(caplog, tmp_path):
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

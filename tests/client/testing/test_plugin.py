"""The plugin as a user meets it: pytest in a process of its own, in a folder of its own."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from portalspace.hosting.background import on_own_thread
from portalspace.sandbox import Settings, open_sandbox
from tests import checkout
from tests.client.cli.support import invoke

SUITE = """
import pytest
import portalspace

seen = []

async def test_sends(alice, bob):
    seen.append(alice.snapshot.session.authority)
    await alice.tell("Bob", "from the first test")

async def test_sends_nothing(bob):
    await bob.wait_for(portalspace.Tell, timeout=0.2)

class TestInAClass:
    @pytest.mark.parametrize("text", ["not a tell"])
    async def test_shows_what_came(self, alice, bob, text, tmp_path):
        assert tmp_path.is_dir() and alice.snapshot.session.authority == seen[0]
        await alice.say(text)
        await bob.wait_for(portalspace.Tell, timeout=0.2)

async def test_closes(alice):
    await alice.close()

async def test_gets_another(alice):
    await alice.say("back again")

@pytest.mark.portalspace(world="empty")
async def test_needs_a_world(alice):
    assert not alice.find("Rat")

def test_is_not_async(alice):
    alice.say("hello")

async def test_skips(alice):
    pytest.skip("not today")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PORTALSPACE_FAILURES")
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:hypothesispytest -p no:xdist -o trio_mode=true")
    Path("pytest.ini").touch()


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-rA", "-c", "pytest.ini", *map(str, arguments)]
    environment = os.environ | {"COLUMNS": "200"}
    return subprocess.run(command, capture_output=True, text=True, env=environment).stdout


def failed(output):
    lines = (line for line in output.splitlines() if line.startswith("FAILED"))
    return [line.split(" - ")[0].rpartition("::")[2] for line in lines]


@pytest.mark.parametrize("where", ["virtual time", "a server"])
def test_a_suite_and_the_example_run(where):
    Path("test_suite.py").write_text(SUITE)
    files = "test_suite.py", checkout.EXAMPLES / "test_server.py"
    if where == "virtual time":
        output = run_pytest(*files)
        assert "3 failed, 9 passed, 1 skipped" in output
    else:
        with on_own_thread(open_sandbox(Settings(log_off_time=0.1)), "server") as server:
            output = run_pytest(*files, "--portalspace-server", server.address)
        assert "3 failed, 7 passed, 3 skipped" in output
        assert "it scripts the sandbox" in output
        assert "it needs the sandbox's setting world" in output
    expected = "test_sends_nothing", "test_shows_what_came[not a tell]", "test_is_not_async"
    assert failed(output) == list(expected)
    assert "bob: Chat(text='not a tell'" in output
    assert "exists only within an `async def` test" in output


def test_a_saved_run_replays_from_the_command_line_until_it_is_fixed(capsys):
    test = Path("test_bot.py")
    test.write_text("async def test_bot(alice):\n    await alice.tell('Nobody', 'hello')\n")
    command = run_pytest().split("Replay it with: ")[1].splitlines()[0]
    *arguments, file = shlex.split(command)[1:]
    result = invoke(capsys, *arguments, file)
    assert (result.code, "Perform(" in result.out) == (1, True)
    test.write_text(test.read_text().replace("tell('Nobody', ", "say("))
    assert invoke(capsys, *arguments, file).code == 0

    saved = json.loads(Path(file).read_text())
    Path(file).write_text(json.dumps(saved | {"test": "../elsewhere.py::test_bot"}))
    result = invoke(capsys, *arguments, file, "--mermaid")
    assert (result.code, "as it was saved" in result.err) == (1, True)
    Path(file).write_text(json.dumps(saved | {"seed": "many"}))
    assert "seed" in invoke(capsys, *arguments, file).error(3)

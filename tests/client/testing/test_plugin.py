"""The plugin as a user meets it: pytest in a process of its own, in a folder of its own."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from portalspace import open_sandbox
from portalspace.hosting.background import on_own_thread
from tests import checkout
from tests.client.cli.support import invoke
from tests.shell import words_of

PROJECT = tomllib.loads((checkout.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["portalspace"]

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
    # Only these two are loaded, to save time.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", f"pytest_trio.plugin,{PLUGIN}")
    Path("pytest.ini").write_text("[pytest]\ntrio_mode = true\n")


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-rA", "-c", "pytest.ini", *map(str, arguments)]
    environment = os.environ | {"COLUMNS": "200"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    print(result.stdout, result.stderr)
    return result.stdout


def failed(output):
    lines = (line for line in output.splitlines() if line.startswith("FAILED"))
    return [line.split(" - ")[0].rpartition("::")[2] for line in lines]


def run_suite(*options):
    Path("test_suite.py").write_text(SUITE)
    output = run_pytest("test_suite.py", checkout.EXAMPLES / "test_server.py", *options)
    expected = "test_sends_nothing", "test_shows_what_came[not a tell]", "test_is_not_async"
    assert failed(output) == list(expected)
    assert "bob: Chat(text='not a tell'" in output
    assert "exists only within an `async def` test" in output
    return output


def test_on_a_real_server_clients_are_pooled_and_each_test_starts_afresh():
    with on_own_thread(open_sandbox(log_off_time=0.1), "server") as server:
        output = run_suite("--portalspace-server", server.address)
    assert "3 failed, 7 passed, 3 skipped" in output
    assert "it scripts the sandbox" in output
    assert "it needs the sandbox's setting world" in output


def test_on_virtual_time_a_failure_is_saved_and_replays_until_it_is_fixed(capsys):
    output = run_suite()
    assert "3 failed, 9 passed, 1 skipped" in output
    *arguments, file = words_of(output.split("Replay it with: ")[1].splitlines()[0])[1:]
    capsys.readouterr()
    result = invoke(capsys, *arguments, file)
    assert (result.code, "waited 0.2 s for Tell" in result.out) == (1, True)
    Path("test_suite.py").write_text("async def test_sends_nothing(bob): ...")
    assert invoke(capsys, *arguments, file).code == 0

    saved = json.loads(Path(file).read_text())
    Path(file).write_text(json.dumps(saved | {"test": "../elsewhere.py::test_bot"}))
    result = invoke(capsys, *arguments, file, "--mermaid")
    assert (result.code, "as it was saved" in result.err) == (1, True)
    Path(file).write_text(json.dumps(saved | {"seed": "many"}))
    assert "seed" in invoke(capsys, *arguments, file).error(3)

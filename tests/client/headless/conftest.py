import contextlib
import sys
from pathlib import Path

import pytest
import trio

from portalspace import open_sandbox
from portalspace.hosting.background import on_own_thread
from tests.client.cli.support import invoke
from tests.client.headless.support import document

QUICK = {"world": "empty", "log_off_time": 0, "linger_time": 0, "password_check_time": 0}


@pytest.fixture
def pipe(tmp_path, monkeypatch):
    """Call it with the bytes that standard input is to hold."""
    path = tmp_path / "standard input"
    with path.open("w+") as file:
        monkeypatch.setattr("sys.stdin", file)
        yield path.write_bytes


@contextlib.asynccontextmanager
async def serving(settings):
    async with open_sandbox(**QUICK, **settings) as sandbox:
        sandbox.token = trio.lowlevel.current_trio_token()
        yield sandbox


@pytest.fixture
def sandbox(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path.copy())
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

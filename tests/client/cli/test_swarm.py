import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

import portalspace
from portalspace.hosting.background import on_own_thread
from tests.client.cli.support import invoke

PASSWORD = "correct-horse"
BEHAVIOUR = """
import os, sys

async def greet(bot):
    await bot.say("Hello")
    print("said", sys.argv, os.environ.get("PORTALSPACE_PASSWORD"))
"""


@pytest.fixture
def greet(tmp_path):
    (tmp_path / "mine.py").write_text(BEHAVIOUR)
    return f"{tmp_path / 'mine.py'}:greet"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("PORTALSPACE_PASSWORD", PASSWORD)
    opening = portalspace.open_sandbox(world="empty", log_off_time=0, starter_character=False)
    with on_own_thread(opening, "sandbox") as sandbox:
        yield sandbox


def test_two_processes_make_one_report_with_no_password(capfd, tmp_path, server, greet):
    saved, page = tmp_path / "report.json", tmp_path / "report.html"
    others = set(psutil.Process().children())
    result = invoke(
        capfd,
        *("swarm", "--server", server.address, "--clients", 3, "--processes", 2, "--seconds", 0.2),
        *("--behaviour", greet, "--max", "login.p50=0", "--json"),
        *("--report", saved, "--html", page),
    )
    assert result.code == 1
    assert "Failed: login.p50 is" in result.err
    report = json.loads(result.out)
    assert report == json.loads(saved.read_text())
    assert (report["version"], report["in_world"], report["dropped"]) == (1, 3, 0)
    assert report["latency_ms"]["enter_world"]["count"] == 3
    assert report["rss_mib_per_client"] > 0
    assert max(moment["core_percent"] for moment in report["timeline"]) > 0
    assert "said" in result.err
    assert PASSWORD not in result.out + result.err + page.read_text(encoding="utf-8")
    assert not server.server.players
    assert set(psutil.Process().children()) <= others


def start(*arguments):
    """The command in a group of its own, once a client has spoken."""
    command = [sys.executable, "-c", "from portalspace.cli import main; main()", "swarm"]
    swarm = subprocess.Popen(
        [*command, "--clients", "1", "--json", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert swarm.stderr.readline().startswith("said")
    return swarm


def finish(swarm):
    """The children share its standard error, which ends only when the last of them has."""
    return swarm.communicate(timeout=60)


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_logs_off_and_still_reports_but_is_no_pass(greet):
    swarm = start("--sandbox", "--behaviour", greet)
    os.killpg(swarm.pid, signal.SIGINT)
    report = json.loads(finish(swarm)[0])
    assert (swarm.returncode, report["interrupted"], report["in_world"]) == (130, True, 1)
    assert not report["passed"]
    assert report["latency_ms"]["log_off"]["count"] == 1


def test_the_workers_of_a_killed_swarm_log_off_and_end(server, greet):
    swarm = start("--server", server.address, "--behaviour", greet)
    assert len(server.server.players) == 1
    swarm.kill()
    assert finish(swarm) == ("", "")
    assert not server.server.players


def test_a_report_does_not_replace_the_behaviour(capsys, greet):
    arguments = (
        "--sandbox",
        "--clients",
        1,
        "--behaviour",
        greet,
        "--html",
        greet.rpartition(":")[0],
    )
    assert "will not write to" in invoke(capsys, "swarm", *arguments).error(3)


def test_a_workers_error_is_the_commands(capfd, server):
    arguments = "--server", server.address, "--clients", 1, "--behaviour", "missing.py:f"
    assert "no file missing.py" in invoke(capfd, "swarm", *arguments).error(3)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("", 2, "give one target"),
        ("--sandbox --server {}", 2, "give one target"),
        ("--server {} --loss 0.1", 2, "--loss needs --sandbox"),
        ("--sandbox --report a --html ./a", 2, "the same file"),
        ("--sandbox --seconds nan", 2, "not a number"),
        ("--sandbox --step 5", 3, "step must be"),
        ("--sandbox --accounts load", 3, "needs one {n}"),
        ("--sandbox --max ping=1", 3, "no figure 'ping'"),
        ("--sandbox --html nowhere/a.html", 3, "no folder nowhere"),
        ("--server {}", 4, "PORTALSPACE_PASSWORD"),
    ],
)
def test_a_mistake_is_found_before_anything_starts(
    capsys, monkeypatch, server, arguments, code, cause
):
    monkeypatch.delenv("PORTALSPACE_PASSWORD")
    words = arguments.format(server.address).split()
    assert cause in invoke(capsys, "swarm", "--clients", 1, *words).error(code)


def test_a_missing_extra_is_named(capsys, monkeypatch):
    for name in ("portalspace.cli.swarm_run", "portalspace.swarm.metrics"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "prometheus_client", None)
    assert "'swarm' extra" in invoke(capsys, "swarm", "--sandbox", "--clients", 1).error(3)

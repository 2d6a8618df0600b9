"""The reference names everything, and the samples on its pages run."""

import re

import pytest

import portalspace
from portalspace.hosting.background import on_own_thread
from portalspace.testing import simulated
from tests import checkout


def samples(page):
    found = checkout.samples(page)
    return [pytest.param(code, id=f"{page}-{number}") for number, code in enumerate(found)]


def test_the_reference_names_every_export_and_every_member_of_the_client():
    quoted = set(re.findall(r"`(\w+)", checkout.page("api")))
    members = {name for name in dir(portalspace.Client) if not name.startswith("_")}
    assert {*portalspace.__all__, *members} - quoted == set()


@pytest.mark.parametrize("code", samples("api") + samples("embedding"))
def test_a_sample_runs(code, tmp_path, monkeypatch):
    @simulated(world="empty")
    async def record(sim):
        async with sim.connect(record="session.pcap") as client:
            await client.say("Hello")

    monkeypatch.chdir(tmp_path)
    record()
    opening = portalspace.open_sandbox(world="empty", log_off_time=0, password_check_time=0)
    with on_own_thread(opening, "sandbox") as sandbox:
        exec(code.replace("127.0.0.1:9000", sandbox.address), {})


@pytest.mark.parametrize("code", samples("testing"))
def test_a_sample_test_passes(code):
    exec(code, names := {})
    [test] = [value for name, value in names.items() if name.startswith("test_")]
    test()

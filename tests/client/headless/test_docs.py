"""The samples of the tutorial and of the page on running unattended."""

import re
import shlex
import sys
import types

import pytest
import trio

from portalspace import open_sandbox
from portalspace.api.stopping import StopRequest
from portalspace.cli import cli
from portalspace.cli.run import run
from portalspace.headless.config import load_config
from portalspace.headless.policies import POLICIES
from portalspace.hosting.background import on_own_thread
from portalspace.net import messages as m
from portalspace.net.names import CONFIG_NAMES
from portalspace.testing import run_bot, simulated
from tests import checkout


def module(code):
    made = types.ModuleType("sample")
    exec(code, vars(made))
    return made


def test_the_tutorial_can_be_followed(capsys, caplog, monkeypatch):
    hello, looter, porter, test_porter, night = checkout.samples("tutorial")
    with on_own_thread(open_sandbox(log_off_time=0), "sandbox") as sandbox:
        module(hello.replace("127.0.0.1:9000", sandbox.address))
    assert "7 m  'Rat'" in capsys.readouterr().out
    run_bot(module(looter).bot)
    assert "Took 'Iron Key'\nNo anvil: That is more than you can" in capsys.readouterr().out
    monkeypatch.setitem(sys.modules, "porter", module(porter))
    module(test_porter).test_it_comes_when_called()
    caplog.set_level("DEBUG", "portalspace.kit")
    run_bot(module(night).bot, seconds=30, world="academy")
    assert "looting Corpse of Rat" in caplog.text


@simulated(world="empty")
async def test_the_sample_bot_says_goodbye_when_stopped(sim):
    [sample] = map(module, checkout.samples("headless"))
    request = StopRequest(grace=10)
    async with sim.connect() as client, trio.open_nursery() as nursery:
        nursery.start_soon(request.run, lambda: sample.bot(client))
        await trio.sleep(5)
        request.made.ring()
    assert sim.server.received("Alice", m.Talk)[-1].text == "Closing"


def test_the_sample_config_is_valid(tmp_path):
    [sample] = checkout.samples("headless", "json")
    (tmp_path / "c").write_text(sample)
    config = load_config(tmp_path / "c")
    assert (config.sessions[0].id, config.warnings) == ("porter", ())


@pytest.mark.parametrize("page", ["tutorial", "headless", "kit"])
def test_the_command_lines_parse(page):
    for line in "".join(checkout.samples(page, "text")).splitlines():
        _, name, *arguments = shlex.split(line)
        cli.get_command(None, name).make_context(name, arguments)


def test_the_reference_names_every_switch_policy_and_character_option():
    switches = {name for option in run.params for name in option.opts}
    words = set(re.findall(r"[\w-]+", checkout.page("headless")))
    assert {*switches, *POLICIES, *CONFIG_NAMES} - words == set()

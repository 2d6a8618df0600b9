import re
import shutil
from pathlib import Path

import pytest
import trio

from portalspace import ConfigError, Killed, Travelled, kit
from portalspace.actors.retries import Retries
from portalspace.headless import bot_keeper
from portalspace.headless.bot_files import BotFiles
from portalspace.headless.profile import load_profile
from portalspace.hosting.dats import CELL_FILE, PORTAL_FILE
from portalspace.sandbox import spot
from portalspace.sandbox.worlds import dats as academy_dats
from portalspace.testing import simulated
from tests import checkout
from tests.client.cli.support import invoke
from tests.client.headless.support import document, said

EXAMPLE = checkout.EXAMPLES / "hunter.toml"
SPEAKER = 'version = 1\n[patrol]\nroute = "a.nav"\n'


def speaker(folder, line="Hello"):
    kit.NavRoute([kit.ChatLine(spot(), line)]).save(folder / "a.nav")
    (folder / "p.toml").write_text(SPEAKER)
    return folder / "p.toml"


@simulated(world="academy", respawn_time=90)
async def test_the_example_buffs_hunts_loots_and_goes_to_town_to_sell(sim, tmp_path, caplog):
    caplog.set_level("INFO")
    shutil.copytree(checkout.EXAMPLES / "academy", tmp_path / "academy")
    (tmp_path / "p.toml").write_text(EXAMPLE.read_text().replace("slots = 12", "slots = 1"))
    async with sim.connect() as client, trio.open_nursery() as nursery:
        nursery.start_soon(load_profile(tmp_path / "p.toml").make_bot(), client)
        await client.wait_for(Killed, timeout=120)
        assert {each.spell for each in client.character.enchantments} == {2, 24}
        await client.wait_for(Travelled, timeout=200)
        await trio.sleep(20)
        nursery.cancel_scope.cancel()
    assert re.search(r"sold \d things for \d+ pyreals", caplog.text)


def test_validate_says_what_the_example_does(capsys):
    result = invoke(capsys, "validate", "--profile", EXAMPLE)
    assert (result.code, result.err.count("needs --dats")) == (0, 1)
    assert "Most urgent first: Healing, Defending, Pausing, " in result.out
    found = invoke(capsys, "validate", "--profile", EXAMPLE, "--json").json
    assert (found["version"], found["waypoints"], found["loot_rules"]) == (1, 5, 3)


def test_the_dat_files_may_be_named_by_the_environment(capsys, tmp_path, monkeypatch):
    for name, data in zip((PORTAL_FILE, CELL_FILE), academy_dats.files(), strict=True):
        (tmp_path / name).write_bytes(data)
    monkeypatch.setenv("PORTALSPACE_DATS", str(tmp_path))
    assert invoke(capsys, "validate", "--profile", EXAMPLE, "--json").json["warnings"] == []


def test_validate_shows_what_a_sessions_route_would_type(capsys, tmp_path):
    (tmp_path / "c").write_text(document({"profile": str(speaker(tmp_path, "@die"))}))
    result = invoke(capsys, "validate", "--config", tmp_path / "c")
    assert result.out.endswith("s0: its route types '@die'\n")


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    shutil.copytree(checkout.EXAMPLES / "academy", tmp_path / "academy")
    text = EXAMPLE.read_text().replace('"academy/loot.utl"', r"'academy\loot.utl'")
    (tmp_path / "p").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_profile(tmp_path / "p").document == load_profile(EXAMPLE).document


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "version is missing"),
        ("version = 2\nnovelty = 1", "version must be 1"),
        ("+[health]\nbelow = 60", "health.below must be a number from 0 to 1"),
        ("+[health]\nbelow = nan", "health.below must be a number from 0 to 1"),
        ("+[health]\nbelow = 0,6", "(at line 3, column 10)"),
        ("+[Hunt]", "Hunt is unknown; did you mean hunt?"),
        ('+[hunt]\nprey = "Rat"', "hunt.prey must be an array"),
        ('+[buffs]\nspells = ["2"]', "buffs.spells[0] must be a whole number"),
        ('+atlas = "C:\\Users\\me"', "write each backslash of a path twice"),
        ('+[patrol]\nroute = "p.toml"', "p.toml, line 1: a VTank route begins with"),
        ('+[loot]\nprofile = "lost.utl"', "loot.profile is wrong: cannot read"),
        ('+[sell]\nvendor = "A"', "sell needs loot.profile"),
        ('+[sell]\nvendor = "A"\nat = "42.1N, 33.6E"', "sell.at must be a place as /loc shows it"),
        ("+a = " + "[" * 5000, "is nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    (tmp_path / "p.toml").write_text(text.replace("+", "version = 1\n"))
    with pytest.raises(ConfigError, match=re.escape(complaint)):
        load_profile(tmp_path / "p.toml")


def test_a_profile_runs_and_is_started_again_when_it_raises(run, sandbox, monkeypatch):
    failures = [RuntimeError("a bug")]

    def prepare(part, client):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(kit.Patrolling, "prepare", prepare)
    monkeypatch.setattr(bot_keeper, "RESTARTS", Retries(first=0.01, longest=1))
    [session] = run("--profile", speaker(Path()), "--json").json["sessions"]
    assert (session["restarts"], said(sandbox, "Alice")) == (1, ["Hello"])


def test_run_refuses_before_it_logs_in(run, run_config):
    path = speaker(Path())
    assert "which this command reads" in run("--profile", path, "--record", "a.nav").error(3)
    assert run("--profile", path, "--bot", "b.py:bot").code == 2
    both = {"profile": "p.toml", "botSettings": {"a": 1}}
    assert "must be left out of a session with a profile" in run_config([both]).error(3)
    path.write_text('version = 1\n[buffs]\nspells = ["Armor Self I"]')
    assert "'Armor Self I' needs --dats" in run("--profile", path).error(3)


async def test_saving_a_route_reloads_its_profile_unless_it_is_damaged(tmp_path, caplog):
    path, files, route = speaker(tmp_path), BotFiles(), (tmp_path / "a.nav").resolve()
    bot = files.load_profile("alice", lambda: load_profile(path))
    first = bot.function
    route.write_text("damaged")
    await files.reload({route})
    assert (bot.function, "the bot stays as it was" in caplog.text) == (first, True)
    speaker(tmp_path, "Goodbye")
    await files.reload({route})
    assert bot.function is not first
    assert bot.profile.route.waypoints[0].text == "Goodbye"

import re

import pytest
import trio

from portalspace import Backoff
from portalspace.headless.options import LOGIN_TIMEOUT
from portalspace.net import messages as m
from portalspace.testing import simulated
from tests.client.headless.support import run_beside, session, status_lines


def events(path):
    return [" ".join([line["e"], line.get("reason", "")]).strip() for line in status_lines(path)]


@simulated(world="empty")
async def test_the_status_file_tells_a_life_with_a_lost_connection(sim, tmp_path):
    path = tmp_path / "new folder" / "status.jsonl"
    alice = session(status_file=path, plugins=("tank",))

    async def script():
        await alice.started()
        sim.server.kick("Alice")
        await trio.sleep(30)

    await run_beside(sim, [alice], script)
    login = ["connected", "characterList", "enteredWorld"]
    assert events(path) == [
        *("started", "pluginFailed", *login, "disconnected connection-lost"),
        *(*login, "disconnected stopped", "exited graceful"),
    ]
    roster, entry = status_lines(path)[3:5]
    assert list(roster) == ["v", "e", "t", "sessionId", "accountName", "slotCount", "characters"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}\+00:00", roster["t"])
    assert roster["characters"] == [{"id": 0x50000001, "name": "Alice", "secondsGreyedOut": 0}]
    assert (entry["characterId"], entry["characterName"]) == (0x50000001, "Alice")
    assert (alice.exit_code, alice.logins, sim.server.players) == (0, 2, [])


@simulated(world="empty")
async def test_a_probe_lists_the_characters_and_stays_out(sim, tmp_path):
    sim.server.add_account("alice", "practice", ["One", "Two"])
    probe = session(policy=None, status_file=tmp_path / "s")
    await probe.run(sim.runtime)
    assert probe.characters == ["One", "Two"]
    assert events(tmp_path / "s")[2:] == ["characterList", "disconnected stopped", "exited probe"]


@simulated(world="empty")
async def test_the_duration_counts_from_the_entry_and_hearts_beat_meanwhile(sim, tmp_path):
    await session(duration=25, heartbeat=True, status_file=tmp_path / "s").run(sim.runtime)
    assert 25 + 6 <= trio.current_time() < 25 + 7  # the server takes 6 s over a log-off
    assert events(tmp_path / "s").count("heartbeat") == 3


@simulated(world="empty")
async def test_a_status_file_that_cannot_be_written_is_reported_once_and_in_the_exit_code(
    sim, tmp_path, caplog
):
    alice = session(duration=1, status_file=tmp_path)
    await alice.run(sim.runtime)
    assert (alice.exit_code, caplog.text.count("cannot write the status file")) == (3, 1)
    assert alice.logins == 1


@pytest.mark.parametrize(
    ("trouble", "code", "words"),
    [
        ("password", 4, "password is wrong"),
        ("ban", 5, "banned"),
        ("full", 5, "refused the login"),
        ("character", 3, "has no character 'Zed'"),
        ("silence", 5, "did not answer within 20 s"),
    ],
)
@simulated(world="empty", max_sessions=1)
async def test_a_first_login_that_fails_is_one_line_and_a_code(
    sim, caplog, tmp_path, trouble, code, words
):
    sim.server.add_account("alice", "other" if trouble == "password" else "practice", ["Alice"])
    if trouble == "ban":
        sim.server.ban("alice", 600)
    if trouble == "full":
        await sim.launch("bob").ready()
    sim.server.blackout(inbound=trouble == "silence", outbound=False)
    alice = session(character="Zed" if trouble == "character" else 0, status_file=tmp_path / "s")
    await alice.run(sim.runtime)
    [line] = caplog.messages
    assert words in line
    assert alice.exit_code == status_lines(tmp_path / "s")[-1]["code"] == code
    assert trio.current_time() < (LOGIN_TIMEOUT + 1 if trouble == "silence" else 1)


@simulated(world="empty")
async def test_asked_to_it_waits_for_a_server_that_is_down(sim):
    sim.server.blackout(inbound=True, outbound=True)
    alice = session(reconnect=Backoff(at_first_login=True))

    async def script():
        await trio.sleep(100)
        sim.server.blackout(inbound=False, outbound=False)
        await alice.started()

    await run_beside(sim, [alice], script)
    assert (alice.exit_code, alice.logins) == (0, 1)


@simulated(world="empty")
async def test_a_displaced_session_ends_and_leaves_the_owner_alone(sim):
    alice = session()

    async def script():
        await alice.started()
        async with sim.connect("alice", reconnect=False) as owner:
            await trio.sleep(120)
            assert owner.in_world

    await run_beside(sim, [alice], script)
    assert (alice.exit_code, alice.logins) == (5, 1)
    assert "another login" in alice.state


@simulated(world="empty")
async def test_options_and_commands_follow_every_login(sim, tmp_path):
    alice = session(
        options={"appear_offline": True, "auto_repeat_attacks": True},
        login_commands=("one", "@nonsense", "/say ünreadable", "two"),
        login_command_delay=3,
        status_file=tmp_path / "s",
    )

    async def script():
        client = await alice.started()
        assert 9 <= trio.current_time() < 10
        await client.reconnect()
        await trio.sleep(10)

    await run_beside(sim, [alice], script)
    said = [each.text for each in sim.server.received("Alice", m.Talk)]
    assert said == ["one", "@nonsense", "two"] * 2
    # The other option was on already, and the server keeps this one.
    [change] = sim.server.received("Alice", m.SetSingleCharacterOption)
    assert (change.option, change.value) == (39, True)
    failed = [line for line in status_lines(tmp_path / "s") if line["e"] == "loginCommandFailed"]
    assert [line["commandIndex"] for line in failed] == [1, 2] * 2
    assert (failed[0]["command"], failed[0]["error"]) == ("@nonsense", "Unknown command: nonsense")
    assert "disconnected reconnect" in events(tmp_path / "s")


@simulated(world="empty", admin_commands=False)
async def test_a_failed_login_command_keeps_its_passwords_out_of_the_status_file_and_the_log(
    sim, tmp_path, caplog
):
    lines = "@accountcreate mule hunter2", "@paswd practice hunter2", "practice"
    alice = session(login_commands=lines, status_file=tmp_path / "s", duration=5)
    await alice.run(sim.runtime)
    assert "loginCommandFailed" in events(tmp_path / "s")
    kept = (tmp_path / "s").read_text() + caplog.text
    assert "@paswd ***" in kept
    assert [secret for secret in ("hunter2", "practice") if secret in kept] == []

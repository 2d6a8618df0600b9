import struct

import pytest
import trio

import portalspace
from portalspace import Backoff, Chat, Disconnected, Replay
from portalspace.net.capture import Direction
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests import conformance


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Two logins, each with a chest of its own."""
    path = tmp_path_factory.mktemp("replay") / "two logins.pcap"

    @simulated(world="empty")
    async def play(sim):
        async with sim.connect(record=path, reconnect=Backoff(first=20)) as client:
            first = sim.server.spawn("Chest", at=spot(3, 0), name="First")
            await trio.sleep(10)
            await client.say("ten")
            await trio.sleep(10)
            sim.server.kick("Alice")
            await client.wait_for(Disconnected)
            sim.server.delete(first)
            sim.server.spawn("Chest", at=spot(3, 0), name="Second")
            await client.ready()
            await client.say("again")

    play()
    return path


def chests(replay):
    return [e.name for e in replay.client.entities.values() if e.name in ("First", "Second")]


def test_a_capture_is_found_under_the_home_folder(recording, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(recording.parent))
    with Replay(f"~/{recording.name}") as replay:
        assert not replay.finished


def test_a_replay_can_be_stepped(recording):
    with Replay(recording) as replay:
        chats = replay.client.events(Chat)
        replay.advance(9)
        assert (replay.time, chats.poll(), chests(replay)) == (9, None, ["First"])
        replay.advance(2)
        assert (chats.poll().text, replay.finished) == ("ten", False)
        replay.advance(1e9)
        assert replay.finished
        assert 20 < replay.time < 60


def test_a_new_login_starts_a_new_world(recording):
    messages = []
    with Replay(recording, on_message=messages.append) as replay:
        ends = replay.client.events(Disconnected)
        replay.run()
        assert chests(replay) == ["Second"]
        assert (ends.poll().restarting, ends.poll()) == (True, None)
    from_server = [each for each in messages if each.direction is Direction.TO_CLIENT]
    assert replay.client.traffic.messages == len(from_server) < len(messages)


def test_a_truncated_file_gives_what_it_holds(recording, tmp_path):
    (cut := tmp_path / "cut.pcap").write_bytes(recording.read_bytes()[:-10])
    with Replay(cut) as replay:
        replay.run()
        assert chests(replay) == ["Second"]
        assert "read the first" in replay.capture.warnings[0]


@pytest.mark.parametrize(("content", "words"), [(None, "cannot read"), (b"hello, world", "x.pcap")])
def test_what_is_no_capture_is_a_config_error(tmp_path, content, words):
    if content:
        (tmp_path / "x.pcap").write_bytes(content)
    with pytest.raises(portalspace.ConfigError, match=words):
        Replay(tmp_path / "x.pcap")


@pytest.mark.conformance
@conformance.needs_captures
def test_a_real_session_enters_the_world():
    with Replay(conformance.ROOT / "captures/session-2-enter-world.pcap") as replay:
        arrivals = replay.client.events(portalspace.Arrived)
        replay.run()
        assert arrivals.poll().entity.guid == replay.client.player.guid
    assert replay.client.traffic.malformed == 0


def test_time_counts_from_the_files_first_record_and_not_its_first_message(recording, tmp_path):
    data, times = recording.read_bytes(), []
    (seconds,) = struct.unpack_from("<I", data, 24)
    stranger = struct.pack("<4I", seconds - 376, 0, 40, 40) + bytes(40)
    (path := tmp_path / "late.pcap").write_bytes(data[:24] + stranger + data[24:])
    with Replay(path, on_message=times.append) as replay, replay.reopen() as again:
        replay.advance(375)
        assert times == []
        again.run()
        assert again.time == pytest.approx(again.capture.totals.seconds, abs=0.5)

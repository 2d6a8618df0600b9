"""A journal replays to the same digest, or says where it does not."""

import copy
import json
import os
import subprocess
import sys
import time
import zlib
from pathlib import Path

import pytest
import trio

import portalspace
from portalspace import Replay
from portalspace.actors.directory import forgetting
from portalspace.actors.features.chat import events as chat
from portalspace.cli.demo import take_tour
from portalspace.cli.tour import TOUR
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.journal import recorder
from portalspace.net.messages import SystemChat
from portalspace.sandbox import ACADEMY, GEOMETRY, spot
from portalspace.sandbox.worlds import dats
from portalspace.testing import simulated
from portalspace.world.geometry import GeometryUnavailable, NoGeometry
from portalspace.world.vectors import Vec3
from tests.client.cli.support import invoke

DATA = Path(__file__).parents[3] / "data"
SECRET = "plum-Orchard7"


def record(path, play, *, seed=0, settings=None, password="practice", **options):
    """Returns the digest, and the events."""

    @simulated([seed], log_off_time=0, **(settings or {"world": "empty"}))
    async def run(sim):
        patient = portalspace.Backoff(at_first_login=True)
        client = sim.launch("alice", password, journal=path, reconnect=patient, **options)
        stream = client.events(limit=100_000)
        await client.ready()
        await play(sim, client)
        await client.close()
        sim.failures.clear()
        found.extend([client.digest, list(iter(stream.poll, None))])

    found = []
    run()
    return found


def replay(path, **options):
    with Replay(path, **options) as played:
        played.stream = played.client.events(limit=100_000)
        played.run()
    played.events = list(iter(played.stream.poll, None))
    return played


def assert_repeats(path, digest, **options):
    played = replay(path, **options)
    assert (played.divergence, played.warnings, played.client.digest) == (None, [], digest)
    return played


def contents(path):
    head, _, packed = path.read_bytes().partition(b"\n")
    return head + zlib.decompressobj().decompress(packed)


async def stroll(sim, client):
    await client.say("first")
    await client.move_to(spot(0, 30))
    await client.say("last")


async def tour(sim, client):
    await take_tour(client, steps := [], lambda line: None)
    assert len(steps) == len(TOUR)


def test_the_whole_tour_repeats_under_loss_and_each_seed_has_its_own_digest(tmp_path):
    digests = set()
    for seed in range(2):
        path = tmp_path / f"{seed}.journal"
        settings = {"loss": 0.2, "world": "academy", "harsh": False}
        digest, events = record(path, tour, seed=seed, settings=settings)
        shown = assert_repeats(path, digest).events
        assert [(repr(e), e.time) for e in shown] == [(repr(e), e.time) for e in events]
        digests.add(digest)
    assert len(digests) == 2
    # Another process orders its sets and maps of strings differently.
    command = sys.executable, "-m", "portalspace", "replay", path, "--json"
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert (json.loads(done.stdout)["digest"], done.returncode) == (digest, 0)


@pytest.mark.parametrize("dispatcher", ["trio", "threads", "manual"])
def test_every_dispatcher_records_a_run_that_repeats(dispatcher, tmp_path):
    async def play():
        await client.ready()
        await client.say("hello")
        await client.move_to(client.player.position.moved(Vec3(0, 1.5, 0)))
        await client.reconnect()

    path, quick = tmp_path / "run.journal", {"log_off_time": 0, "linger_time": 0}
    with (
        on_own_thread(portalspace.open_sandbox(**quick), "sandbox") as sandbox,
        portalspace.Runtime(dispatcher, geometry=sandbox.geometry) as runtime,
    ):
        client = runtime.launch(sandbox.address, account="alice", password="x", journal=path)
        if dispatcher == "manual":
            job = runtime.start(play())
            while not job.done:
                runtime.pump()
                time.sleep(0.002)  # the rest of a frame
            job.result()
        else:
            trio.run(play)
    assert_repeats(path, client.digest)


def test_hosts_faults_and_a_users_geometry_repeat_without_their_code(tmp_path):
    class Flaky(NoGeometry):
        has_terrain, reads = True, 0

        def terrain(self, landblock):
            self.reads += 1
            if self.reads == 1:
                raise GeometryUnavailable("not yet")
            return GEOMETRY.terrain(landblock)

    class Parrot(portalspace.Host):
        def on_event(self, event):
            calls.append(event)
            if len(calls) == 3:
                raise OSError("once")
            if isinstance(event, portalspace.Tell):
                self.perform(portalspace.Say(event.text))

    async def play(sim, client):
        guests = [client.attach(Parrot()) for _ in range(2)]
        sim.server.tell("Alice", "polly")
        await stroll(sim, client)
        client.detach(guests[0])
        sim.runtime.dispatcher.tell(client.crew.movement, object())
        await client.wait_for(portalspace.Retrying)
        await client.ready()

    path, geometry, calls = tmp_path / "run.journal", Flaky(), []
    digest, _ = record(path, play, geometry=geometry)
    before = geometry.reads, len(calls)
    events = assert_repeats(path, digest).events
    assert sum(isinstance(e, portalspace.Chat) and e.own and e.text == "polly" for e in events) == 2
    assert (geometry.reads, len(calls)) == before


@pytest.mark.parametrize("own", [False, True])
def test_walls_are_named_if_they_are_the_academys_and_recorded_if_a_users(tmp_path, own):
    async def play(sim, client):
        sim.server.teleport("Alice", ACADEMY["start"])
        await client.wait_for(portalspace.Arrived)
        with pytest.raises(portalspace.Blocked):
            await client.move_to(ACADEMY["vault"])

    path, geometry = tmp_path / "run.journal", copy.copy(dats.geometry()) if own else None
    digest, _ = record(path, play, settings={"world": "academy"}, geometry=geometry)
    assert (b'"read": "site"' in contents(path)) == own
    assert_repeats(path, digest)


def test_a_host_that_joins_a_replay_sees_the_world_and_changes_nothing(tmp_path):
    class Meddler(portalspace.Host):
        def on_event(self, event):
            seen.append(event)
            if isinstance(event, portalspace.Spawned):
                self.perform(portalspace.Say("hello"))
                self.stop_session()

    path, seen = tmp_path / "run.journal", []
    digest, _ = record(path, stroll)
    with Replay(path) as played:
        played.advance(2)
        assert played.client.player.position.distance_to(spot(0, 30)) > 5
        played.client.attach(Meddler())
        played.run()
    assert (played.client.digest, played.divergence) == (digest, None)
    assert isinstance(seen[0], portalspace.Spawned)
    assert any(isinstance(getattr(e, "error", None), portalspace.NotInWorld) for e in seen)


def test_the_games_files_are_named_and_not_copied(tmp_path):
    folder, path = tmp_path / "dats", tmp_path / "run.journal"
    folder.mkdir()
    for file in (DATA / "world").glob("*.dat"):
        (folder / file.name).write_bytes(file.read_bytes())
    digest, _ = record(path, stroll, dats=folder)
    assert_repeats(path, digest)
    path.write_bytes(path.read_bytes().replace(b'dats",', b'gone",', 1))
    with pytest.raises(portalspace.ConfigError, match="gone: name them with --dats"):
        Replay(path)
    assert_repeats(path, digest, dats=folder)


def test_it_holds_no_password_and_is_for_its_owner_alone(tmp_path):
    class Careless(portalspace.Host):
        def on_event(self, event):
            if isinstance(event, portalspace.Arrived):
                self.perform(portalspace.Say(SECRET))

    async def play(sim, client):
        await client.sleep(40)
        with pytest.raises(portalspace.ActionError):
            await client.command(f"@passwd {SECRET} {SECRET}2")
        link = sim.runtime.dispatcher.actor_at(client._assembly._link.address)
        link.note_sent = lambda datagram, local: SECRET.encode() in datagram.data and 1 / 0
        with trio.move_on_after(20):
            await client.reconnect()

    path = tmp_path / "run.journal"
    digest, _ = record(path, play, password=SECRET, hosts=[Careless()])
    held = contents(path)
    assert b"passwd ***" in held
    assert b"ZeroDivisionError" in held
    assert [each for each in (SECRET, SECRET.encode().hex()) if each.encode() in held] == []
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600
    assert_repeats(path, digest)


def test_a_file_that_was_cut_off_anywhere_plays_what_it_holds(tmp_path):
    async def play(sim, client):
        await stroll(sim, client)
        await client.sleep(5)
        killed.append(path.read_bytes())

    path, cut, killed = tmp_path / "run.journal", tmp_path / "cut.journal", []
    record(path, play)
    start, times = killed[0].index(b"\n") + 1, []
    for end in (start, start + 1, *range(len(killed[0]), start, -len(killed[0]) // 7)):
        cut.write_bytes(killed[0][:end])
        played = replay(cut)
        assert played.divergence is None
        assert "was killed" in played.warnings[0]
        times.append(played.time)
    assert times[2:] == sorted(times[2:], reverse=True)
    cut.write_bytes(killed[0])
    assert [e.text for e in replay(cut).events if type(e) is chat.Chat] == ["first", "last"]


def test_damage_ends_the_play_with_a_warning(tmp_path):
    record(path := tmp_path / "run.journal", stroll)
    data = bytearray(path.read_bytes())
    data[-200] ^= 0xFF
    path.write_bytes(data)
    played = replay(path)
    assert (played.divergence, played.time > 1) == (None, True)
    assert "cannot be read past step" in played.warnings[0]


def test_the_limit_holds_within_one_login_and_the_session_goes_on(tmp_path, caplog):
    async def play(sim, client):
        for _ in range(100):
            sim.server.send("Alice", SystemChat(os.urandom(2000).hex()))
            await client.sleep(1)
        await client.say("still here")

    digest, _ = record(path := tmp_path / "run.journal", play, journal_limit=100_000)
    assert 80_000 < path.stat().st_size <= 100_000
    assert "has reached its limit" in caplog.text
    played = replay(path)
    assert (played.client.digest, played.divergence) == (digest, None)
    assert played.warnings == ["the recording stopped here, at its size limit"]


def test_other_actors_diverge_at_a_named_step_and_still_get_the_inputs(
    tmp_path, monkeypatch, capsys
):
    async def play(sim, client):
        sim.server.spawn("Well", at=spot(0, 10))
        await client.sleep(1)
        sim.server.teleport("Alice", spot(0, 600))
        await client.sleep(40)
        await client.say("afterwards")

    digest, _ = record(path := tmp_path / "run.journal", play)
    monkeypatch.setattr(forgetting, "FORGET_AFTER", 30.0)
    played = replay(path)
    assert 26 < played.divergence.time < 27.5
    assert "ForgettingDue" in played.divergence.reason
    assert played.client.digest != digest
    removed = next(e for e in played.events if isinstance(e, portalspace.Removed))
    said = next(e for e in played.events if type(e) is chat.Chat)
    assert said.text == "afterwards"
    assert removed.time == pytest.approx(
        played.events[0].time + played.divergence.time + 4.5, abs=0.03
    )
    result = invoke(capsys, "replay", path)
    assert (result.code, f"diverges at step {played.divergence.step}," in result.err) == (1, True)


def test_an_event_that_differs_is_a_divergence_too(tmp_path, monkeypatch):
    usual = recorder.checksum
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "checksum", lambda e: usual(e) ^ (getattr(e, "text", 0) == "last"))
        record(path := tmp_path / "run.journal", stroll)
    assert "no such Chat" in replay(path).divergence.reason


def test_a_stretch_is_drawn(tmp_path, capsys):
    record(path := tmp_path / "run.journal", stroll)
    rows = invoke(capsys, "replay", path, "--diagram", "1:100").out.splitlines()
    numbered = [row.split() for row in rows if row[:4].strip().isdecimal()]
    assert [int(row[0]) for row in numbered] == list(range(1, 101))
    assert "Start" in numbered[0]
    assert "as in 100:180" in invoke(capsys, "replay", path, "--diagram", "5").error(2)


def test_a_journal_of_version_1_still_plays_its_inputs():
    events = replay(DATA / "stroll.journal").events
    assert [e.text for e in events if type(e) is chat.Chat] == ["first", "last"]


def test_a_later_version_is_refused_by_name(tmp_path):
    newer = (DATA / "stroll.journal").read_bytes().replace(b'"version": 1', b'"version": 2')
    (path := tmp_path / "run.journal").write_bytes(newer)
    with pytest.raises(portalspace.ConfigError, match="needs a newer portalspace"):
        Replay(path)

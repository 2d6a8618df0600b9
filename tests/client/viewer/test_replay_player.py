import shutil

import pytest
import trio

from portalspace import Replay
from portalspace.sandbox import spot
from portalspace.viewer.places import point_of
from portalspace.viewer.sessions import Sessions
from tests.client.viewer.support import open_page


async def test_a_recording_waits_for_its_first_tab(recording, autojump_clock):
    with Replay(recording) as replay:
        async with Sessions(replay).open():
            await trio.sleep(5)
            assert replay.time == 0


async def test_play_pause_and_speed(recording, autojump_clock):
    with Replay(recording) as replay:
        async with open_page(replay) as page:
            for playing, speed, time in ((True, 1, 4), (False, 1, 4), (True, 8, 36)):
                page.send("replay", playing=playing, speed=speed)
                await page.watch_for(4)
                assert replay.time == pytest.approx(time, abs=0.5)
            assert page.texts("say") == ["Setting out."]
            assert page.figure("Alice")["y"] == pytest.approx(point_of(spot(0, 20))[1], abs=1)
            page.send("replay", playing=True, speed=64)
            await page.until(lambda: page.state["replay"]["finished"])


async def test_a_recording_takes_no_orders(recording, autojump_clock):
    with Replay(recording) as replay:
        async with open_page(replay) as page:
            page.order("jump")
            await page.until(lambda: page.closed_for)


@pytest.mark.parametrize("suffix", [".pcap", ".journal"])
async def test_seeking_either_way_shows_what_playing_would(recording, suffix, autojump_clock):
    async def seek(seconds):
        page.send("seek", seconds=seconds)
        await page.until(lambda: page.state["replay"]["seconds"] == seconds)
        await page.until(lambda: not page.state["replay"]["seeking"])
        return round(page.figure("Alice")["y"] - point_of(spot())[1]), page.texts("say")

    with Replay(recording.with_suffix(suffix)) as replay:
        async with open_page(replay) as page:
            page.send("replay", playing=False, speed=1)
            await page.until(lambda: not page.state["replay"]["reading"])
            await page.watch_for(1)
            assert page.state["replay"]["length"] == pytest.approx(603, abs=4)
            marks = {kind: time for time, kind in page.state["recording"]["marks"]}
            assert marks["teleport"] == pytest.approx(300, abs=1)
            assert await seek(400) == (220, ["Setting out.", "Far away."])
            assert await seek(5) == (0, ["Setting out."])
            page.send("replay", playing=True, speed=16)
            await page.until(lambda: len(page.trail) > 10)
            page.send("replay", playing=False, speed=1)
            assert await seek(305) == (220, ["Setting out."])
        assert not replay.finished


async def test_a_still_is_shown_while_the_actors_catch_up(recording, autojump_clock):
    with Replay(recording) as replay:
        async with Sessions(replay).open() as sessions:
            await trio.sleep(60)
            sessions.player.seek(400)
            player = sessions.player.session.state.snapshot.world.player
            assert player.position.distance_to(spot(0, 220)) < 1
            assert replay.time == 0


async def test_a_file_that_cannot_be_read_again_still_plays(recording, tmp_path, autojump_clock):
    path = shutil.copy(recording, tmp_path / "gone.pcap")
    with Replay(path) as replay:
        try:
            path.unlink()
        except PermissionError:
            pytest.skip("an open file cannot be removed here")
        async with open_page(replay) as page:
            await page.watch_for(4)
            page.send("seek", seconds=0)
            await page.watch_for(4)
            assert replay.time == pytest.approx(8, abs=0.5)
            assert "a second time" in page.state["recording"]["warnings"][0]

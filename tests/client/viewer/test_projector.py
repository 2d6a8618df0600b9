import pytest
import trio

from portalspace import Replay
from portalspace.sandbox import spot
from portalspace.viewer.land import point_of
from portalspace.viewer.stage import Stage
from tests.client.viewer.support import open_page


async def test_a_recording_waits_for_its_first_tab(recording, autojump_clock):
    with Replay(recording) as replay:
        async with Stage(replay).open():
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

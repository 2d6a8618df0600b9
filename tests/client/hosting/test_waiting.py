import asyncio
import threading

import pytest
import trio

from portalspace.api.jobs import block_on
from portalspace.hosting.waiting import Bell, off_the_loop

RUNNERS = {
    "trio": trio.run,
    "asyncio": lambda main: asyncio.run(main()),
    "blocking": lambda main: block_on(main()),
}
under_every_loop = pytest.mark.parametrize("run", RUNNERS.values(), ids=RUNNERS)


@under_every_loop
def test_no_ring_from_another_thread_is_missed(run):
    ping, pong = Bell(), Bell()

    async def answer():
        for turn in range(200):
            await ping.wait(turn)
            pong.ring()

    async def ask():
        for turn in range(200):
            ping.ring()
            await pong.wait(turn)
        return pong.rings

    other = threading.Thread(target=lambda: block_on(answer()))
    other.start()
    assert run(ask) == 200
    other.join()


@under_every_loop
def test_a_blocking_call_gives_its_error(run):
    with pytest.raises(ZeroDivisionError):
        run(lambda: off_the_loop(lambda: 1 / 0))


async def test_a_cancelled_wait_leaves_no_waker():
    bell = Bell()
    with trio.move_on_after(0):
        await bell.wait(0)
    assert bell._wakers == {}

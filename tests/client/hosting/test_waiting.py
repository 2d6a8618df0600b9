import asyncio
import threading

import pytest
import trio

from portalspace.hosting.waiting import Bell, Job, JobCancelled, block_on, off_the_loop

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
def test_a_blocking_call_gives_its_error_and_leaves_no_thread(run):
    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        run(lambda: off_the_loop(lambda: 1 / 0))
    assert threading.active_count() == threads


async def test_a_cancelled_wait_leaves_no_waker():
    bell = Bell()
    with trio.move_on_after(0):
        await bell.wait(0)
    assert bell._wakers == []


def test_a_cancelled_job_may_wait_while_it_cleans_up():
    never, cleaned = Bell(), Bell()

    async def work():
        try:
            await never.wait(0)
        finally:
            await cleaned.wait(0)

    job = Job(work())
    job.step()
    job.cancel()
    with pytest.raises(RuntimeError, match="not finished"):
        job.result()
    cleaned.ring()
    job.step()
    with pytest.raises(JobCancelled):
        job.result()


def test_a_job_cannot_await_another_librarys_things():
    with pytest.raises(TypeError, match="only portalspace"):
        block_on(asyncio.sleep(0))


def test_ctrl_c_is_raised_inside_a_blocked_coroutine(monkeypatch):
    async def work():
        try:
            await Bell().wait(0)
        except KeyboardInterrupt:
            return "interrupted"

    def interrupt(event, timeout):
        if event.is_set():
            return True
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Event, "wait", interrupt)
    assert block_on(work()) == "interrupted"

import asyncio
import threading

import pytest

from portalspace.api.jobs import Job, JobCancelled, block_on
from portalspace.hosting.waiting import Bell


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

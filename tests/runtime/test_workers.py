import threading

import attrs
import pytest
import trio

from portalspace.hosting.engines import trio_engine
from portalspace.runtime import Actor, Authority, SimulatedDispatcher, handles, workers
from portalspace.runtime.workers import (
    CancelWork,
    DoWork,
    SlicedPool,
    Work,
    WorkDone,
    Worker,
    WorkFailed,
    WorkPool,
)


class Shelf:
    def __init__(self):
        self.reads, self.error, self.open = [], None, threading.Event()
        self.open.set()


@attrs.frozen
class Read(Work):
    expected = (OSError,)
    page: int

    def run(self, shelf):
        assert shelf.open.wait(30)
        shelf.reads.append(self.page)
        if shelf.error:
            raise shelf.error
        return f"page {self.page}"


@attrs.frozen
class Count(Work):
    keep = False
    to: int

    def run(self, shelf):
        for number in range(self.to):
            shelf.reads.append(number)
            yield
        return self.to


class Asker(Actor):
    def __init__(self, worker):
        super().__init__()
        self.worker, self.edition, self.answers = worker, 1, []

    def versions(self, message):
        return {"edition": self.edition}

    @handles(Read, Count)
    def on_work(self, work):
        self.send(self.worker, DoWork(Authority.of(edition=self.edition), work))

    @handles(WorkDone, WorkFailed)
    def on_answer(self, answer):
        self.answers.append(answer.result if isinstance(answer, WorkDone) else answer.reason)


def hire(dispatcher, shelf, pool=None):
    worker = Worker(shelf, pool)
    asker = Asker(dispatcher.spawn(worker, "worker"))
    dispatcher.spawn(asker, "asker")
    return asker, worker


def ask(asker, *work):
    for each in work:
        asker.dispatcher.tell(asker.address, each)
    asker.dispatcher.run_until_idle()


def test_the_workers_of_one_pool_share_work_under_way_and_its_result():
    dispatcher, shelf, pool = SimulatedDispatcher(), Shelf(), SlicedPool()
    askers = [hire(dispatcher, shelf, pool)[0] for _ in range(3)]
    ask(askers[0], Read(7))
    ask(askers[1], Read(7))
    assert shelf.reads == []
    pool.pump(0)
    ask(askers[2], Read(7))
    assert [each.answers for each in askers] == [["page 7"]] * 3
    assert shelf.reads == [7]


def test_a_pump_does_one_slice_and_short_work_overtakes_long():
    shelf, pool = Shelf(), SlicedPool()
    asker, _ = hire(SimulatedDispatcher(), shelf, pool)
    ask(asker, Count(3), Read(9))
    pool.pump(0)
    assert shelf.reads == [0]
    pool.pump(60)
    ask(asker)
    assert asker.answers == ["page 9", 3]


def test_work_is_cancelled_only_if_nobody_else_is_waiting_for_it():
    def cancel(asker):
        request = CancelWork(Authority.of(edition=1), Count(50))
        dispatcher.deliver(asker.address, asker.worker, request)

    dispatcher, shelf, pool = SimulatedDispatcher(), Shelf(), SlicedPool()
    one, other = (hire(dispatcher, shelf, pool)[0] for _ in range(2))
    ask(one, Count(50))
    pool.pump(0)
    cancel(one)
    ask(other, Count(50))
    pool.pump(0)
    ask(one, Count(50))
    assert (one.answers, shelf.reads) == (["the work was cancelled"], [0])
    cancel(other)
    pool.pump(60)
    ask(one)
    assert (one.answers[1:], other.answers) == ([50], [50])


def test_a_delayed_answer_that_has_gone_stale_changes_nothing():
    dispatcher = SimulatedDispatcher()
    asker, worker = hire(dispatcher, Shelf())
    worker.delay = lambda work: work.page
    ask(asker, Read(5), Read(1))
    dispatcher.advance(2)
    asker.edition = 2
    dispatcher.advance(4)
    assert asker.answers == ["page 1"]
    assert str(asker.address.rejections[0].reason) == "edition moved from 1 to 2"


@pytest.mark.parametrize(("error", "reports"), [(OSError("torn"), 0), (ValueError("torn"), 1)])
def test_a_failure_is_answered_and_not_kept_and_only_a_bug_is_reported(error, reports):
    dispatcher, shelf, failures = SimulatedDispatcher(), Shelf(), []
    dispatcher.on_failure, shelf.error = failures.append, error
    asker, _ = hire(dispatcher, shelf)
    ask(asker, Read(1))
    shelf.error = None
    ask(asker, Read(1))
    assert (asker.answers, len(failures)) == (["torn", "page 1"], reports)


def test_results_and_requests_are_bounded(monkeypatch):
    monkeypatch.setattr(workers, "RESULTS_KEPT", 2)
    monkeypatch.setattr(workers, "REQUEST_LIMIT", 2)
    shelf = Shelf()
    ask(hire(SimulatedDispatcher(), shelf, WorkPool())[0], *map(Read, (1, 2, 1, 3, 1, 2)))
    assert shelf.reads == [1, 2, 3, 2]
    asker, _ = hire(SimulatedDispatcher(), shelf, SlicedPool())
    ask(asker, *map(Read, (1, 2, 3)))
    assert asker.answers == ["too much work is waiting"]


@pytest.mark.parametrize("threads", [False, True])
async def test_a_read_that_blocks_holds_up_nobody_else(threads):
    async def answered(asker):
        while not asker.answers:
            await trio.lowlevel.checkpoint()

    stuck = Shelf()
    stuck.open.clear()
    async with trio_engine(threads=threads, on_crash=print) as engine:
        slow, quick = (hire(engine.dispatcher, each, engine.pool)[0] for each in (stuck, Shelf()))
        with trio.fail_after(30):
            engine.dispatcher.tell(slow.address, Read(1))
            engine.dispatcher.tell(quick.address, Count(2))
            await answered(quick)
            assert slow.answers == []
            stuck.open.set()
            await answered(slow)
    assert (slow.answers, quick.answers) == (["page 1"], [2])

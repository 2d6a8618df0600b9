import functools
import socket

import attrs
import pytest
import trio

from portalspace.hosting.links import pollers
from portalspace.runtime import Actor, ManualDispatcher, TrioDispatcher, handles
from portalspace.runtime.manual import LONGEST_TIMER_WAIT
from portalspace.runtime.trio_dispatcher import ROOM

pytestmark = pytest.mark.skipif(not pollers.SELECTOR_IS_WAITABLE, reason="needs epoll or kqueue")


@attrs.frozen
class Chore:
    pass


class Drudge(Actor):
    def __init__(self, endless):
        super().__init__()
        self._endless = endless

    @handles(Chore)
    def _on_chore(self, chore):
        if self._endless:
            self.send(self.address, chore)


async def read_a_herd(*, endless):
    """Each of ten datagrams is more work than there is room for. Gives each backlog met."""
    dispatcher, poller = TrioDispatcher(), pollers.SelectorPoller()
    backlogs, lateness, drudges, done = [], [], [], trio.Event()
    dispatcher.on_lateness = lateness.append

    def read(sock):
        sock.recv(1)
        backlogs.append(sum(drudge.depth for drudge in drudges))
        drudges.append(dispatcher.spawn(Drudge(endless), "drudge"))
        for _ in range(2 * ROOM):
            dispatcher.tell(drudges[-1], Chore())
        if len(backlogs) == 10:
            done.set()

    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(10)]
    for sock in sockets:
        sock.bind(("127.0.0.1", 0))
        sock.sendto(b"!", sock.getsockname())
        poller.watch(sock, functools.partial(read, sock))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(dispatcher.run)
        nursery.start_soon(poller.run, dispatcher.make_room)
        await done.wait()
        nursery.cancel_scope.cancel()
    for sock in sockets:
        poller.discard(sock)
    poller.close()
    return backlogs, lateness


async def test_sockets_wait_for_a_long_queue_and_the_wait_is_reported():
    backlogs, lateness = await read_a_herd(endless=False)
    assert max(backlogs) <= ROOM
    assert len(lateness) == 9


async def test_a_queue_that_never_shortens_does_not_shut_the_sockets_out():
    backlogs, _ = await read_a_herd(endless=True)
    assert backlogs[-1] == 9 * 2 * ROOM


@pytest.mark.parametrize(("endless", "pumps"), [(False, 3), (True, LONGEST_TIMER_WAIT + 1)])
def test_timers_wait_for_a_long_queue_too_but_not_for_ever(endless, pumps):
    dispatcher, drudge, fired = ManualDispatcher(lambda: 0.0), Drudge(endless), []
    dispatcher.on_lateness = fired.append
    dispatcher.spawn(drudge, "drudge")
    drudge.after(0, Chore())
    for _ in range(30):
        dispatcher.tell(drudge.address, Chore())
    for _ in range(pumps):
        assert not fired
        dispatcher.pump(10)
    assert fired

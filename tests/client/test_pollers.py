import functools
import socket

import attrs
import pytest
import trio

from portalspace.links import pollers
from portalspace.runtime import Actor, TrioDispatcher, handles
from portalspace.runtime.trio_dispatcher import BATCH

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
    """Each of ten datagrams is two batches of work. Gives the work waiting at each read."""
    dispatcher, poller = TrioDispatcher(), pollers.SelectorPoller()
    backlogs, lateness, drudges, done = [], [], [], trio.Event()
    dispatcher.on_lateness = lateness.append

    def read(sock):
        sock.recv(1)
        backlogs.append(sum(drudge.depth for drudge in drudges))
        drudges.append(dispatcher.spawn(Drudge(endless), "drudge"))
        for _ in range(2 * BATCH):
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
    assert max(backlogs) <= BATCH
    assert len(lateness) == 9


async def test_a_queue_that_never_shortens_does_not_shut_the_sockets_out():
    backlogs, _ = await read_a_herd(endless=True)
    assert backlogs[-1] == 9 * 2 * BATCH

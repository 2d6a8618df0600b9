import contextlib
import threading
from unittest.mock import Mock

from portalspace import ConnectionFailed
from portalspace.actors.protocol.link import OpenSocket
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.links.udp import LOOK_UP_INTERVAL, UdpLink
from portalspace.runtime import Address, ManualDispatcher

OLD, NEW = ServerAddress("127.0.0.1", 9000), ServerAddress("127.0.0.1", 9010)


def test_a_later_attempt_goes_where_the_name_now_points(monkeypatch):
    clock, resolve = Mock(), Mock(side_effect=[ConnectionFailed("no such name"), NEW])
    monkeypatch.setattr(ServerAddress, "resolve", resolve)
    dispatcher, link = (
        ManualDispatcher(clock),
        UdpLink(Mock(discard=lambda s: s.close()), OLD, None),
    )
    link.named = ServerAddress("home.test")
    dispatcher.spawn(link, "link")
    dialled = []
    with contextlib.closing(link):
        for socket, intervals in enumerate([0, 0.5, 1, 2, 2.1]):
            clock.return_value = intervals * LOOK_UP_INTERVAL
            dispatcher.post(Address("session"), link.address, OpenSocket(socket))
            dispatcher.pump()
            for thread in threading.enumerate():
                if thread.name == "portalspace look-up":
                    thread.join()
            dialled.append(link.server)
    assert (dialled, resolve.call_count) == ([OLD, OLD, OLD, OLD, NEW], 2)

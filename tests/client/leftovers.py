"""Checks that a block leaves no socket, thread or trio task behind."""

import contextlib
import re
import socket
import threading
from unittest import mock

import trio


def trio_tasks():
    def family(task):
        return {task}.union(*(family(t) for n in task.child_nurseries for t in n.child_tasks))

    return family(trio.lowlevel.current_root_task()) if trio.lowlevel.in_trio_task() else set()


@contextlib.contextmanager
def nothing_left():
    """Gives the list of the sockets made in the block."""
    sockets, original = [], socket.socket.__init__

    def remember(self, *arguments, **keywords):
        original(self, *arguments, **keywords)
        sockets.append(self)

    threads, tasks = set(threading.enumerate()), trio_tasks()
    with mock.patch.object(socket.socket, "__init__", remember):
        yield sockets
    assert [each for each in sockets if each.fileno() != -1] == []
    # Trio keeps a thread that has finished its job for ten seconds, in case there is another.
    idle = {each for each in threading.enumerate() if re.fullmatch(r"Trio thread \d+", each.name)}
    assert set(threading.enumerate()) - idle <= threads
    assert trio_tasks() <= tasks

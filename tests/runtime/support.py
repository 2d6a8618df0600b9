"""One way to drive each dispatcher on virtual time, and an actor that does as it is told."""

import contextlib

import attrs
import trio
import trio.testing

from portalspace.runtime import (
    Actor,
    Failed,
    ManualDispatcher,
    Rejected,
    SimulatedDispatcher,
    ThreadDispatcher,
    TrioDispatcher,
    Versioned,
    handles,
)


@attrs.frozen
class Do:
    action: object


@attrs.frozen
class Note:
    value: object


@attrs.frozen
class Write(Versioned):
    value: object


class Puppet(Actor):
    def __init__(self):
        self.seen = []
        self.epoch = 1

    def versions(self, message):
        return {"epoch": self.epoch}

    @handles(Do)
    def on_do(self, message):
        message.action(self)

    @handles(Note, Write)
    def on_note(self, message):
        self.seen.append(message.value)

    @handles(Rejected, Failed)
    def on_outcome(self, message):
        self.seen.append(message)


class Driver:
    """`settle` runs everything that is ready; `advance` first lets time pass."""

    time = 0.0

    def spawn(self, name, supervisor=None):
        actor = Puppet()
        self.dispatcher.spawn(actor, name, supervisor and supervisor.address)
        return actor

    async def do(self, actor, action):
        assert self.dispatcher.tell(actor.address, Do(action))
        await self.settle()

    async def advance(self, seconds):
        self.time += seconds
        await self.settle()


class ManualDriver(Driver):
    @contextlib.asynccontextmanager
    async def running(self):
        self.dispatcher = ManualDispatcher(lambda: self.time)
        yield

    async def settle(self):
        while self.dispatcher.pump():
            pass


class ThreadDriver(Driver):
    @contextlib.asynccontextmanager
    async def running(self):
        with ThreadDispatcher(lambda: self.time) as self.dispatcher:
            yield

    async def settle(self):
        assert self.dispatcher.wait_until_idle(30)


class SimulatedDriver(Driver):
    @contextlib.asynccontextmanager
    async def running(self):
        self.dispatcher = SimulatedDispatcher()
        yield

    async def settle(self):
        self.dispatcher.advance(self.time - self.dispatcher.now())


class TrioDriver(Driver):
    @contextlib.asynccontextmanager
    async def running(self):
        self.dispatcher = TrioDispatcher()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.dispatcher.run)
            yield
            nursery.cancel_scope.cancel()

    async def settle(self):
        trio.lowlevel.current_clock().jump(self.time - trio.current_time())
        await trio.testing.wait_all_tasks_blocked()


def again(me):
    """Sets a timer for now that does the same."""
    me.after(0, Do(again))

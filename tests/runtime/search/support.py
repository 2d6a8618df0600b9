"""Small scenarios with known answers."""

from portalspace.runtime import Authority
from portalspace.runtime.search import Run, Scenario, Violation
from tests.runtime.support import Do, Note, Puppet, Write


def bump(me):
    me.epoch = 2


class Play(Scenario):
    def cast(self, *names):
        self.actors = [Puppet() for _ in names]
        for actor, name in zip(self.actors, names, strict=True):
            self.dispatcher.spawn(actor, name)
        return self.actors

    def fingerprint(self):
        return {actor.address.name: actor.seen for actor in self.actors}


class Chorus(Play):
    """Three senders write twice each to one sink: 90 orderings. The sink may also be bumped."""

    bumped = False

    def build(self):
        self.sink, *senders = self.cast("sink", "a", "b", "c")
        for sender in senders:
            name = sender.address.name
            sender.send(self.sink.address, Write(Authority.of(epoch=1), name))
            sender.send(self.sink.address, Note(name.upper()))
        if self.bumped:
            self.inject("bump", self.sink.address, lambda: Do(bump))

    def fingerprint(self):
        return super().fingerprint(), set(self.sink.seen)


class BumpedChorus(Chorus):
    bumped = True


class Needle(Play):
    """Breaks if `slow` is held back for 25 turns of `fast`, among idle chatter and idle faults."""

    def build(self):
        self.sink, slow, fast, *idlers = self.cast("sink", "slow", "fast", "x", "y")
        slow.send(self.sink.address, Note("slow"))
        for number in range(25):
            fast.send(self.sink.address, Note(number))
        for idler in idlers:
            self.inject(f"poke {idler.address.name}", idler.address, lambda: Note(0))
            for _ in range(5):
                fast.send(idler.address, Note(0))

    def check(self):
        if len(self.sink.seen) == 25 and "slow" not in self.sink.seen:
            raise Violation("slow is not last", "it is")


def resolve(name):
    return globals()[name]


class Enumeration:
    def __init__(self):
        self.path = []

    def choose(self, run, ready, faults):
        moves = [*ready, *faults]
        if len(run.entries) == len(self.path):
            self.path.append(len(moves) - 1)
        return moves[self.path[len(run.entries)]]

    def backtrack(self):
        while self.path and not self.path[-1]:
            self.path.pop()
        if self.path:
            self.path[-1] -= 1
        return bool(self.path)


def every_run(scenario, strategy):
    yield Run(scenario).play(strategy)
    while strategy.backtrack():
        yield Run(scenario).play(strategy)

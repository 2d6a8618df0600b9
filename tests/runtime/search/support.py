"""Small scenarios with known answers."""

from portalspace.runtime import Authority
from portalspace.runtime.search import Scenario, Violation
from tests.runtime.support import Do, Note, Puppet, Write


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
            self.inject("bump", self.sink.address, lambda: Do(lambda me: setattr(me, "epoch", 2)))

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

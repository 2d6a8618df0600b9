"""Plays a scenario by hand, one named delivery at a time."""

from portalspace.runtime import Trace
from portalspace.runtime.search import Run
from portalspace.runtime.search.playback import oldest
from portalspace.runtime.search.run import entry_of

INBOUND = ("session", "directory", "Inbound")

_PLACE = [("directory", "set_position", "Place")]
_ACTIVATION = [
    ("set_position", "set_position", "GroundPhase"),
    ("set_position", "directory", "DispatchCollisions"),
    ("directory", "set_position", "CollisionsDispatched"),
    ("set_position", "set_position", "Respond"),
    ("set_position", "directory", "FinalCommit"),
    ("directory", "set_position", "Committed"),
]
_ENDED = [("set_position", "directory", "Ended")]

PLACEMENT = [*_PLACE, *_ACTIVATION, *_ENDED]
PUBLICATION = [
    *_PLACE,
    ("set_position", "publication", "Prepare"),
    ("publication", "set_position", "Prepared"),
    ("set_position", "publication", "Seal"),
    ("publication", "set_position", "Sealed"),
    ("set_position", "directory", "CommitBody"),
    ("directory", "set_position", "BodyCommitted"),
    ("set_position", "publication", "Evaluate"),
    ("publication", "set_position", "Evaluated"),
    *_ACTIVATION,
    ("set_position", "publication", "Activate"),
    *_ENDED,
]


def varied(scenario, **attributes):
    return type(scenario.__name__, (scenario,), attributes)


def up_to(sequence, name):
    """The steps before the one that delivers `name`."""
    return sequence[: [step[2] for step in sequence].index(name)]


class ByHand:
    """The invariants are checked after every step, and at the end."""

    def __init__(self, scenario, seed=0):
        self.run = Run(scenario, seed)
        self._check()
        self.scenario, self.actors = self.run.scenario, self.run.scenario.actors
        self.trace = Trace()
        self.scenario.observe(self.trace)

    def land(self, name):
        (fault,) = (each for each in self.run.moves()[1] if each.key[1] == name)
        return self.take(fault)

    def deliver(self, *steps):
        for step in steps:
            self._let_the_worker_answer(step)
            assert self._offered(step), f"{step} is not waiting"
            self.take(self._offered(step))
        return self

    def deliver_while_waiting(self, steps):
        for step in steps:
            self._let_the_worker_answer(step)
            if not self._offered(step):
                break
            self.deliver(step)
        return self

    def finish(self):
        while not self.run.over:
            self.take(oldest(self.run.moves()[0]))
        return self.scenario.fingerprint()

    def rejections(self, by):
        turns = self.trace.deliveries
        return [(t.message, t.rejected) for t in turns if t.rejected and t.receiver == by]

    def times_of(self, message):
        return [round(t.time, 3) for t in self.trace.deliveries if t.message == message]

    def _let_the_worker_answer(self, awaited):
        """Lists of steps leave out the reads of geometry."""
        while not self._offered(awaited):
            reads = [move for move in self.run.moves()[0] if "worker" in entry_of(move)[1:3]]
            if not reads:
                return
            self.take(reads[0])

    def _offered(self, step):
        return next((move for move in self.run.moves()[0] if entry_of(move)[1:] == step), None)

    def take(self, move):
        self.run.take(move)
        self._check()
        return self

    def _check(self):
        if self.run.violation:
            raise self.run.violation

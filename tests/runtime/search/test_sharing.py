"""With no promise from the user, the reduction sees all that plain enumeration sees."""

import itertools
import random

import attrs
import pytest

from portalspace.runtime import Actor, handles
from portalspace.runtime.search import Scenario, explore
from portalspace.runtime.search.exhaustive import Exhaustive
from tests.runtime.search.support import Enumeration, Play, every_run
from tests.runtime.support import Do, Note

SYSTEMS = 12


@attrs.frozen
class Task:
    label: str
    then: tuple = ()
    """Pairs of an actor's number and a task for it."""
    parcel: list | None = None
    """If given, the receiver notes what is in it, and keeps it to add to later."""


class Clerk(Actor):
    def __init__(self, board):
        self.seen, self.board, self.peers = [], board, []

    @handles(Task)
    def on_task(self, task):
        self.seen.append((task.label, len(self.board)))
        if task.label.endswith("!"):
            self.board.append(task.label)
        if task.parcel is not None:
            self.board = task.parcel
        for number, then in task.then:
            parcel = self.board if then.label.startswith("lend") else None
            self.send(self.peers[number], attrs.evolve(then, parcel=parcel))


def generated(seed):
    """Three or four clerks. Some share a board, some lend theirs, and checks read several."""
    draw = random.Random(seed)
    count, labels = draw.choice((3, 4)), itertools.count()

    def task(depth):
        label = draw.choice(("", "", "lend")) + str(next(labels)) + draw.choice(("", "!"))
        then = [(draw.randrange(count), task(depth - 1))] if depth and draw.random() < 0.6 else []
        return Task(label, tuple(then))

    tasks = [(draw.randrange(count), task(1)) for _ in range(3)]
    boards = [draw.choice((0, number, number, number)) for number in range(count)]
    read = draw.sample(range(count), draw.choice((2, 3)))
    audit = draw.random() < 0.3 and draw.sample(range(count), 2)

    class Generated(Scenario):
        def build(self):
            shelves = [[] for _ in range(count)]
            self.clerks = clerks = [Clerk(shelves[number]) for number in boards]
            peers = [self.dispatcher.spawn(clerk, f"c{n}") for n, clerk in enumerate(clerks)]
            for clerk in clerks:
                clerk.peers = tuple(peers)
            for number, first in tasks:
                self.dispatcher.tell(peers[number], first)
            self.watched = [clerks[number].seen for number in read]
            if audit:
                audited = clerks[audit[0]]
                self.inject("audit", peers[audit[1]], lambda: Task(f"audit {len(audited.seen)}"))

        def check(self):
            VIEWS.record(tuple(map(tuple, self.watched)))

        def fingerprint(self):
            return [clerk.seen for clerk in self.clerks]

    return Generated


class Views:
    """What the checks saw. It poses as a library's, so that recording is no part of the system."""

    __module__ = "dataclasses"

    def __init__(self):
        self.seen = set()

    def record(self, view):
        self.seen.add(view)


VIEWS = Views()


def all_that_is_seen(scenario, strategy):
    VIEWS.seen = set()
    runs = list(every_run(scenario, strategy))
    return VIEWS.seen, {repr(run.fingerprint()) for run in runs if run.over}, len(runs)


def test_generated_systems_show_their_checks_the_same_states_in_fewer_runs():
    plain_runs = reduced_runs = 0
    for scenario in map(generated, range(SYSTEMS)):
        *expected, plain = all_that_is_seen(scenario, Enumeration())
        *found, reduced = all_that_is_seen(scenario, Exhaustive())
        assert found == expected
        plain_runs, reduced_runs = plain_runs + plain, reduced_runs + reduced
    assert reduced_runs < plain_runs


LOG = []
latest = None


class Holder:
    names = None


def by_global_list(scenario):
    LOG.clear()
    return lambda me: LOG.append(me.address.name), lambda: LOG[-1]


def by_global_variable(scenario):
    def write(me):
        global latest
        latest = me.address.name

    return write, lambda: latest


def by_class_attribute(scenario):
    def write(me):
        Holder.names = me.address.name

    return write, lambda: Holder.names


def by_closure(scenario):
    name = None

    def write(me):
        nonlocal name
        name = me.address.name

    return write, lambda: name


def by_new_attribute_of_the_scenario(scenario):
    def write(me):
        scenario.winner = me.address.name

    return write, lambda: scenario.winner


def by_computed_name(scenario):
    return lambda me: setattr(scenario, "win" + "ner", me.address.name), lambda: scenario.winner


def by_iterator(scenario):
    tickets = itertools.count()
    return lambda me: me.seen.append(next(tickets)), lambda: scenario.actors[0].seen


def by_counter_of_an_address(scenario):
    first = scenario.actors[0].address
    return lambda me: me.seen.append(first.delivered), lambda: scenario.actors[1].seen


@pytest.mark.parametrize("way", [each for name, each in vars().items() if name.startswith("by_")])
def test_actors_that_share_state_are_tried_in_both_orders(way):
    class Sharers(Play):
        def build(self):
            actors = self.cast("first", "second")
            write, self.read = way(self)
            for actor in actors:
                self.dispatcher.tell(actor.address, Do(write))

        def fingerprint(self):
            return self.read()

    outcomes = {repr(run.fingerprint()) for run in every_run(Sharers, Exhaustive()) if run.over}
    assert len(outcomes) == 2


def test_an_observer_sees_deliveries_to_different_actors_in_both_orders():
    class Watched(Play):
        def build(self):
            for actor in self.cast("first", "second"):
                self.dispatcher.tell(actor.address, Note(0))
            self.dispatcher.observers = (self,)

        def before(self, sender, to, message):
            assert to.name == "first" or self.actors[0].seen

        def after(self, sender, to, message):
            pass

    assert any(run.violation for run in every_run(Watched, Exhaustive()))


def test_a_check_that_reads_one_actor_costs_no_schedules():
    class Bystanders(Play):
        def build(self):
            self.watched, *_ = actors = self.cast(*"abcd")
            for actor, number in itertools.product(actors, range(3)):
                self.dispatcher.tell(actor.address, Note(number))

        def check(self):
            assert self.watched.seen == sorted(self.watched.seen)

    report = explore(Bystanders, "exhaustive")
    assert (report.complete, report.schedules) == (True, 1)

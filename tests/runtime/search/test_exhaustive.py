"""The reduction, against plain enumeration of every schedule."""

import itertools

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from portalspace.runtime.search import Run, Violation, explore
from portalspace.runtime.search.exhaustive import Exhaustive
from portalspace.runtime.search.tally import outcome_of
from tests.runtime.search.support import BumpedChorus, Chorus, Enumeration, Play
from tests.runtime.support import Do, Note, Puppet


def final_states(scenario, strategy, limit):
    states = []
    for _ in range(limit):
        run = Run(scenario).play(strategy)
        assert run.violation is None
        if run.over:
            states.append(outcome_of(run))
        if not strategy.backtrack():
            return states
    return None


ACTOR = st.integers(0, 2)
LEAF = st.tuples(st.sampled_from(["cancel", "share", "stop", "spawn"]), ACTOR, st.just(()))
SCRIPT = st.recursive(
    st.lists(LEAF, max_size=1),
    lambda script: st.lists(
        st.tuples(st.sampled_from(["send", "send", "timer", "if first"]), ACTOR, script) | LEAF,
        max_size=2,
    ),
    max_leaves=3,
)
SYSTEMS = st.tuples(
    st.lists(st.tuples(ACTOR, ACTOR, SCRIPT), min_size=2, max_size=3),
    st.lists(
        st.tuples(
            st.sampled_from(["own", "global", "chained", "drop", "double", "restart"]),
            ACTOR,
            SCRIPT,
        ),
        max_size=2,
    ),
    st.sampled_from([0, 1, 5, None]),
)


def system(messages, faults, lateness):
    """Actors that record all they see, so that any two orderings that differ end differently."""

    class System(Play):
        isolated, slack, delays = True, lateness, 1

        def build(self):
            self.shared, self.timers, self.late = [], {}, None
            actors = self.cast("a", "b", "c")
            for label, (sender, to, script) in enumerate(messages):
                actors[sender].send(actors[to].address, self.message(str(label), script))
            fault = None
            for label, (kind, to, script) in enumerate(faults):
                to, message = actors[to].address, self.message(f"fault{label}", script)
                if kind == "global":
                    fault = self.fault(f"f{label}", self.snapshot_and_tell(to, message))
                elif kind in ("drop", "double"):
                    link = actors[messages[0][0]].address, to
                    fault = getattr(self, kind)(f"f{label}", *link)
                elif kind == "restart":
                    fault = self.restart(f"f{label}", to, self.successor)
                else:
                    after = fault if kind == "chained" else None
                    fault = self.inject(f"f{label}", to, lambda m=message: m, after=after)

        def successor(self):
            self.actors.append(Puppet())
            return self.actors[-1]

        def snapshot_and_tell(self, to, message):
            def act():
                self.shared.append([len(actor.seen) for actor in self.actors])
                self.dispatcher.tell(to, message)

            return act

        def message(self, label, script):
            def act(me):
                me.seen.append((label, me.now))
                self.obey(me, label, script)

            return Do(act)

        def obey(self, me, label, script):
            for index, (verb, number, rest) in enumerate(script):
                then, other = self.message(f"{label}.{index}", rest), self.actors[number].address
                if verb == "send":
                    me.send(other, then)
                elif verb == "timer":
                    self.timers[me] = me.after(number, then)
                elif verb == "if first" and len(me.seen) == 1:
                    self.obey(me, f"{label}.{index}", rest)
                elif verb == "cancel" and me in self.timers:
                    self.timers[me].cancel()
                elif verb == "share":
                    self.touch("shared")
                    self.shared.append(label)
                elif verb == "stop":
                    self.dispatcher.stop(other)
                elif verb == "spawn":
                    child = self.dispatcher.spawn(Puppet(), "child")
                    me.seen.append(self.dispatcher.name_of(child))

        def fingerprint(self):
            return sorted((a.address.name, a.seen) for a in self.actors), self.shared

    return System


@given(SYSTEMS)
@example(([(0, 0, [("timer", 0, [])]), (0, 0, [("cancel", 0, ())])], [], 0))
@example(([(0, 0, [("share", 0, ())]), (1, 1, [("share", 0, ())])], [], 0))
@example(([(0, 0, [("spawn", 0, ())]), (1, 1, [("spawn", 0, ())])], [], 0))
@example(([(0, 0, [("stop", 1, ())]), (1, 1, [("timer", 0, [])])], [], 0))
@example(([(1, 1, [("send", 1, [])]), (0, 0, [])], [("drop", 1, [])], 0))
@example(([(0, 0, []), (0, 1, [("timer", 1, [])])], [], None))
def test_generated_systems_reach_the_same_final_states(drawn):
    scenario = system(*drawn)
    expected = final_states(scenario, Enumeration(), limit=200)
    assume(expected is not None)
    assert set(final_states(scenario, Exhaustive(), limit=200)) == set(expected)


def test_each_ordering_is_run_exactly_once():
    for scenario, orderings in [(Chorus, 90), (BumpedChorus, 90 + 90 * 7)]:
        report = explore(scenario, "exhaustive")
        assert (report.complete, report.schedules, report.distinct) == (True, orderings, orderings)


def test_actors_that_never_meet_need_one_schedule():
    class Strangers(Play):
        def build(self):
            for actor in self.cast(*"abcdef"):
                for number in range(10):
                    self.dispatcher.tell(actor.address, Note(number))

    report = explore(Strangers, "exhaustive")
    assert (report.complete, report.schedules) == (True, 1)


def test_a_search_that_runs_out_of_budget_says_so():
    assert not explore(Chorus, "exhaustive", schedules=89).complete
    assert explore(Chorus, "exhaustive", schedules=90).complete
    assert not explore(Chorus, "exhaustive", seconds=0).complete


class FirstIsFirst(Play):
    def build(self):
        for actor in self.cast("first", "second"):
            self.dispatcher.tell(actor.address, Do(self.act))

    def act(self, me):
        me.seen.append("done")

    def check(self):
        if self.actors[1].seen and not self.actors[0].seen:
            raise Violation("first is first")


def test_an_isolated_scenario_is_taken_at_its_word_and_says_where_it_touches():
    class Touching(FirstIsFirst):
        isolated = True

        def act(self, me):
            self.touch("progress")
            super().act(me)

    trusted = explore(FirstIsFirst.using(isolated=True), "exhaustive", seed=1)
    assert trusted.schedules == 1
    assert "the scenario's promise to be isolated" in trusted.bounds
    for scenario in (FirstIsFirst, Touching):
        report = explore(scenario, "exhaustive")
        assert (report.schedules, report.failure.violation.invariant) == (2, "first is first")


@pytest.mark.parametrize("senders", list(itertools.permutations(["reset", "old", "new"])))
def test_messages_that_pass_by_cost_fewer_schedules_and_lose_no_outcome(senders):
    class Fenced(Play):
        isolated = True

        def build(self):
            self.open = True
            sink, *others = self.cast("sink", *senders)
            for sender in others:
                name = sender.address.name
                for _ in range(1 if name == "reset" else 2):
                    sender.send(sink.address, Do(getattr(self, name)))

        def reset(self, me):
            self.touch("fence")
            self.open = False

        def old(self, me):
            if self.open:
                me.seen.append("old")
            else:
                self.pass_by("fence")

        def new(self, me):
            me.seen.append(("new", self.open))

    expected = final_states(Fenced, Enumeration(), limit=100)
    reduced = final_states(Fenced, Exhaustive(), limit=100)
    assert sorted(reduced) == sorted(set(expected))
    assert len(reduced) < len(expected)

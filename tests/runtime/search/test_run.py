import pytest

from portalspace.runtime.search import Run, ScenarioError, Violation, explore
from portalspace.runtime.search.playback import Replay
from tests.runtime.search.support import Play
from tests.runtime.support import Do, Note


def tick(me):
    me.seen.append(me.now)
    me.after(1, Do(tick))


class Ticking(Play):
    def build(self):
        tick(*self.cast("clock"))
        self.fault("glance", lambda: self.actors[0].seen.append("fault"))


class Raising(Play):
    def build(self):
        self.dispatcher.tell(self.cast("divider")[0].address, Do(lambda me: 1 / 0))


def in_order(scenario):
    return Run(scenario).play(Replay([]))


def test_faults_land_until_the_horizon_and_the_end_is_checked_after_settling():
    endings = set()

    class Bounded(Ticking):
        horizon, settle = 2, 2.5

        def check_end(self):
            endings.add((*self.actors[0].seen, self.dispatcher.now()))

    assert explore(Bounded, "exhaustive").complete
    assert endings == {
        (0, 1, 2, 3, 4, 4.5),
        (0, "fault", 1, 2, 3, 4, 4.5),
        (0, 1, "fault", 2, 3, 4, 4.5),
        (0, 1, 2, "fault", 3, 4, 4.5),
    }


def test_a_timer_overtakes_a_message_unless_the_slack_forbids_it():
    class Deadline(Play):
        def build(self):
            [actor] = self.cast("waiter")
            actor.after(1, Note("too late"))
            self.dispatcher.tell(actor.address, Note("answer"))

    for strategy in ("pct", "exhaustive"):
        searches = [Deadline.using(slack=slack, schedules=30) for slack in (None, 0, 0.9, 1)]
        assert [explore(each, strategy).outcomes for each in searches] == [2, 1, 1, 2]


def test_a_run_that_never_ends_is_a_violation_with_a_hint():
    class Endless(Ticking):
        step_limit = 20

    assert str(explore(Endless).failure.violation) == (
        "the actors go quiet: still busy after 20 steps (a periodic timer needs a horizon)"
    )


def test_a_handler_may_raise_only_what_the_scenario_expects():
    class Expecting(Raising):
        def expects(self, failure):
            return isinstance(failure.error, ZeroDivisionError)

    violation = in_order(Raising).violation
    assert violation.invariant == "divider does not raise ZeroDivisionError"
    assert "test_run.py:" in violation.detail
    assert in_order(Expecting).violation is None


def test_an_observer_or_an_assertion_can_break_a_run_and_the_step_is_still_drawn():
    class Watched(Play):
        def build(self):
            self.dispatcher.tell(self.cast("a")[0].address, Note(1))
            self.dispatcher.observers = (self,)

        def before(self, sender, to, message):
            raise Violation("nothing is delivered")

        def after(self, sender, to, message):
            pass

    class Asserting(Watched):
        def before(self, sender, to, message):
            assert message.value == 2

    for scenario, invariant in [
        (Watched, "nothing is delivered"),
        (Asserting, "assert message.value == 2"),
    ]:
        failure = explore(scenario).failure
        assert failure.violation.invariant == invariant
        assert [step.message for step in failure.steps] == ["Note"]


@pytest.mark.parametrize("method", ["build", "check", "check_end", "fingerprint"])
def test_a_mistake_in_the_scenario_is_not_blamed_on_the_actors(method):
    methods = {"build": Play.cast, method: lambda self: {}["oops"]}
    with pytest.raises(ScenarioError, match=r"KeyError\('oops'\) at test_run.py"):
        explore(type("Mistaken", (Play,), methods))

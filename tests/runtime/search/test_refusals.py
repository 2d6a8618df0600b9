"""Code that never ran must not count as proved, and no search may hang."""

import sys

import pykka
import pytest

from portalspace.runtime import Address
from portalspace.runtime.search import ScenarioError, explore, watchdog
from tests.runtime.search.programs.support import Helper
from tests.runtime.search.support import Play
from tests.runtime.support import Do, Note, Puppet


async def coroutine(*_): ...


@pytest.mark.parametrize("method", ["build", "check", "check_end"])
def test_an_async_method_is_refused(method):
    with pytest.raises(TypeError, match="would never run"):
        type("Idle", (Play,), {method: coroutine})


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"build": lambda s: s.fault("idle", coroutine)}, "would never run"),
        ({"build": lambda s: (s.cast(), s.fault("idle", lambda: coroutine()))}, "would never run"),
        ({"build": Play.cast, "check": lambda s: coroutine()}, "would never run"),
        ({"build": lambda s: sys.exit(0)}, "raised SystemExit"),
        ({"build": Play.cast, "check": lambda s: 1 > 2}, "returned False"),
        ({"build": lambda s: s.cast("a")[0].send(Address("a"), Note(1))}, "a, which never got"),
        ({"build": lambda s: (s.cast(), s.dispatcher.tell(Address("b"), 1))}, "b, which never got"),
        ({"build": lambda s: s.dispatcher.spawn(Helper(), "plain")}, "give `explore` a function"),
        ({"build": lambda s: (s.cast(), Helper.start())}, "Helper was started on a real thread"),
    ],
)
def test_a_scenario_with_code_that_cannot_run_is_refused(members, words):
    with pytest.raises(ScenarioError, match=words):
        explore(type("Hollow", (Play,), members), schedules=3)
    pykka.ActorRegistry.stop_all()


@pytest.mark.parametrize("method", ["on_note", "on_start"])
def test_an_async_handler_behind_a_decorator_is_a_failure(method):
    class Hidden(Play):
        def build(self):
            actor = type("Idle", (Puppet,), {method: lambda *given: coroutine(*given)})()
            self.dispatcher.tell(self.dispatcher.spawn(actor, "idle"), Note(1))

        def fingerprint(self):
            return None

    assert "coroutine is async" in explore(Hidden, "exhaustive").failure.violation.detail


@pytest.mark.parametrize("subject", [Play, lambda: None])
@pytest.mark.parametrize("setting", [{"schedules": 0}, {"delays": "abc"}, {"step_limit": -1}])
def test_a_setting_that_is_no_fit_number_is_refused(subject, setting):
    with pytest.raises(TypeError, match="must be a number"):
        explore(subject, parameters=setting)


def test_state_that_outlives_a_run_is_not_taken_for_a_race():
    log = []

    def program():
        Helper.start().ask(log.append)
        assert len(log) == 1

    with pytest.raises(ScenarioError, match="state that outlives a run"):
        explore(program)


def test_mail_may_wait_for_an_actor_that_only_some_schedules_spawn():
    class Late(Play):
        def build(self):
            address = Address("late")
            self.cast("early")[0].send(address, Note(1))
            self.fault("it arrives", lambda: self.dispatcher.spawn(Puppet(), address))

    assert explore(Late, "exhaustive").complete


def test_an_ask_in_a_handler_is_a_failure():
    class Asking(Play):
        def build(self):
            asker, other = self.cast("asker", "other")
            self.dispatcher.tell(asker.address, Do(lambda _: other.actor_ref.ask(Note(1))))

    assert "would block" in explore(Asking).failure.violation.detail


def spin(_):
    while True:
        pass


class Spinning(Play):
    def build(self):
        self.dispatcher.tell(self.cast("spinner")[0].address, Do(spin))


@pytest.mark.parametrize("subject", [Spinning, lambda: Helper.start().ask(spin)])
def test_a_step_that_never_ends_does_not_outlast_the_time_allowed(subject, monkeypatch):
    monkeypatch.setattr(watchdog, "GRACE", 0.2)
    with pytest.raises(ScenarioError, match="a step that does not end"):
        explore(subject, seconds=0)

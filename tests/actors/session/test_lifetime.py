"""The order of a session's steps, and what a failure or a command at each of them does."""

import pytest

from portalspace.actors.assembly import assemble
from portalspace.actors.errors import NotInWorld, RuntimeFailure
from portalspace.actors.events import session as events
from portalspace.actors.events.base import Outcome
from portalspace.actors.protocol.lifetime import (
    Captured,
    Dispose,
    Reconnect,
    Reset,
    Start,
    Stop,
    Transmit,
)
from portalspace.actors.session.lifetime import START_STEPS, STOP_STEPS
from portalspace.actors.session.routes import ROUTES, route_table
from portalspace.actors.snapshot import Phase
from portalspace.net import messages as m
from portalspace.runtime import Authority, SimulatedDispatcher, Stale
from portalspace.world.motion.orders import Stop as StopMoving
from tests.actors.directory.support import HOME, ME, Witness, create

ANY = Authority()


class Rig:
    """A passive session whose steps and routes are logged, and fail as often as `failing` says."""

    def __init__(self, **failing):
        self.dispatcher = SimulatedDispatcher()
        self.dispatcher.on_failure = lambda failure: None
        self.dispatcher.observers = (self,)
        self.failing, self.done, self.resets = failing, [], []
        self.host = Witness()
        self.crew = assemble(self.dispatcher, hosts=[self.dispatcher.spawn(self.host, "host")])
        self.host.bind(self.crew.session, self.crew.character)
        self.life = life = self.dispatcher.actor_at(self.crew.session).life
        life.run = self._watched(life.run, "")
        life.router.attach = self._watched(life.router.attach, "attach_")
        life.router.detach = self._watched(life.router.detach, "detach_")

    def _watched(self, call, prefix):
        def watched(name):
            if self.failing.get(prefix + name, 0) > 0:
                self.failing[prefix + name] -= 1
                raise OSError(f"{prefix}{name} broke")
            finished = call(name)
            if finished is not False:
                self.done.append(prefix + name)
            return finished

        return watched

    def before(self, sender, to, message):
        if isinstance(message, Reset):
            self.resets.append(to.name)

    def after(self, sender, to, message):
        pass

    def tell(self, *messages):
        for message in messages:
            self.dispatcher.tell(self.crew.session, message)
            self.dispatcher.advance(10)
        return self

    def enter(self):
        arrival = m.PlayerCreate(ME), create(ME, HOME, creature=True)
        self.tell(Start(ANY), *(Captured(m.encode(message)) for message in arrival))
        assert self.host.snapshot.world.player_versions is not None
        self.done.clear()
        self.resets.clear()
        return self

    def steps(self, names):
        return tuple(step for step in self.done if step in names)

    def events(self, cls=None):
        seen = [e for e in self.host.events if type(e).__module__ == events.__name__]
        return [e for e in seen if isinstance(e, cls)] if cls else [type(e) for e in seen]

    @property
    def refusals(self):
        return [rejection.reason for rejection in self.crew.session.rejections]

    @property
    def phase(self):
        return self.host.snapshot.session.phase

    def assert_empty(self):
        assert self.life.router.attached == []
        assert not self.life.commands_active
        assert not self.host.snapshot.world.entities
        assert not self.dispatcher.actor_at(self.crew.directory).table.records
        assert not self.dispatcher.actor_at(self.crew.movement).bodies
        assert self.dispatcher.actor_at(self.crew.publication).slot is None
        assert self.dispatcher.next_due() is None


UP = [events.Connecting, events.Connected, events.EnteredWorld]
DOWN = [events.Disconnecting, events.Disconnected]


def test_a_start_takes_thirteen_steps_and_attaches_six_routes_before_connecting():
    rig = Rig().tell(Start(ANY))
    attaches = [f"attach_{route}" for route in ROUTES]
    assert (len(START_STEPS), len(attaches)) == (13, 6)
    assert rig.done == [*START_STEPS[:5], *attaches, *START_STEPS[5:]]
    assert rig.done.index("attach_routes") < rig.done.index("connect")
    assert rig.events() == UP


def test_a_stop_takes_seven_steps_and_makes_commands_inert_before_the_routes_detach():
    rig = Rig().enter().tell(Stop(ANY))
    detaches = [f"detach_{route}" for route in reversed(ROUTES)]
    assert len(STOP_STEPS) == 7
    assert rig.done == ["end_generation", "deactivate_commands", *detaches, *STOP_STEPS[2:]]
    assert rig.resets == ["directory", "set_position", "publication", "movement", "character"]
    assert rig.host.events[-1] == events.Disconnected(None, STOP_STEPS, restarting=False)
    rig.assert_empty()


def test_every_message_of_the_game_has_a_route():
    unrouted = set(m.SERVER_MESSAGES.classes.values()) - set(route_table())
    assert {cls.__module__ for cls in unrouted} == {"portalspace.net.messages.login"}
    assert set(route_table().values()) == set(ROUTES)


def test_a_duplicate_start_or_stop_is_refused_and_changes_nothing():
    rig = Rig().enter().tell(Start(ANY))
    assert rig.done == []
    rig.tell(Stop(ANY), Stop(ANY))
    assert rig.refusals == ["the session is already started", "the session is already stopped"]
    assert rig.events() == UP + DOWN


def test_a_reconnect_tears_down_wholly_before_it_starts():
    rig = Rig().enter().tell(Reconnect(ANY))
    assert rig.events() == UP + DOWN + UP
    assert rig.done.index("acknowledge") < rig.done.index("drain_teardown")
    assert rig.events(events.Disconnected)[0].restarting
    assert not rig.host.snapshot.world.entities


@pytest.mark.parametrize("command", [Start, Reconnect, Stop])
def test_a_command_for_an_ended_generation_is_rejected(command):
    rig = Rig().enter()
    old = rig.host.snapshot.session.authority
    rig.tell(Reconnect(old))
    rig.done.clear()
    rig.tell(command(old))
    assert rig.refusals == [Stale("generation", old["generation"], rig.life.generation)]
    assert rig.done == []


def test_a_stale_command_handle_sends_nothing():
    rig = Rig().enter()
    old = rig.host.snapshot.session.authority
    rig.tell(Reconnect(old), Transmit(old, (m.Talk("late"),)))
    request = rig.host.perform(StopMoving(), authority=old)
    rig.dispatcher.advance(1)
    assert [type(reason) for reason in rig.refusals] == [Stale]
    outcome = rig.host.events[-1]
    assert isinstance(outcome, Outcome)
    assert (outcome.request, type(outcome.error)) == (request, NotInWorld)


def test_commands_are_inert_until_the_world_is_entered():
    rig = Rig()
    rig.life.conversation.enter = lambda: False
    rig.tell(Start(ANY), Transmit(ANY, (m.Talk("early"),)))
    assert rig.phase is Phase.CONNECTED
    assert rig.refusals == ["commands are inert outside the world"]


@pytest.mark.parametrize("command", [Start, Reconnect, Stop, Dispose])
@pytest.mark.parametrize("event", UP + DOWN)
@pytest.mark.parametrize("versioned", [True, False])
def test_a_command_from_within_any_event_leaves_whole_generations(command, event, versioned):
    rig, issued = Rig(), []

    def on_event(seen):
        rig.host.events.append(seen)
        if isinstance(seen, event) and not issued:
            authority = rig.host.snapshot.session.authority if versioned else ANY
            issued.append(Dispose() if command is Dispose else command(authority))
            rig.host.send(rig.crew.session, issued[0])

    rig.host.on_event = on_event
    rig.tell(Start(ANY))
    if event in DOWN:
        rig.tell(Stop(ANY))
    story = {
        Start: UP if event in UP else UP + DOWN + UP,
        Reconnect: UP + DOWN + UP,
        Stop: UP + DOWN,
        Dispose: [*UP, *DOWN, events.Disposed],
    }[command]
    assert rig.events() == story
    assert rig.steps(STOP_STEPS) == STOP_STEPS * story.count(events.Disconnected)
    if story[-1] is not events.EnteredWorld:
        rig.assert_empty()


def test_nothing_starts_after_disposal():
    rig = Rig().enter().tell(Dispose(), Start(ANY), Reconnect(ANY), Dispose())
    assert rig.refusals == ["the session is disposed"] * 3
    assert rig.phase is Phase.DISPOSED
    rig.assert_empty()


@pytest.mark.parametrize("step", START_STEPS)
def test_a_failure_at_any_start_step_tears_down_and_a_later_start_works(step):
    rig = Rig(**{step: 1}).tell(Start(ANY))
    (end,) = rig.events(events.Disconnected)
    assert isinstance(end.error, RuntimeFailure)
    assert f"start step {step} failed: OSError" in str(end.error)
    assert rig.steps(START_STEPS) == START_STEPS[: START_STEPS.index(step)]
    assert end.teardown == STOP_STEPS
    rig.assert_empty()
    assert rig.tell(Start(ANY)).phase is Phase.IN_WORLD


@pytest.mark.parametrize("route", ROUTES)
def test_a_failed_attach_is_rolled_back_in_reverse(route):
    rig = Rig(**{f"attach_{route}": 1}).tell(Start(ANY))
    earlier = list(ROUTES)[: list(ROUTES).index(route)]
    rollback = rig.done[START_STEPS.index("attach_routes") : rig.done.index("end_generation")]
    assert rollback == [f"attach_{r}" for r in earlier] + [f"detach_{r}" for r in earlier[::-1]]
    assert rig.events() == DOWN


def test_what_a_failed_rollback_leaves_is_detached_by_the_teardown():
    rig = Rig(attach_inventory=1, detach_combat=1).tell(Start(ANY))
    detaches = ["detach_entities", "end_generation", "detach_combat", "detach_objects"]
    assert list(rig.steps(detaches)) == detaches
    assert "attach_inventory broke" in str(rig.events(events.Disconnected)[0].error)
    rig.assert_empty()


@pytest.mark.parametrize("stage", [*STOP_STEPS, *(f"detach_{route}" for route in ROUTES)])
def test_a_failing_teardown_stage_is_retried_and_no_finished_one_runs_twice(stage):
    rig = Rig(**{stage: 3}).enter().tell(Stop(ANY))
    assert rig.steps(STOP_STEPS) == STOP_STEPS
    assert len(rig.done) == len(set(rig.done)) == len(STOP_STEPS) + len(ROUTES)
    assert rig.events(events.Disconnected)[0].teardown == STOP_STEPS
    rig.assert_empty()


@pytest.mark.parametrize("stage", STOP_STEPS)
@pytest.mark.parametrize("command", [Start(ANY), Stop(ANY), Dispose()])
def test_a_stalled_teardown_acknowledges_only_what_finished_and_keeps_the_rest(stage, command):
    rig = Rig(**{stage: 100}).enter().tell(Stop(ANY))
    (stalled,) = rig.events(events.TeardownStalled)
    assert (stalled.stage, stalled.finished) == (stage, STOP_STEPS[: STOP_STEPS.index(stage)])
    assert rig.events(events.Disconnected) == []
    assert rig.dispatcher.next_due() is None
    rig.failing.clear()
    rig.tell(command)
    assert rig.steps(STOP_STEPS) == STOP_STEPS
    phase = {Start: Phase.IN_WORLD, Stop: Phase.STOPPED, Dispose: Phase.DISPOSED}[type(command)]
    assert rig.phase is phase


@pytest.mark.parametrize("post", range(5))
def test_a_failed_reset_is_asked_again_without_resetting_the_earlier_actors(post):
    rig = Rig().enter()
    actor = rig.dispatcher.actor_at(rig.crew.fence[post])

    def fail_once():
        del actor.reset
        raise OSError("reset broke")

    actor.reset = fail_once
    rig.tell(Stop(ANY))
    names = [address.name for address in rig.crew.fence]
    assert rig.resets == names[: post + 1] + names[post:]
    rig.assert_empty()


def test_a_handler_that_raises_ends_the_generation_with_the_cause():
    rig = Rig().enter()
    rig.dispatcher.actor_at(rig.crew.directory).intake.take = lambda messages: 1 / 0
    rig.tell(Captured(m.encode(m.DeleteObject(5))))
    (end,) = rig.events(events.Disconnected)
    assert "directory, handling Inbound, failed: ZeroDivisionError" in str(end.error)
    rig.assert_empty()


def test_unknown_and_malformed_messages_are_counted_and_the_session_lives():
    unknown = (0xABCD).to_bytes(4, "little") + b"rest"
    rig = Rig().enter().tell(Captured(m.encode(m.DeleteObject(5))[:6]), Captured(unknown))
    assert rig.host.events[-1] == events.UnknownMessage(unknown)
    traffic = rig.host.snapshot.session.traffic
    assert (traffic.unknown, traffic.malformed, rig.phase) == (1, 1, Phase.IN_WORLD)

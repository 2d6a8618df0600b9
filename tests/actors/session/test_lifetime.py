"""The order of a session's stages, and what a failure or a command at each of them does."""

import pytest

from portalspace import Retrying
from portalspace.actors.assembly import assemble
from portalspace.actors.errors import NotInWorld, RuntimeFailure
from portalspace.actors.events import session as events
from portalspace.actors.events.base import Outcome
from portalspace.actors.protocol.lifetime import (
    Captured,
    Dispose,
    PlanRetry,
    Reconnect,
    Reset,
    Start,
    Stop,
    Transmit,
)
from portalspace.actors.session.live import SESSION_MESSAGES
from portalspace.actors.session.routes import InboundRoute, declared_routes
from portalspace.actors.snapshot import Phase
from portalspace.net import messages as m
from portalspace.runtime import Authority, SimulatedDispatcher, Stale
from portalspace.world.motion.orders import Stop as StopMoving
from tests.actors.directory.support import HOME, ME, Witness, create

ANY = Authority()

# Written out from the design, so that a change to the Session's own lists is noticed.
START_STAGES = (
    "advance_generation",
    "drain_teardown",
    "reset_actors",
    "validate_login",
    "create_transport",
    "attach_routes",
    "publish_connecting",
    "connect",
    "publish_connected",
    "select_character",
    "enter_world",
    "activate_commands",
    "publish_entered",
)
STOP_STAGES = (
    "end_generation",
    "deactivate_commands",
    "detach_routes",
    "dispose_transport",
    "detach_link",
    "reset_state",
    "acknowledge",
)
ROUTES = ("objects", "combat", "entities", "inventory", "character", "social")


class WatchedRoute:
    """A real route. It fails half way through its subscriptions, where `watch` says so."""

    def __init__(self, route, watch):
        self.half = InboundRoute(route.name, route.kinds[::2])
        self.rest = InboundRoute(route.name, route.kinds[1::2])
        self.name, self.watch = route.name, watch

    def attach(self, subscriptions):
        self.half.attach(subscriptions)
        self.watch(lambda name: self.rest.attach(subscriptions), "attach_")(self.name)

    def detach(self, subscriptions):
        self.rest.detach(subscriptions)
        self.watch(lambda name: self.half.detach(subscriptions), "detach_")(self.name)


class WatchedSession:
    """A passive session whose stages and routes are logged, and fail as often as `failing` says."""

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
        life.router.routes = [WatchedRoute(each, self._watched) for each in life.router.routes]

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

    def stages(self, names):
        return tuple(stage for stage in self.done if stage in names)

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
        assert (self.life.router.attached, self.life.router.subscriptions) == ([], {})
        assert not self.life.commands_active
        assert not self.host.snapshot.world.entities
        assert not self.dispatcher.actor_at(self.crew.directory).table.records
        assert not self.dispatcher.actor_at(self.crew.movement).bodies
        assert self.dispatcher.actor_at(self.crew.publication).slot is None
        assert self.dispatcher.next_due() is None


UP = [events.Connecting, events.Connected, events.EnteredWorld]
DOWN = [events.Disconnecting, events.Disconnected]


def test_a_start_takes_thirteen_stages_and_attaches_six_routes_before_connecting():
    session = WatchedSession().tell(Start(ANY))
    attaches = [f"attach_{route}" for route in ROUTES]
    assert session.done == [*START_STAGES[:5], *attaches, *START_STAGES[5:]]
    assert session.events() == UP


def test_a_stop_takes_seven_stages_and_makes_commands_inert_before_the_routes_detach():
    session = WatchedSession().enter().tell(Stop(ANY))
    detaches = [f"detach_{route}" for route in reversed(ROUTES)]
    assert session.done == ["end_generation", "deactivate_commands", *detaches, *STOP_STAGES[2:]]
    assert session.resets == ["directory", "set_position", "publication", "movement", "character"]
    assert session.host.events[-1] == events.Disconnected(None, STOP_STAGES, restarting=False)
    session.assert_empty()


def test_every_message_is_the_sessions_own_or_on_exactly_one_route():
    routes = {route.name: route.kinds for route in declared_routes()}
    taken = [*SESSION_MESSAGES, *(kind for kinds in routes.values() for kind in kinds)]
    assert sorted(taken, key=id) == sorted(set(m.SERVER_MESSAGES.classes.values()), key=id)
    assert m.CreateObject in routes["entities"]
    assert m.SystemChat in routes["social"]


def test_two_routes_for_one_message_fail_the_start_and_leave_no_subscription():
    session = WatchedSession()
    session.life.router.routes.append(InboundRoute("twin", (m.ServerName, m.SystemChat)))
    (end,) = session.tell(Start(ANY)).events(events.Disconnected)
    assert "social and twin both carry SystemChat" in str(end.error)
    session.assert_empty()


def test_nothing_passes_while_a_route_cannot_be_detached():
    session = WatchedSession(detach_social=100).enter().tell(Stop(ANY))
    assert m.CreateObject in session.life.router.subscriptions
    assert not session.life.router.carries(create(7, HOME))


def test_a_retry_and_a_stale_outcome_reach_a_host_behind_the_events_before_them():
    session = WatchedSession().enter()
    host, old = session.host, session.host.snapshot.session.authority
    session.tell(Stop(ANY))
    host.send(session.crew.session, PlanRetry(Retrying(RuntimeFailure("lost"), 1, 2.0)))
    session.dispatcher.advance(0)
    host.perform(StopMoving(), authority=old)
    session.dispatcher.advance(0)
    assert [type(each) for each in host.events[-3:]] == [events.Disconnected, Retrying, Outcome]
    first = host.events[-3].sequence
    assert [each.sequence for each in host.events[-2:]] == [first + 1, first + 2]


def test_a_duplicate_start_or_stop_is_refused_and_changes_nothing():
    session = WatchedSession().enter().tell(Start(ANY))
    assert session.done == []
    session.tell(Stop(ANY), Stop(ANY))
    assert session.refusals == ["the session is already started", "the session is already stopped"]
    assert session.events() == UP + DOWN


def test_a_reconnect_tears_down_wholly_before_it_starts():
    session = WatchedSession().enter().tell(Reconnect(ANY))
    assert session.events() == UP + DOWN + UP
    assert session.done.index("acknowledge") < session.done.index("drain_teardown")
    assert session.events(events.Disconnected)[0].restarting
    assert not session.host.snapshot.world.entities


@pytest.mark.parametrize("command", [Start, Reconnect, Stop])
def test_a_command_for_an_ended_generation_is_rejected(command):
    session = WatchedSession().enter()
    old = session.host.snapshot.session.authority
    session.tell(Reconnect(old))
    session.done.clear()
    session.tell(command(old))
    assert session.refusals == [Stale("generation", old["generation"], session.life.generation)]
    assert session.done == []


def test_a_stale_command_handle_sends_nothing():
    session = WatchedSession().enter()
    old = session.host.snapshot.session.authority
    session.tell(Reconnect(old), Transmit(old, (m.Talk("late"),)))
    request = session.host.perform(StopMoving(), authority=old)
    session.dispatcher.advance(1)
    assert [type(reason) for reason in session.refusals] == [Stale]
    outcome = session.host.events[-1]
    assert isinstance(outcome, Outcome)
    assert (outcome.request, type(outcome.error)) == (request, NotInWorld)


def test_commands_are_inert_until_the_world_is_entered():
    session = WatchedSession()
    session.life.conversation.enter = lambda: False
    session.tell(Start(ANY), Transmit(ANY, (m.Talk("early"),)))
    assert session.phase is Phase.CONNECTED
    assert session.refusals == ["commands are inert outside the world"]


@pytest.mark.parametrize("command", [Start, Reconnect, Stop, Dispose])
@pytest.mark.parametrize("event", UP + DOWN)
@pytest.mark.parametrize("versioned", [True, False])
def test_a_command_from_within_any_event_leaves_whole_generations(command, event, versioned):
    session, issued = WatchedSession(), []

    def on_event(seen):
        session.host.events.append(seen)
        if isinstance(seen, event) and not issued:
            authority = session.host.snapshot.session.authority if versioned else ANY
            issued.append(Dispose() if command is Dispose else command(authority))
            session.host.send(session.crew.session, issued[0])

    session.host.on_event = on_event
    session.tell(Start(ANY))
    if event in DOWN:
        session.tell(Stop(ANY))
    expected = {
        Start: UP if event in UP else UP + DOWN + UP,
        Reconnect: UP + DOWN + UP,
        Stop: UP + DOWN,
        Dispose: [*UP, *DOWN, events.Disposed],
    }[command]
    assert session.events() == expected
    assert session.stages(STOP_STAGES) == STOP_STAGES * expected.count(events.Disconnected)
    if expected[-1] is not events.EnteredWorld:
        session.assert_empty()


def test_nothing_starts_after_disposal():
    session = WatchedSession().enter().tell(Dispose(), Start(ANY), Reconnect(ANY), Dispose())
    assert session.refusals == ["the session is disposed"] * 3
    assert session.phase is Phase.DISPOSED
    session.assert_empty()


@pytest.mark.parametrize("stage", START_STAGES)
def test_a_failure_at_any_start_stage_tears_down_and_a_later_start_works(stage):
    session = WatchedSession(**{stage: 1}).tell(Start(ANY))
    (end,) = session.events(events.Disconnected)
    assert isinstance(end.error, RuntimeFailure)
    assert f"start stage {stage} failed: OSError" in str(end.error)
    assert session.stages(START_STAGES) == START_STAGES[: START_STAGES.index(stage)]
    assert end.teardown == STOP_STAGES
    session.assert_empty()
    assert session.tell(Start(ANY)).phase is Phase.IN_WORLD


@pytest.mark.parametrize("route", ROUTES)
def test_a_failed_attach_is_rolled_back_in_reverse(route):
    session = WatchedSession(**{f"attach_{route}": 1}).tell(Start(ANY))
    earlier = list(ROUTES)[: list(ROUTES).index(route)]
    rollback = session.done[
        START_STAGES.index("attach_routes") : session.done.index("end_generation")
    ]
    assert rollback == [f"attach_{r}" for r in earlier] + [
        f"detach_{r}" for r in (route, *earlier[::-1])
    ]
    assert session.events() == DOWN


def test_what_a_failed_rollback_leaves_is_detached_by_the_teardown():
    session = WatchedSession(attach_inventory=1, detach_combat=1).tell(Start(ANY))
    detaches = ["detach_entities", "end_generation", "detach_combat", "detach_objects"]
    assert list(session.stages(detaches)) == detaches
    assert "attach_inventory broke" in str(session.events(events.Disconnected)[0].error)
    session.assert_empty()


@pytest.mark.parametrize("stage", [*STOP_STAGES, *(f"detach_{route}" for route in ROUTES)])
def test_a_failing_teardown_stage_is_retried_and_no_finished_one_runs_twice(stage):
    session = WatchedSession(**{stage: 3}).enter().tell(Stop(ANY))
    assert session.stages(STOP_STAGES) == STOP_STAGES
    assert len(session.done) == len(set(session.done)) == len(STOP_STAGES) + len(ROUTES)
    assert session.events(events.Disconnected)[0].teardown == STOP_STAGES
    session.assert_empty()


@pytest.mark.parametrize("stage", STOP_STAGES)
@pytest.mark.parametrize("command", [Start(ANY), Stop(ANY), Dispose()])
def test_a_stalled_teardown_acknowledges_only_what_finished_and_keeps_the_rest(stage, command):
    session = WatchedSession(**{stage: 100}).enter().tell(Stop(ANY))
    (stalled,) = session.events(events.TeardownStalled)
    assert (stalled.stage, stalled.finished) == (stage, STOP_STAGES[: STOP_STAGES.index(stage)])
    assert session.events(events.Disconnected) == []
    assert session.dispatcher.next_due() is None
    session.failing.clear()
    session.tell(command)
    assert session.stages(STOP_STAGES) == STOP_STAGES
    phase = {Start: Phase.IN_WORLD, Stop: Phase.STOPPED, Dispose: Phase.DISPOSED}[type(command)]
    assert session.phase is phase


@pytest.mark.parametrize("post", range(5))
def test_a_failed_reset_is_asked_again_without_resetting_the_earlier_actors(post):
    session = WatchedSession().enter()
    actor = session.dispatcher.actor_at(session.crew.fence[post])

    def fail_once():
        del actor.reset
        raise OSError("reset broke")

    actor.reset = fail_once
    session.tell(Stop(ANY))
    names = [address.name for address in session.crew.fence]
    assert session.resets == names[: post + 1] + names[post:]
    session.assert_empty()


def test_a_handler_that_raises_ends_the_generation_with_the_cause():
    session = WatchedSession().enter()
    session.dispatcher.actor_at(session.crew.directory).intake.take = lambda messages: 1 / 0
    session.tell(Captured(m.encode(m.DeleteObject(5))))
    (end,) = session.events(events.Disconnected)
    assert "directory, handling Inbound, failed: ZeroDivisionError" in str(end.error)
    session.assert_empty()


def test_unknown_and_malformed_messages_are_counted_and_the_session_lives():
    unknown = (0xABCD).to_bytes(4, "little") + b"rest"
    session = (
        WatchedSession().enter().tell(Captured(m.encode(m.DeleteObject(5))[:6]), Captured(unknown))
    )
    assert session.host.events[-1] == events.UnknownMessage(unknown)
    traffic = session.host.snapshot.session.traffic
    assert (traffic.unknown, traffic.malformed, session.phase) == (1, 1, Phase.IN_WORLD)

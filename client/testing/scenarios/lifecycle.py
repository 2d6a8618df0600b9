"""Start, reconnect, stop and dispose, racing each other while stages fail."""

from collections.abc import Callable
from functools import partial

from portalspace.actors.events.session import TeardownStalled
from portalspace.actors.protocol.lifetime import Dispose
from portalspace.actors.session.actor import TEARDOWN_RETRIES
from portalspace.actors.session.lifetime import START_STAGES, STOP_STAGES
from portalspace.actors.snapshot import Phase
from portalspace.runtime import Failed
from portalspace.testing.scenarios.faulty import Crash
from portalspace.testing.scenarios.offline import Offline, Summary
from portalspace.testing.scenarios.script import HERE, PLAYER, create, identify
from portalspace.world.motion.orders import TurnTo

# All but the stages that only count, which cannot fail.
_FALLIBLE = (*START_STAGES[2:], *STOP_STAGES[1:], *STOP_STAGES[1:])


class InjectedFailure(Exception):
    """A failure that the scenario asked for."""


class SessionLifecycle(Offline):
    """Start, reconnect, stop and dispose race with each other, and with stages that fail."""

    horizon = 2.0
    slack = 0.1

    def stage(self) -> None:
        draw, session, (host,) = self.random, self.crew.session, self.hosts
        self._failures: dict[str, int] = {}
        self._make_fallible()
        self.greet_each_generation(identify(), create(PLAYER))
        self.hear(create(PLAYER))

        commands = (host.start_session, host.reconnect_session, host.stop_session)
        for number, command in enumerate(draw.choices(commands, k=4), 1):
            self.fault(f"{command.__name__} {number}", command, on=host.address)
        if draw.random() < 0.3:
            self.inject("dispose", session, Dispose)
        if draw.random() < 0.3:
            self.inject("a handler fails", draw.choice(self.crew.members), Crash)
        # Seven failures in a row outlast the Session's retries, so that the teardown stalls.
        stage, times = draw.choice(_FALLIBLE), draw.choice((1, 1, 2, 7))
        self.fault(f"{stage} fails", partial(self._failures.update, {stage: times}), on=session)
        member = draw.choice(self.crew.fence)
        breakdown = partial(self._failures.update, {member.name: draw.choice((1, 2))})
        self.fault(f"the reset of {member.name} fails", breakdown, on=member)
        if draw.random() < 0.7:  # The order waits in the Directory until the player is placed.
            self.fault("the host turns", partial(host.perform, TurnTo(0.0)), on=host.address)

    def expects(self, failure: Failed) -> bool:
        return isinstance(failure.error, InjectedFailure) or super().expects(failure)

    def check_end(self) -> None:
        """Whatever state the session was left in, it can still be disposed of."""
        life = self.actors.session.life
        if life.stopping is None:
            super().check_end()
        else:
            assert isinstance(self.events[-1], TeardownStalled)
        if life.phase is Phase.IN_WORLD:
            self.require_placed(PLAYER, HERE)
        self._left_in = life.phase
        self._failures.clear()
        self.dispatcher.tell(self.crew.session, Dispose())
        self.given()
        if life.stopping is not None:
            # A reset that failed behind the stall is heard of only now, and costs one retry.
            self.dispatcher.advance(TEARDOWN_RETRIES.first)
        super().check_end()
        assert self.hosts[0].snapshot.session.phase is Phase.DISPOSED

    def fingerprint(self) -> Summary:
        return super().fingerprint()._replace(phase=self._left_in)

    def _make_fallible(self) -> None:
        life = self.actors.session.life
        for stage in dict.fromkeys(_FALLIBLE):
            vars(life)[stage] = partial(self._attempt, stage, getattr(life, stage))
        for member in self.actors.fence:
            vars(member)["reset"] = partial(self._attempt, member.address.name, member.reset)

    def _attempt(self, name: str, work: Callable[[], object]) -> object:
        if self._failures.get(name):
            self._failures[name] -= 1
            raise InjectedFailure(name)
        return work()

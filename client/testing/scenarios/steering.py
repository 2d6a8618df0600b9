"""A walk is cancelled, or its target or its walker is replaced or moved."""

import abc
from functools import partial

from portalspace import Appraise
from portalspace.actors.errors import Error, TargetGone
from portalspace.actors.events.base import Outcome
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.actors.protocol.steering import Steer
from portalspace.net.messages import AutonomousPosition, MoveToState
from portalspace.runtime import Address
from portalspace.runtime.search import Violation
from portalspace.testing.scenarios.offline import Offline, Summary
from portalspace.testing.scenarios.script import (
    AHEAD,
    HERE,
    PLAYER,
    RAT,
    THERE,
    YONDER,
    announce_teleport,
    create,
    delete,
    move,
    teleport,
)
from portalspace.world.motion.orders import MoveTo, Target
from portalspace.world.position import Position

_A_FEW_STEPS = HERE.distance_to(AHEAD)


class Walk(Offline):
    """The player has just been told to go to a rat."""

    horizon = 1.0
    settle = 20.0
    slack = 0.1
    rat_at = AHEAD

    @abc.abstractmethod
    def interfere(self) -> None: ...

    def stage(self) -> None:
        self.given(create(PLAYER), create(RAT, self.rat_at))
        (host,) = self.hosts
        self.rat = Target(RAT, host.snapshot.world.entities[RAT].incarnation)
        self.walk = host.perform(MoveTo(self.rat), timeout=self.settle)
        self.interfere()

    @property
    def error(self) -> Error | None:
        return self.error_of(self.walk)

    def error_of(self, request: int) -> Error | None:
        outcomes = (each for each in self.invariants.host_logs[0].seen if isinstance(each, Outcome))
        (outcome,) = (each for each in outcomes if each.request == request)
        return outcome.error

    def is_near(self, position: Position, within: float = _A_FEW_STEPS) -> bool:
        player = self.hosts[0].snapshot.world.player
        assert player is not None
        assert player.position is not None
        return player.position.distance_to(position) <= within

    def fingerprint(self) -> Summary:
        summary = super().fingerprint()
        return summary._replace(outcome=type(self.error).__name__ if self.error else "arrived")


class MoveToTargetReborn(Walk):
    """A walk to a deleted target fails, and never turns to the new holder of its GUID."""

    def interfere(self) -> None:
        self.observe(_SameTarget(self.rat))
        # No server answers this, so only the rat's going can end it in time.
        self.appraisal = self.hosts[0].perform(Appraise(self.rat), timeout=self.settle)
        self.one_of(
            self.says("the rat is reborn", create(RAT, THERE, instance=1)),
            self.says("another rat takes its GUID", delete(RAT), create(RAT, THERE)),
        )

    def check_end(self) -> None:
        super().check_end()
        assert self.is_near(HERE), "the player followed the wrong rat"
        if self.fingerprint().faults:
            assert isinstance(self.error_of(self.appraisal), TargetGone)
        if self.error is not None:
            assert isinstance(self.error, TargetGone)
            assert self.fingerprint().faults


class MoveToTeleport(Walk):
    """A teleport ends the walk, and no position from before it leaves under the new stamp."""

    def interfere(self) -> None:
        self.observe(_FirstReport())
        announced = self.says("a teleport is announced", announce_teleport())
        self.arrival = self.says("the player lands", teleport(PLAYER, THERE), after=announced)
        self.one_of(announced, self.says("the rat teleports", teleport(RAT, THERE)))

    def check_end(self) -> None:
        super().check_end()
        if self.arrival.landed and self.error is not None:
            assert self.is_near(THERE), "the walk failed, yet the player walked on"


class MoveToCancelled(Walk):
    """A walk that is cancelled stops, even if it was still waiting for a placement."""

    rat_at = THERE

    def interfere(self) -> None:
        (host,) = self.hosts
        cancel = partial(host.abandon, self.walk)
        self.cancel = self.fault("the host cancels", cancel, on=host.address)
        self.says("the player is put back", move(PLAYER, HERE, stamp=1, forces=1))
        self.says("the rat teleports", teleport(RAT, YONDER))

    def check_end(self) -> None:
        super().check_end()
        if self.cancel.landed:
            assert self.error is not None
            assert self.is_near(HERE, within=HERE.distance_to(THERE) / 2), "the player walked on"


class _SameTarget:
    def __init__(self, target: Target) -> None:
        self._target = target

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if isinstance(message, Steer) and isinstance(message.order, MoveTo):
            assert message.order.goal == self._target

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass


class _FirstReport:
    """The first position under a new teleport stamp must be the destination."""

    def __init__(self) -> None:
        self._stamp = 0

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        report = message.messages[0] if isinstance(message, Transmit) else None
        if isinstance(report, AutonomousPosition | MoveToState):
            is_first, self._stamp = report.teleport_seq != self._stamp, report.teleport_seq
            if is_first and report.position.distance_to(THERE) > 2:
                raise Violation("no old position leaves under a new stamp", repr(report.position))

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass

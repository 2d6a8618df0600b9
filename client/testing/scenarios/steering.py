"""A walk under way, while its target or its walker is replaced or moved."""

import abc

from portalspace.actors.errors import Error, TargetGone
from portalspace.actors.events.base import Outcome
from portalspace.actors.protocol.lifetime import Transmit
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
    announce_teleport,
    create,
    delete,
    teleport,
)
from portalspace.world.motion.orders import MoveTo, Target
from portalspace.world.position import Position


class Walk(Offline):
    """The player has just been told to go to a rat, a few steps ahead."""

    horizon = 1.0
    settle = 20.0
    slack = 0.1

    @abc.abstractmethod
    def interfere(self) -> None: ...

    def stage(self) -> None:
        self.given(create(PLAYER), create(RAT, AHEAD))
        (host,) = self.hosts
        rat = Target(RAT, host.snapshot.world.entities[RAT].incarnation)
        host.perform(MoveTo(rat), timeout=self.settle)
        self.interfere()

    @property
    def error(self) -> Error | None:
        seen = self.invariants.host_logs[0].seen
        (outcome,) = (event for event in seen if isinstance(event, Outcome))
        return outcome.error

    def is_near(self, position: Position) -> bool:
        player = self.hosts[0].snapshot.world.player
        assert player is not None
        assert player.position is not None
        return player.position.distance_to(position) <= HERE.distance_to(AHEAD)

    def fingerprint(self) -> Summary:
        summary = super().fingerprint()
        return summary._replace(outcome=type(self.error).__name__ if self.error else "arrived")


class MoveToTargetReborn(Walk):
    """A walk to a deleted target fails, and never turns to the new holder of its GUID."""

    def interfere(self) -> None:
        self.one_of(
            self.says("the rat is reborn", create(RAT, THERE, instance=1)),
            self.says("another rat takes its GUID", delete(RAT), create(RAT, THERE)),
        )

    def check_end(self) -> None:
        super().check_end()
        assert self.is_near(HERE), "the player followed the wrong rat"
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

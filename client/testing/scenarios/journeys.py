"""A route that comes too late, and a door that shuts on the way."""

from functools import partial
from typing import Any

from portalspace import GoTo, Job, Outcome, Position, Vec3
from portalspace.actors.features.movement.planning import whereabouts
from portalspace.actors.protocol.lifetime import Reconnect
from portalspace.net.messages import UseItem
from portalspace.runtime import Authority
from portalspace.runtime.search import Violation
from portalspace.runtime.workers import Worker
from portalspace.sandbox.worlds import dats, dungeon
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.offline import Offline, Summary
from portalspace.testing.scenarios.online import RECOVERY_TIME, Online
from portalspace.testing.scenarios.script import HERE, PLAYER, THERE, YONDER

STALE_ROUTE = "a route is not walked once its walk has ended"
NOTHING_LEFT = "a walk that has ended leaves no route and no search"
ARRIVES = "a walk that nothing prevents arrives"

_TELEPORT, _DEATH = "the player teleports", "the player dies"
_CANCEL, _RECONNECT = "the host cancels", "reconnect"


class LateRoute(Offline):
    """A route is being planned when the player teleports or dies, or the walk is cancelled."""

    horizon = 0.8
    settle = 15.0
    slack = 0.1

    def stage(self) -> None:
        crew, (host,) = self.crew, self.hosts
        self.given(script.create(PLAYER))
        worker, latency = self.dispatcher.actor_at(crew.worker), self.random.choice((0.0, 0.3, 0.6))
        assert isinstance(worker, Worker)
        worker.delay = lambda work: latency
        self.greet_each_generation(script.identify(), script.create(PLAYER))
        walk = host.perform(GoTo(THERE), timeout=self.settle - 2)
        self.dispatcher.step(host.address, crew.character)  # Begun after a teleport, it may arrive.
        teleport = script.announce_teleport(), script.teleport(PLAYER, YONDER)
        reconnect = partial(self.dispatcher.tell, crew.session, Reconnect(Authority()))
        self.one_of(
            self.says(_TELEPORT, *teleport),
            self.says(_DEATH, script.die(PLAYER)),
            self.fault(_RECONNECT, reconnect, on=crew.session),
        )
        self.fault(_CANCEL, partial(host.abandon, walk), on=host.address)

    def check_end(self) -> None:
        super().check_end()
        summary, snapshot = self.fingerprint(), self.hosts[0].snapshot
        end = whereabouts(snapshot.world)
        if not summary.faults:
            if summary.outcome != "arrived" or end.distance_to(THERE) > 0.6:
                raise Violation(ARRIVES, f"it ended in {summary.outcome} at {end!r}")
        elif summary.outcome == "arrived" or end.distance_to(self._last_put) > self._leeway:
            raise Violation(STALE_ROUTE, f"it ended in {summary.outcome} at {end!r}")
        if snapshot.character.route or self.actors.character.actions.requests.work:
            raise Violation(NOTHING_LEFT, f"the route is {snapshot.character.route}")

    @property
    def _last_put(self) -> Position:
        return YONDER if _TELEPORT in self.fingerprint().faults else HERE

    @property
    def _leeway(self) -> float:
        """A walk that was ended on its way has got no further than the search's time allows."""
        return 1.0 if {_TELEPORT, _RECONNECT} & set(self.fingerprint().faults) else 5.0

    def fingerprint(self) -> Summary:
        seen = self.invariants.host_logs[0].seen
        (outcome,) = (event for event in seen if isinstance(event, Outcome))
        name = type(outcome.error).__name__ if outcome.error else "arrived"
        return super().fingerprint()._replace(outcome=name)


class ClosingDoor(Online):
    """Another player shuts a door, perhaps twice, as the character comes up to it."""

    horizon = 2.5
    schedules = 100

    _DOORWAY = next(dungeon.doorways("D"))

    def place(self) -> dict[str, Any]:
        start = self._DOORWAY.moved(Vec3(-self.random.choice((2, 5, 7)), 0.0, 0.0)).facing(270)
        return {"geometry": dats.geometry(), "start": start}

    def stage(self) -> None:
        game, alice, bob = self.game, self.launch("Alice"), self.launch("Bob")
        door = self.server.spawn("Door", self._DOORWAY)
        game.run_until(lambda: bob.in_world and door in bob.entities and alice.in_world, 30)
        opening = game.start(bob.open_door(door))
        game.run_until(lambda: opening.done, 30)
        game.run_until(lambda: False, 1.5)  # A door that is swinging ignores a use.
        self.goal = dungeon.place("r", 2, 2)
        self.walk = game.start(alice.go_to(self.goal))
        self.uses: list[Job[Any]] = []
        used = None
        for name in "Bob shuts the door", "Bob uses the door again":
            used = self.fault(name, lambda: self.uses.append(game.start(bob.use(door))), after=used)

    def check_end(self) -> None:
        self.heal()
        self.game.run_until(lambda: all(job.done for job in (self.walk, *self.uses)), RECOVERY_TIME)
        self.await_agreement()
        if not self.walk.done:
            raise Violation(ARRIVES, "it never ended")
        self.walk.result()
        if (metres := self.server.position_of("Alice").distance_to(self.goal)) > 0.6:
            raise Violation(ARRIVES, f"the server has the character {metres:.1f} m away")

    def fingerprint(self) -> object:
        """How often each of the two used the door."""
        return [len(self.server.received(name, UseItem)) for name in ("Alice", "Bob")]

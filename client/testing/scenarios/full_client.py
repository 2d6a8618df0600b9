"""Whole clients and the sandbox, exchanging real datagrams over a link that loses them."""

import contextlib
import math
from collections.abc import Callable
from functools import partial

from portalspace.actors.events.session import EnteredWorld
from portalspace.actors.hosts.backoff import Backoff
from portalspace.actors.hosts.headless import Close, Relog
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.steering import MoveTo
from portalspace.actors.session.login import Login
from portalspace.actors.snapshot import Phase
from portalspace.hosting.assembly import Assembly
from portalspace.hosting.links.memory import MemoryLink, SandboxActor
from portalspace.runtime import Address, Failed
from portalspace.runtime.search import Scenario, Violation
from portalspace.sandbox import GEOMETRY, Sandbox, Settings, spot
from portalspace.testing.invariants import Invariants, PermittedSends
from portalspace.testing.scenarios.faulty import Crash, FaultyScreen

RECOVERS = "once the faults stop, every client is in the world"
AGREES = "once all is quiet, a client's world is the server's"

_PERSISTENT = Backoff(first=0.2, longest=1.0, at_first_login=True, when_displaced=True)
_CLOSE_ENOUGH = 1.0


class FullClient(Scenario):
    """Whole clients log in over a faulty link, and meet teleports, rebirths and disconnects."""

    horizon = 3.0
    settle = 40.0
    slack = 0.05
    schedules = 40
    interferences = 6

    def build(self) -> None:
        draw = self.random
        settings = Settings(
            seed=draw.getrandbits(32),
            world="empty",
            loss=draw.choice((0.0, 0.05, 0.15)),
            duplication=draw.choice((0.0, 0.1)),
            reordering=draw.choice((0.0, 0.2)),
            delay=draw.choice((0.0, 0.03)),
            log_off_time=0.5,
        )
        self.server = Sandbox(settings)
        self.rat = self.server.spawn("Rat", at=spot(4, 4))
        self._sandbox = SandboxActor.serve(self.server, self.dispatcher)
        self.dispatcher.observers = (*self.dispatcher.observers, PermittedSends(self.dispatcher))
        self._healed = False
        self.clients: dict[str, tuple[Assembly, Invariants]] = {}
        self._possible_faults: dict[str, tuple[Address, Callable[[], object]]] = {}
        self._script("the rat is deleted", self.server.delete, self.rat)
        self._script("the rat is reborn", self.server.reincarnate, self.rat)
        self._script("the rat teleports", self.server.teleport, self.rat, spot(-6, 2))
        self._script("the server restarts", self.server.restart)
        self._script("the link goes dark", self.server.blackout)
        for name in ("Alice", "Bob")[: draw.choice((1, 1, 2))]:
            self._launch(name)
        for name in draw.sample(list(self._possible_faults), self.interferences):
            on, action = self._possible_faults[name]
            self.fault(name, action, on=on)

    def expects(self, failure: Failed) -> bool:
        return isinstance(failure.message, Crash)

    def check(self) -> None:
        if not self._healed and self.dispatcher.now() > self.horizon:
            self._healed = True
            self.server.set_faults(loss=0.0, duplication=0.0, reordering=0.0)
            self.server.blackout(inbound=False, outbound=False)

    def check_end(self) -> None:
        for name, (assembly, invariants) in self.clients.items():
            invariants.check_end()
            self._check_against_the_server(name, assembly)
        for assembly, _ in self.clients.values():
            assembly.tell(Close())
        self.dispatcher.advance(5.0)
        for assembly, invariants in self.clients.values():
            invariants.check_end()
            assert assembly.outbox.snapshot.session.phase is Phase.DISPOSED
        assert not self.server.players

    def fingerprint(self) -> object:
        """How many times each client entered the world."""
        return [
            (name, sum(isinstance(event, EnteredWorld) for event in invariants.log.events))
            for name, (_, invariants) in self.clients.items()
        ]

    def _launch(self, name: str) -> None:
        screen, server, before = FaultyScreen(), self.server, len(self.dispatcher.addresses)
        assembly = Assembly(
            self.dispatcher,
            geometry=GEOMETRY,
            tables=None,
            step=0.2,
            link=MemoryLink(self._sandbox),
            login=Login(name.lower(), "password", link_timeout=5.0),
            backoff=_PERSISTENT,
            hosts=[screen],
        )
        actors = map(self.dispatcher.actor_at, self.dispatcher.addresses[before:])
        invariants = Invariants(
            self.dispatcher, assembly.crew, [each for each in actors if isinstance(each, Host)]
        )
        self.dispatcher.observers = (*self.dispatcher.observers, invariants)
        self.clients[name] = assembly, invariants

        self._script(f"{name} teleports", server.teleport, name, spot(30, 0))
        self._script(f"{name} teleports far", server.teleport, name, spot(-700, 500))
        self._script(f"{name} is forced", server.force_position, name, spot(2, -2))
        self._script(f"{name} is reborn", partial(server.reincarnate, name, newer=True))
        self._script(f"{name} is kicked", self._kick, name)
        victim = self.random.choice(assembly.crew.fence)
        for what, on, action in (
            ("walks", screen.address, partial(screen.perform, MoveTo(spot(0, -4)), 10.0)),
            ("logs in again", screen.address, partial(assembly.tell, Relog(0))),
            ("'s camera fails", screen.address, partial(screen.break_down, "camera", 2)),
            ("'s shadow dies", screen.address, partial(screen.break_down, "shadow", math.inf)),
            ("'s handler fails", victim, partial(self.dispatcher.tell, victim, Crash())),
        ):
            self._possible_faults[f"{name} {what}".replace(" '", "'")] = on, action

    def _kick(self, name: str) -> None:
        """Only from the world: a client rightly takes a boot during its login as final."""
        if not self.server.in_portal_space(name):
            self.server.kick(name)

    def _script(self, name: str, call: Callable[..., object], *arguments: object) -> None:
        def if_its_subject_is_there() -> None:
            with contextlib.suppress(LookupError):
                call(*arguments)

        self._possible_faults[name] = self._sandbox, if_its_subject_is_there

    def _check_against_the_server(self, name: str, assembly: Assembly) -> None:
        server, snapshot = self.server, assembly.outbox.snapshot
        world = snapshot.world
        if world.player_versions is None or name not in server.players:
            raise Violation(RECOVERS, f"{name}'s session is {snapshot.session.phase}")
        if world.in_portal_space or server.in_portal_space(name):
            raise Violation(RECOVERS, f"{name} is in portal space")
        placed = {guid: each.position for guid, each in world.entities.items() if each.position}
        known = server.known_to(name) | {world.player_guid}
        if placed.keys() != known:
            raise Violation(AGREES, f"{name} has {sorted(placed)}, and the server {sorted(known)}")
        for guid, position in placed.items():
            if position.distance_to(server.position_of(guid)) > _CLOSE_ENOUGH:
                raise Violation(AGREES, f"{name} has {world.entities[guid]!r} at {position!r}")

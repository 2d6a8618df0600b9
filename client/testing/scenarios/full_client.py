"""Whole clients and the sandbox, exchanging real datagrams over a link that loses them."""

import contextlib
import math
from collections.abc import Callable
from functools import partial

from portalspace import EnteredWorld, Error
from portalspace.actors.snapshot import Phase
from portalspace.runtime import Address
from portalspace.sandbox import spot
from portalspace.testing.scenarios.faulty import Crash, FaultyScreen
from portalspace.testing.scenarios.online import Online
from portalspace.world.motion.orders import MoveTo


class FullClient(Online):
    """Whole clients log in over a faulty link, and meet teleports, rebirths and disconnects."""

    horizon = 2.0
    schedules = 100

    def stage(self) -> None:
        draw, server = self.random, self.server
        rat = server.spawn("Rat", at=spot(4, 4))
        self._possible_faults: dict[str, tuple[Address, Callable[[], object]]] = {}
        self._screens: list[FaultyScreen] = []
        self._script("the rat is deleted", server.delete, rat)
        self._script("the rat is reborn", server.reincarnate, rat)
        self._script("the rat teleports", server.teleport, rat, spot(-6, 2))
        self._script("the server restarts", server.restart)
        self._script("the link goes dark", server.blackout)
        for name in ("Alice", "Bob")[: draw.choice((1, 1, 1, 2))]:
            self._add_client(name)
        if draw.random() < 0.5:  # Otherwise most faults would find nobody in the world yet.
            clients = self.game.clients.values()
            assert self.game.run_until(lambda: all(each.in_world for each in clients), 10.0)
        for name in draw.sample(list(self._possible_faults), draw.choice((2, 4, 6))):
            on, action = self._possible_faults[name]
            self.fault(name, action, on=on)

    def check_end(self) -> None:
        self.heal()
        self.await_agreement()
        for screen in self._screens:
            screen.repair()
        closing = [self.game.start(client.close()) for client in self.game.clients.values()]
        self.game.run_until(lambda: all(job.done for job in closing), 30.0)
        for name, client in self.game.clients.items():
            self.invariants[name].check_end()
            assert client.snapshot.session.phase is Phase.DISPOSED
        assert self.game.run_until(lambda: not self.server.players, 90.0)

    def fingerprint(self) -> object:
        """How many times each client entered the world."""
        return [
            (name, sum(isinstance(event, EnteredWorld) for event in invariants.log.events))
            for name, invariants in self.invariants.items()
        ]

    def _add_client(self, name: str) -> None:
        screen, server = FaultyScreen(), self.server
        client = self.launch(name, [screen], link_timeout=5.0)
        self._screens.append(screen)

        async def log_in_again() -> None:
            with contextlib.suppress(Error):
                await client.reconnect()

        self._script(f"{name} teleports", server.teleport, name, spot(30, 0))
        self._script(f"{name} teleports far", server.teleport, name, spot(-700, 500))
        self._script(f"{name} is forced", server.force_position, name, spot(2, -2))
        self._script(f"{name} is reborn", partial(server.reincarnate, name, newer=True))
        self._script(f"{name} is kicked", self._kick, name)
        host, victim = screen.address, self.random.choice(client.crew.fence)
        self._possible_faults |= {
            f"{name} walks": (host, partial(screen.perform, MoveTo(spot(0, -4)), 10.0)),
            f"{name} logs in again": (host, lambda: self.game.start(log_in_again())),
            f"{name}'s camera fails": (host, partial(screen.break_down, "camera", 2)),
            f"{name}'s shadow dies": (host, partial(screen.break_down, "shadow", math.inf)),
            f"{name}'s handler fails": (victim, partial(self.dispatcher.tell, victim, Crash())),
        }

    def _kick(self, name: str) -> None:
        """Only from the world, because a client rightly takes a boot during its login as final."""
        if self.game.clients[name].in_world and not self.server.in_portal_space(name):
            self.server.kick(name)

    def _script(self, name: str, call: Callable[..., object], *arguments: object) -> None:
        def if_its_subject_is_there() -> None:
            with contextlib.suppress(LookupError):
                call(*arguments)

        self._possible_faults[name] = self.game.sandbox, if_its_subject_is_there

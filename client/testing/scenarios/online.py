"""The base of the scenarios that have whole clients, the sandbox and a faulty network."""

import abc
from collections.abc import Iterable
from typing import Any

from portalspace import Client, Host
from portalspace.runtime import Failed
from portalspace.runtime.search import Scenario, Violation
from portalspace.sandbox import Settings
from portalspace.testing.game import Game
from portalspace.testing.invariants import Invariants, PermittedSends, truth
from portalspace.testing.scenarios.faulty import Crash

RECOVERY_TIME = 90.0


class Online(Scenario):
    """The seed decides how bad the link is. It heals when the search ends."""

    slack = 0.05

    @abc.abstractmethod
    def stage(self) -> None:
        """Launches the clients, and declares what may happen to them."""

    def place(self) -> dict[str, Any]:
        """The sandbox's `geometry` and `start`, if not its usual ones."""
        return {}

    def build(self) -> None:
        draw = self.random
        settings = Settings(
            seed=draw.getrandbits(32),
            world="empty",
            delay=draw.choice((0.0, 0.03, 0.1)),
            log_off_time=0.5,
            **self.place(),
        )
        self.link_faults = {
            "loss": draw.choice((0.0, 0.05, 0.15, 0.3)),
            "duplication": draw.choice((0.0, 0.1)),
            "reordering": draw.choice((0.0, 0.2)),
        }
        self.game = Game(self.dispatcher, settings)
        self.server = self.game.server
        self.invariants: dict[str, Invariants] = {}
        self.dispatcher.observers = (*self.dispatcher.observers, PermittedSends(self.dispatcher))
        self.stage()
        self.server.set_faults(**self.link_faults)

    def launch(self, name: str, hosts: Iterable[Host] = (), **options: Any) -> Client:
        dispatcher, known = self.dispatcher, len(self.dispatcher.addresses)
        client = self.game.launch(name, hosts, **options)
        actors = map(dispatcher.actor_at, dispatcher.addresses[known:])
        all_hosts = [each for each in actors if isinstance(each, Host)]
        self.invariants[name] = Invariants(dispatcher, client.crew, all_hosts, model=True)
        dispatcher.observers = (*dispatcher.observers, self.invariants[name])
        return client

    def expects(self, failure: Failed) -> bool:
        return isinstance(failure.message, Crash)

    def heal(self) -> None:
        self.server.set_faults(loss=0.0, duplication=0.0, reordering=0.0)
        self.server.blackout(inbound=False, outbound=False)

    def await_agreement(self) -> None:
        """Lets time pass until every client agrees with itself, its model and the server."""
        end = self.dispatcher.now() + RECOVERY_TIME
        while (violation := self._disagreement()) is not None:
            if self.dispatcher.now() > end:
                raise violation
            self.dispatcher.advance(0.5)

    def _disagreement(self) -> Violation | None:
        self.dispatcher.run_until_idle()
        try:
            for name, client in self.game.clients.items():
                self.invariants[name].check_end()
                if not client.in_world:
                    raise Violation(truth.RECOVERS, repr(client))
                if wrong := truth.difference(self.server, name, client.snapshot):
                    raise Violation(truth.AGREES, wrong)
                truth.check_model(self.server, name, self.invariants[name].model)
        except Violation as violation:
            return violation
        return None

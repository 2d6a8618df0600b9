"""What a swarm is to do. It goes into reports, so it holds no password."""

import itertools

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.options import check_step
from portalspace.swarm.accounts import LAST_NUMBER, Accounts
from portalspace.world.motion.clock import LONGEST_STEP

MOST_CLIENTS = 60_000
"""Each takes one of the machine's UDP ports."""


@attrs.frozen(kw_only=True)
class Workload:
    """Without a `server` the target is a sandbox, and only then does `loss` apply."""

    server: str | None
    clients: int
    seconds: float = 60.0
    behaviour: str = "idle"
    accounts: str = "swarm{n}"
    first: int = 1
    ramp: float = 50.0
    in_flight: int = 16
    processes: int = 1
    step: float = LONGEST_STEP
    dats: str | None = None
    loss: float = 0.0
    seed: int = 0

    def __attrs_post_init__(self) -> None:
        check_step(self.step)
        Accounts(self.accounts)
        if self.server is not None:
            ServerAddress.parse(self.server)
        if self.numbers[-1] > LAST_NUMBER:
            raise ConfigError(f"account numbers end at {LAST_NUMBER}, not {self.numbers[-1]}")

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.clients)

    def shares(self) -> list["Workload"]:
        """Divides the work among the processes, so that they finish their ramps together."""
        count = min(self.processes, self.clients)
        starts = [self.clients * index // count for index in range(count + 1)]
        return [
            attrs.evolve(
                self,
                first=self.first + start,
                clients=end - start,
                ramp=self.ramp * (end - start) / self.clients,
                in_flight=max(1, self.in_flight // count),
                processes=1,
            )
            for start, end in itertools.pairwise(starts)
        ]

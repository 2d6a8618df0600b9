"""Many clients on one runtime: let in at a pace, kept busy, watched and let out again."""

import attrs
import trio

from portalspace.actors.errors import Error
from portalspace.actors.session.live import LOG_OFF_TIMEOUT
from portalspace.actors.session.login import Login
from portalspace.api.client import Bot, Client
from portalspace.api.runtime import Runtime
from portalspace.hosting import options
from portalspace.hosting.addresses import ServerAddress
from portalspace.net.messages import CharacterEntry
from portalspace.swarm.accounts import Accounts
from portalspace.swarm.measurements import Measurements
from portalspace.swarm.member import Member
from portalspace.swarm.probe import Probe
from portalspace.swarm.workload import Workload

LOG_OFFS_PER_SECOND = 500


class Crowd:
    """`ramping` is true until every client has entered the world or failed to."""

    def __init__(
        self,
        runtime: Runtime,
        server: ServerAddress,
        workload: Workload,
        password: str,
        behaviour: Bot,
    ) -> None:
        self.measurements = Measurements()
        self.clients: list[Client] = []
        self.probe = Probe(self.clients, self.measurements.latencies)
        self.ramping = True
        self.login_error: Error | None = None
        """What stopped the first client that failed to enter."""
        self._runtime, self._server, self._workload = runtime, server, workload
        self._password, self._behaviour = password, behaviour
        self._accounts = Accounts(workload.accounts)
        self._in_flight = self._failures_in_a_row = 0
        self._login_ended = trio.Event()

    async def run(self) -> None:
        """Runs until cancelled. That ends the behaviours, and leaves the clients in the world."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.probe.run)
            await self._ramp(nursery)
            while self._in_flight:
                await self._login_ended.wait()
            self.ramping = False
            await trio.sleep_forever()

    async def log_off(self) -> None:
        """Log-offs are spread out, since thousands at once would overflow the server's socket."""
        async with trio.open_nursery() as nursery:
            began = trio.current_time()
            for index, client in enumerate(self.clients):
                await trio.sleep_until(began + index / LOG_OFFS_PER_SECOND)
                nursery.start_soon(self._log_off_one, client)

    async def _log_off_one(self, client: Client) -> None:
        was_in_world, began = client.in_world, client.now
        await client.close()
        if client.now - began >= LOG_OFF_TIMEOUT:
            self.measurements.counts.unanswered_log_offs += was_in_world
        if was_in_world:
            self.measurements.latencies.record("log_off", client.now - began)

    async def _ramp(self, nursery: trio.Nursery) -> None:
        """Failed logins count as in flight until one succeeds, so a full server ends the ramp."""
        workload = self._workload
        began = due = trio.current_time()
        for started, number in enumerate(workload.numbers):
            await trio.sleep_until(due)
            while self._in_flight + self._failures_in_a_row >= workload.in_flight:
                if not self._in_flight:
                    self._give_up(workload.clients - started)
                    return
                await self._login_ended.wait()
                due = trio.current_time()
            due += 1 / workload.ramp
            waited = trio.current_time() - began - started / workload.ramp
            self.measurements.latencies.record("ramp_wait", waited)
            member = Member(
                self._launch(number), self.measurements, self._behaviour, self._on_login
            )
            nursery.start_soon(member.watch, nursery)

    def _launch(self, number: int) -> Client:
        login = _LoginPlan(
            account=self._accounts.account(number),
            password=self._password,
            character=0,
            create=self._accounts.character(number),
            step=self._workload.step,
        )
        self.clients.append(self._runtime._launch(self._server, login))
        self.measurements.counts.started += 1
        self._in_flight += 1
        return self.clients[-1]

    def _on_login(self, error: Error | None) -> None:
        self._in_flight -= 1
        self._failures_in_a_row = self._failures_in_a_row + 1 if error else 0
        self.login_error = self.login_error or error
        self._login_ended.set()
        self._login_ended = trio.Event()

    def _give_up(self, untried: int) -> None:
        self.measurements.counts.failed += untried
        self.measurements.errors["login: not tried, since the logins before it all failed"] += (
            untried
        )


class _FirstOrNew(Login):
    """Plays the account's first character, and creates one only if it has none."""

    def must_create(self, characters: tuple[CharacterEntry, ...]) -> bool:
        return not characters and super().must_create(characters)


class _LoginPlan(options.Plan):
    @property
    def login(self) -> Login:
        return _FirstOrNew(**attrs.asdict(super().login, recurse=False))

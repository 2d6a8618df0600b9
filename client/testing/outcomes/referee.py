"""Judges the outcomes of Alice's calls by the server's state."""

import contextlib
from collections.abc import Coroutine
from typing import Any

import attrs

from portalspace import ActionError
from portalspace.api.jobs import Job, JobCancelled
from portalspace.runtime.search import Violation
from portalspace.testing.game import Game
from portalspace.testing.invariants.truth import AGREES, RECOVERS, difference
from portalspace.testing.outcomes.cases import CASES, UNKNOWABLE, Call
from portalspace.testing.outcomes.disturbances import DISTURBANCES, LATE_BY

TRUE_SUCCESS = "an action that returns has happened"
TRUE_RESULT = "an action returns what happened"
TRUE_REFUSAL = "an action that was refused or never sent has not happened"
ENDS = "once the faults stop, every action ends"
STOPS = "an action that has ended does not go on"

LONGEST_WAIT = 400.0
"""Longer than any verb's default deadline."""

_LAST_EFFECTS = 2.0
"""Time for a swing, a bolt or a meal that the server has begun."""


@attrs.define
class Attempt:
    """`outcome` is `returned`, `cancelled`, or the fate that the verb's error gave."""

    name: str
    call: Call
    outcome: str = "cancelled"
    result: Any = None
    job: Job[None] | None = None

    def __str__(self) -> str:
        return f"{self.name} gave {self.result!r} ({self.outcome})"

    async def make(self, timeout: float | None) -> None:
        try:
            self.result = await self.call.verb(timeout=timeout)
        except ActionError as error:
            self.result = error
            self.outcome = error.fate.name.lower()
        else:
            self.outcome = "returned"
            if not (self.call.lags or self.call.happened()):
                raise Violation(TRUE_SUCCESS, str(self))
            if not self.call.is_right(self.result):
                raise Violation(TRUE_RESULT, str(self))

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()

    def judge(self) -> None:
        """For when the server has finished all that it was asked."""
        happened = self.call.happened()
        if happened is UNKNOWABLE:
            return
        if self.outcome == "returned" and not happened:
            raise Violation(TRUE_SUCCESS, str(self))
        if self.outcome == "not_sent" and happened:
            raise Violation(TRUE_REFUSAL, str(self))
        if self.outcome == "refused" and (partial := self.result.partial) is not None:
            if not self.call.is_right_part(partial):
                raise Violation(TRUE_RESULT, f"{self}, with the part {partial!r}")
        elif self.outcome == "refused" and happened and not self.call.only_asks:
            raise Violation(TRUE_REFUSAL, str(self))


class Referee:
    """A round is: `prepare` some cases, `start` them and `disturb` them, `finish`, and `tidy`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.attempts: list[Attempt] = []
        self._jobs: list[Job[Any]] = []
        self._is_late = False
        self.wait_for_login()
        game.begin_round()
        self._kept = {i.guid for name in game.clients for i in game.server.inventory_of(name)}

    def wait_for_login(self) -> None:
        clients = self.game.clients.values()
        if not self.game.run_until(lambda: all(each.in_world for each in clients), LONGEST_WAIT):
            raise Violation(RECOVERS, ", ".join(map(repr, clients)))

    def prepare(self, name: str) -> Attempt | None:
        """None if the link or the last round's leavings defeated the preparation."""
        try:
            (call,) = self._complete(CASES[name].prepare(self.game))
        except (ActionError, LookupError):
            return None
        return Attempt(name, call)

    def start(self, attempt: Attempt, timeout: float | None = None) -> None:
        attempt.job = self.game.start(attempt.make(timeout))
        self.attempts.append(attempt)
        self._jobs.append(attempt.job)

    def disturb(self, name: str) -> None:
        self._is_late |= name == "the_server_is_late"
        self._jobs.append(self.game.start(DISTURBANCES[name](self.game)))

    def check(self) -> None:
        """Raises what any call was found to have got wrong when it returned."""
        for job in self._jobs:
            if job.done:
                with contextlib.suppress(JobCancelled):
                    job.result()

    def await_calls(self) -> None:
        if not self.game.run_until(lambda: all(job.done for job in self._jobs), LONGEST_WAIT):
            waiting = [each.name for each in self.attempts if each.job and not each.job.done]
            raise Violation(ENDS, f"{' and '.join(waiting) or 'a disturbance'} did not")
        self.check()

    def finish(self) -> None:
        """Waits until the server and the clients are quiet, and judges."""
        game = self.game
        self.await_calls()
        self._flush()
        game.dispatcher.advance(_LAST_EFFECTS + LATE_BY * self._is_late)
        if self._is_late:
            self._flush()
            game.dispatcher.advance(_LAST_EFFECTS)
        # A late attack begins after the request that should have called it off.
        if game.server.is_attacking("Alice") and not self._is_late:
            raise Violation(STOPS, f"Alice still attacks after {self._summary()}")
        for attempt in self.attempts:
            attempt.judge()
        # While a monster roams or bites, a client on a bad link is always a little behind.
        for guid in filter(game.health, game.made):
            game.server.delete(guid)
        self._await_agreement()

    def tidy(self) -> None:
        """Removes all that the round made, so that the next starts from the same possessions."""
        game, server = self.game, self.game.server
        self.close_the_trade()
        players = {server.guid_of(name) for name in game.clients}
        things = {*game.made, *server.known_to("Alice")}
        things |= {item.guid for name in game.clients for item in server.inventory_of(name)}
        for guid in sorted(things - players - self._kept):
            with contextlib.suppress(LookupError):
                server.delete(guid)
        for name in game.clients:
            if not any(item.name == "Arrow" for item in server.inventory_of(name)):
                self._kept.add(server.give(name, "Arrow", 100))
        game.begin_round()
        self.attempts, self._jobs, self._is_late = [], [], False

    def close_the_trade(self) -> None:
        with contextlib.suppress(ActionError):
            self._complete(self.game.alice.close_trade())

    def _flush(self) -> None:
        """The server reads in order, so an answer shows that it has read all earlier requests."""
        end = self.game.dispatcher.now() + LONGEST_WAIT
        while True:
            self.wait_for_login()
            try:
                clients = self.game.clients.items()
                self._complete(*(each.appraise(self.game.server.guid_of(n)) for n, each in clients))
            except ActionError as error:
                if self.game.dispatcher.now() > end:
                    raise Violation(RECOVERS, f"an appraisal still raises {error!r}") from None
                self.game.dispatcher.advance(1.0)
            else:
                return

    def _await_agreement(self) -> None:
        game, end = self.game, self.game.dispatcher.now() + LONGEST_WAIT / 4
        while wrong := next(filter(None, self._differences()), None):
            if game.dispatcher.now() > end:
                raise Violation(AGREES, f"{wrong}, after {self._summary()}")
            game.dispatcher.advance(0.5)

    def _differences(self) -> list[str | None]:
        clients = self.game.clients.items()
        return [difference(self.game.server, name, client.snapshot) for name, client in clients]

    def _summary(self) -> str:
        return " and ".join(map(str, self.attempts))

    def _complete(self, *coroutines: Coroutine[Any, Any, Any]) -> list[Any]:
        jobs = [self.game.start(each) for each in coroutines]
        if not self.game.run_until(lambda: all(job.done for job in jobs), LONGEST_WAIT):
            raise Violation(ENDS, "one of the referee's own did not")
        return [job.result() for job in jobs]

"""Items, chat, combat and trade between two whole clients, judged by the server's state."""

from functools import partial

from portalspace.testing.outcomes.cases import CASES
from portalspace.testing.outcomes.disturbances import DISTURBANCES
from portalspace.testing.outcomes.referee import Attempt, Referee
from portalspace.testing.scenarios.online import Online


class Actions(Online):
    """Two verbs run at once over a faulty link, and either may be cancelled at any step."""

    horizon = 2.5
    schedules = 300

    def stage(self) -> None:
        draw = self.random
        self.launch("Alice")
        self.launch("Bob")
        self.referee = referee = Referee(self.game)
        first = draw.choice(list(CASES))
        second = draw.choice([name for name in CASES if CASES[name].suits(CASES[first])])
        for order, attempt in (
            ("first", referee.prepare(first)),
            ("second", referee.prepare(second)),
        ):
            assert attempt is not None, "on a sound link, a case can be prepared"
            start, started = partial(referee.start, attempt, draw.choice((None, None, 1.0))), None
            if order == "first" or draw.random() < 0.5:
                start()
            else:
                started = self.fault(f"{attempt.name} starts {order}", start)
            if draw.random() < 0.5:
                self.fault(
                    f"the {order}, {attempt.name}, is cancelled",
                    partial(self._cancel, attempt),
                    after=started,
                )
        for name in draw.sample(list(DISTURBANCES), draw.randrange(3)):
            self.fault(name.replace("_", " "), partial(referee.disturb, name))

    def _cancel(self, attempt: Attempt) -> None:
        """Not while its request is on its way: here the two could swap places, but never for real.

        No race is lost, since it comes to the same if the host reads the request first.
        """
        if not any(
            channel.receiver == "alice/host" and letter.sender is None
            for channel, letter in self.dispatcher.letters()
        ):
            attempt.cancel()

    def check(self) -> None:
        self.referee.check()

    def check_end(self) -> None:
        self.heal()
        self.referee.await_calls()
        self.invariants["Alice"].check_requests()  # A cancelled call must have ended its action.
        self.referee.finish()
        self.referee.close_the_trade()
        self.await_agreement()

    def fingerprint(self) -> object:
        return [(attempt.name, attempt.outcome) for attempt in self.referee.attempts]

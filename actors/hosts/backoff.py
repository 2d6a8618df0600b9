"""Whether a session that has ended starts again, and when."""

import math

from portalspace.actors.errors import (
    ConfigError,
    ConnectionFailed,
    Displaced,
    Error,
    RuntimeFailure,
)
from portalspace.actors.events.base import Event
from portalspace.actors.retries import Retries
from portalspace.classes import frozen


@frozen(kw_only=True)
class Backoff:
    """When to log in again. The wait doubles from `first` to `longest`, less up to half at random.

    `attempts` limits the retries in a row; `longest` seconds in the world start the count afresh.
    The first login's failure is final unless `at_first_login`, and so is being pushed out by
    another login unless `when_displaced`. The jitter comes from `seed` and the account's name.
    """

    first: float = 1.0
    longest: float = 60.0
    attempts: int | None = None
    at_first_login: bool = False
    when_displaced: bool = False
    seed: int = 0

    def __attrs_post_init__(self) -> None:
        if not 0 < self.first <= self.longest < math.inf:
            raise ConfigError("a back-off needs 0 < first <= longest, both finite")

    def allows(self, error: Error, attempt: int, has_arrived: bool) -> bool:
        if isinstance(error, Displaced):
            passing = self.when_displaced
        elif isinstance(error, ConnectionFailed):
            passing = not error.permanent
        else:
            passing = isinstance(error, RuntimeFailure)
        return passing and self._retries.allows(attempt) and (has_arrived or self.at_first_login)

    def delay(self, attempt: int, jitter: float) -> float:
        return self._retries.delay(attempt) * (1 - jitter / 2)

    @property
    def _retries(self) -> Retries:
        return Retries(self.first, self.longest, self.attempts)


NEVER = Backoff(attempts=0)


@frozen
class Retrying(Event):
    """The session has ended with `error`, and will start again in `delay` seconds."""

    error: Error
    attempt: int
    delay: float

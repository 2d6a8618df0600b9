"""What happens to a crowd's clients, written down as it happens."""

import functools
import inspect
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, cast

import attrs

from portalspace.actors.errors import Error
from portalspace.api.client import Client
from portalspace.api.verbs import Verbs
from portalspace.swarm.timings import Timings

MOST_ERRORS = 50
"""Errors of any further wording are counted together."""

_LONGEST_ERROR = 300

ACTIONS = frozenset(
    name
    for name, _ in inspect.getmembers(Verbs, inspect.iscoroutinefunction)
    if not name.startswith("_")
)


@attrs.define
class ClientCounts:
    """Numbers of clients, except `drops`, which counts each time."""

    started: int = 0
    entered: int = 0
    in_world: int = 0
    failed: int = 0
    dropped: int = 0
    drops: int = 0
    crashed: int = 0
    unanswered_log_offs: int = 0


class Measurements:
    def __init__(self) -> None:
        self.counts = ClientCounts()
        self.latencies = Timings()
        self.failed_actions: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()

    def note(self, doing: str, error: BaseException, account: str) -> None:
        """The account is left out, so that one fault of many clients makes one line."""
        text = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
        line = f"{doing}: {text.replace(repr(account), '*')}"[:_LONGEST_ERROR]
        has_room = line in self.errors or len(self.errors) < MOST_ERRORS
        self.errors[line if has_room else "others"] += 1

    def timed(self, client: Client) -> Client:
        """The same client, with each of its actions written down."""
        return cast(Client, _Timed(client, self))


class _Timed:
    def __init__(self, client: Client, measurements: Measurements) -> None:
        self._client, self._measurements = client, measurements

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._client, name)
        return functools.partial(self._time, name, member) if name in ACTIONS else member

    async def _time(
        self, name: str, action: Callable[..., Awaitable[Any]], /, *arguments: Any, **options: Any
    ) -> Any:
        began = self._client.now
        try:
            result = await action(*arguments, **options)
        except Error as error:
            self._measurements.failed_actions[name] += 1
            self._measurements.note(name, error, self._client.account)
            raise
        self._measurements.latencies.record(name, self._client.now - began)
        return result

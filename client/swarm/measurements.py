"""What happens to a crowd's clients, written down as it happens."""

import functools
import inspect
import weakref
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, cast

import attrs
import trio

from portalspace.actors.errors import ActionTimedOut, Error, NotInWorld
from portalspace.api.client import Client
from portalspace.api.verbs import Verbs
from portalspace.swarm.timings import Timings

MOST_ERRORS = 50
"""After so many different errors, the rest are counted together as `others`."""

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
        self.unfinished_actions: Counter[str] = Counter()
        self.successful_actions = 0
        self.errors: Counter[str] = Counter()
        self._counted: weakref.WeakSet[Error] = weakref.WeakSet()

    def note(self, doing: str, error: BaseException, account: str) -> None:
        """The account is left out, so that one fault of many clients makes one line."""
        text = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
        line = f"{doing}: {text.replace(repr(account), '*')}"[:_LONGEST_ERROR]
        has_room = line in self.errors or len(self.errors) < MOST_ERRORS
        self.errors[line if has_room else "others"] += 1

    def note_failure(self, action: str, error: Error, account: str) -> None:
        """Counts an error once, though it may escape from an action and then from its behaviour."""
        if error not in self._counted:
            self._counted.add(error)
            self.failed_actions[action] += 1
            self.note(action, error, account)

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
        """An action that the game never answered is timed too, or a stall would not show."""
        client, measurements = self._client, self._measurements
        began, was_in_world = client.now, client.in_world
        try:
            result = await action(*arguments, **options)
        except Error as error:
            measurements.note_failure(name, error, client.account)
            if was_in_world and isinstance(error, ActionTimedOut | NotInWorld):
                measurements.latencies.record(name, client.now - began)
            raise
        except trio.Cancelled:
            measurements.unfinished_actions[name] += 1
            measurements.latencies.record(name, client.now - began)
            raise
        measurements.successful_actions += 1
        measurements.latencies.record(name, client.now - began)
        return result

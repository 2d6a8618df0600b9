"""Every request gets exactly one outcome."""

from collections import Counter
from collections.abc import Iterable

from portalspace.actors.events.base import Outcome
from portalspace.actors.protocol.hosts import Perform
from portalspace.actors.protocol.lifetime import Accepted, Dispose, Reconnect, Start, Stop
from portalspace.actors.protocol.placement import Ended, Place
from portalspace.runtime import Address, Rejected
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.events import HostLog
from portalspace.testing.invariants.watcher import Watcher

ONE_OUTCOME = "every request has one outcome"

_COMMANDS = (Start, Reconnect, Stop, Dispose)
_NOTED = {*_COMMANDS, Place, Ended, Perform, Accepted, Rejected}


class Requests(Watcher):
    """Placements, the Session's commands and hosts' actions. It only takes notes until the end."""

    def __init__(self) -> None:
        self._made: list[str] = []
        self._answered: list[str] = []
        self._actions: list[tuple[Address | None, int]] = []

    def before(self, sender: Address | None, message: object) -> None:
        if type(message) not in _NOTED:
            return
        if isinstance(message, Place):
            self._made.append(f"placement {message.token}")
        elif isinstance(message, Ended):
            self._answered.append(f"placement {message.token}")
        elif isinstance(message, Perform):
            self._actions.append((sender, message.request))
        elif isinstance(message, _COMMANDS) and sender is not None:
            self._made.append(repr(message))
        elif isinstance(message, Accepted):
            self._answered.append(repr(message.command))
        elif isinstance(message, Rejected):
            if isinstance(message.message, Place):
                self._answered.append(f"placement {message.message.token}")
            elif isinstance(message.message, _COMMANDS):
                self._answered.append(repr(message.message))

    def check_end(self, host_logs: Iterable[HostLog]) -> None:
        """A host that was detached is owed nothing more."""
        made, answered = list(self._made), list(self._answered)
        for host_log in host_logs:
            if not host_log.detached:
                host = host_log.host.address
                made += [f"{host.name}'s action {n}" for by, n in self._actions if by is host]
                outcomes = (each for each in host_log.seen if isinstance(each, Outcome))
                answered += [f"{host.name}'s action {each.request}" for each in outcomes]
        if sorted(made) != sorted(answered):
            wrong = (Counter(made) - Counter(answered)) or (Counter(answered) - Counter(made))
            request = min(wrong)
            raise Violation(ONE_OUTCOME, f"{request} had {answered.count(request)}")

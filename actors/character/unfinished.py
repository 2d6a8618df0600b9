"""A list of the actions that have not ended, for finding out where a bot is stuck."""

from typing import NamedTuple

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.classes import frozen


class Unfinished(NamedTuple):
    """`state` is "running", "queued" or, for one that has had its outcome, "keeping its turn"."""

    action: str
    state: str
    age: float
    targets: tuple[str, ...]
    """The names of the things that it is about."""


@frozen
class ListUnfinished(Procedure[tuple[Unfinished, ...]]):
    """The runner answers this one itself, even when its queue is full."""

    def run(self, me: Context) -> Waits[tuple[Unfinished, ...]]:
        raise NotImplementedError

"""The server's questions."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class Question(Event):
    """The server wants a yes or a no, which `confirm` gives.

    `kind` is, for example, "fellowship", where `text` is the name of the player who invites.
    """

    addressed = True
    text: str
    kind: str
    key: tuple[int, int] = attrs.field(repr=False)

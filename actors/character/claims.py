"""Decides which action an answer belongs to.

The server's answers carry no request id. Three rules stand in for one:

1. Every request goes out between two pings, and the server deals with a client's messages in
   order. So nothing that comes before the first ping's response can be the answer, and a line that
   comes between the two responses belongs to that request alone.
2. Answers that come later are sorted into families, and each action declares the families that it
   claims. It never hears an answer from any other.
3. Two actions that claim the same family take turns.
"""

from collections.abc import Collection
from typing import Protocol

from portalspace.classes import frozen
from portalspace.net import messages as m

_LINES = (m.SystemChat, m.CommunicationTransientString, m.WeenieError, m.WeenieErrorWithString)


@frozen(eq=False)
class Answers:
    """A family of answers. A family that no action claims keeps news from being taken for one."""

    messages: tuple[type[m.ServerMessage], ...] = ()
    codes: Collection[int] = ()
    """The lines with one of these error codes."""
    phrases: tuple[str, ...] = ()
    """The lines that contain one of these."""
    other_lines: bool = False
    """Whether it also takes the late lines that no family knows."""

    def __attrs_post_init__(self) -> None:
        FAMILIES.append(self)

    def includes(self, change: object) -> bool:
        match change:
            case m.WeenieError() | m.WeenieErrorWithString():
                return change.error in self.codes
            case m.SystemChat() | m.CommunicationTransientString():
                return any(phrase in change.text for phrase in self.phrases)
        return isinstance(change, self.messages)


FAMILIES: list[Answers] = []


class Listener(Protocol):
    @property
    def claims(self) -> tuple[Answers, ...]: ...

    @property
    def pings(self) -> tuple[int, int] | None:
        """The numbers of the pings before and after its latest request, if it has made one."""


def may_hear(listener: Listener, change: object, pongs: int, answering: bool) -> bool:
    """`pongs` pings have been answered. While `answering`, the server is between a pair of them."""
    if listener.pings is None:
        return False
    before, after = listener.pings
    if pongs < before and not _may_overtake_a_ping(change):
        return False
    families = [family for family in FAMILIES if family.includes(change)]
    if families:
        return any(family in listener.claims for family in families)
    if not isinstance(change, _LINES):
        return True
    return pongs < after if answering else any(family.other_lines for family in listener.claims)


def _may_overtake_a_ping(change: object) -> bool:
    """ACE sends what one tick has produced queue by queue, and not in the order of its making."""
    return isinstance(change, m.ServerMessage) and change.queue < m.PingResponse.queue

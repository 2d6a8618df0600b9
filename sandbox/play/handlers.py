"""From a client's message to its handler, and from a refusal to the reply that ends the action."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox.model.things import Mishap, Player
from portalspace.sandbox.schedule import Routine

M = TypeVar("M", bound=m.ClientMessage)

Handler = Callable[[Player, M], Routine | None]
# The messages that end a failed action, given its request and an error code.
Ending = Callable[[Player, M, int], tuple[m.ServerMessage, ...]]

_HANDLERS: dict[type, tuple[Handler[Any], Ending[Any] | None]] = {}


class Refused(Exception):
    """The `reasons` are sent first: text is shown in passing, and a code as an error of its own.

    The action's ending follows, and carries `code`, which is often 0 although the action failed.
    """

    def __init__(self, *reasons: str | ErrorCode | m.ServerMessage, code: int = 0) -> None:
        self.reasons = [_as_message(reason) for reason in reasons]
        self.code = code


def _as_message(reason: str | ErrorCode | m.ServerMessage) -> m.ServerMessage:
    if isinstance(reason, str):
        return m.CommunicationTransientString(reason)
    return m.WeenieError(reason) if isinstance(reason, ErrorCode) else reason


class _NamesAnItem(Protocol):
    @property
    def guid(self) -> int: ...


def use_done(player: Player, request: object, code: int) -> tuple[m.ServerMessage, ...]:
    return (m.UseDone(code),)


def save_failed(player: Player, request: _NamesAnItem, code: int) -> tuple[m.ServerMessage, ...]:
    return (m.InventoryServerSaveFailed(request.guid, code),)


def handles(kind: type[M], ending: Ending[M] | None = None) -> Callable[[Handler[M]], Handler[M]]:
    def register(handler: Handler[M]) -> Handler[M]:
        _HANDLERS[kind] = handler, ending
        return handler

    return register


def perform(player: Player, request: m.ClientMessage) -> None:
    """Actions start in the order they came, so a ping's answer follows every immediate reply."""
    if entry := _HANDLERS.get(type(request)):
        player.tasks.start(_attempt(player, request, *entry))


def _attempt(player: Player, request: M, handler: Handler[M], ending: Ending[M] | None) -> Routine:
    try:
        if ending and (mishap := player.visit.mishap):
            player.visit.mishap = None
            if mishap.how == "silence":
                return
            yield from _suffer(mishap)
        yield from handler(player, request) or ()
    except Refused as refusal:
        player.send(*refusal.reasons)
        if ending:
            player.send(*ending(player, request, refusal.code))


def _suffer(mishap: Mishap) -> Routine:
    if mishap.how == "error":
        raise Refused(m.WeenieError(mishap.error))
    yield mishap.delay


def require_idle(player: Player) -> None:
    if player.busy:
        raise Refused(ErrorCode.YOURE_TOO_BUSY)

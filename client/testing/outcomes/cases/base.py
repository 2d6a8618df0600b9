"""What a case is, and what cases share."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import attrs

from portalspace import Client
from portalspace.net import messages as m
from portalspace.testing.game import Game

UNKNOWABLE = object()


@attrs.frozen
class Call:
    verb: Callable[..., Awaitable[Any]]
    """Takes `timeout=`."""
    happened: Callable[[], object]
    """Whether the server has done it. If that can no longer be told, `UNKNOWABLE`."""
    is_right: Callable[[Any], object] = lambda result: True
    """Whether what the verb returned is true."""
    is_right_part: Callable[[Any], object] = lambda partial: False
    """Whether the `partial` of a refusal is true."""
    only_asks: bool = False
    """Whether `happened` tells only that the server read the request, so it may yet refuse."""
    lags: bool = False
    """Whether the verb may return before the server has seen the effect."""


Prepare = Callable[[Game], Coroutine[Any, Any, Call]]


@attrs.frozen
class Case:
    prepare: Prepare
    uses: frozenset[str]
    """What it needs for itself. Two cases that share one of these never run together."""
    succeeds: bool
    """Whether it returns, or is refused, when nothing interferes."""
    spoils: frozenset[str]
    """The cases whose things it would touch, and with which it therefore never runs."""

    def suits(self, other: "Case") -> bool:
        spoilt = self.prepare.__name__ in other.spoils or other.prepare.__name__ in self.spoils
        return not (spoilt or self.uses & other.uses)


CASES: dict[str, Case] = {}


def case(*uses: str, succeeds: bool = True, spoils: str = "") -> Callable[[Prepare], Prepare]:
    def register(prepare: Prepare) -> Prepare:
        CASES[prepare.__name__] = Case(
            prepare, frozenset(uses), succeeds, frozenset(spoils.split())
        )
        return prepare

    return register


async def known(client: Client, *guids: int) -> None:
    await client.wait_until(lambda: all(guid in client.entities for guid in guids), timeout=60)


async def spawn(game: Game, template: str, east: float, north: float) -> int:
    await known(game.alice, guid := game.spawn(template, east, north))
    return guid


async def give(game: Game, template: str, amount: int = 1, who: str = "Alice") -> int:
    await known(game.clients[who], guid := game.give(template, amount, who))
    return guid


async def wield(game: Game, *names: str) -> None:
    for name in names:
        for item in game.alice.carried(name)[:1]:
            await game.alice.equip(item)


def never() -> bool:
    return False


def has_read(game: Game, kind: type[m.ClientMessage], text: str) -> bool:
    requests = game.server.received("Alice", kind)
    return any(getattr(request, "text", None) == text for request in requests)


def reads_another(game: Game, kind: type[m.ClientMessage]) -> Callable[[], bool]:
    """Gives a test of whether the server has read one more such request since now."""
    before = game.server.received("Alice", kind)
    return lambda: any(
        all(new is not old for old in before) for new in game.server.received("Alice", kind)
    )

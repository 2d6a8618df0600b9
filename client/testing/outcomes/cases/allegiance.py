"""Allegiance."""

import contextlib
from functools import partial

from portalspace import ActionError, Client, Question
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import (
    Call,
    case,
)


async def _swear_to_bob(game: Game, timeout: float | None = None) -> object:
    return await game.alice.swear_allegiance(game.server.guid_of("Bob"), timeout=timeout)


async def _accept_an_oath(bob: Client) -> None:
    def oath() -> Question | None:
        return next((q for q in bob.character.questions if q.kind == "swear_allegiance"), None)

    with contextlib.suppress(ActionError):
        await bob.confirm(await bob.wait_until(oath, timeout=25))


async def _settle_old_oaths(game: Game) -> None:
    """Bob may not yet have answered an earlier round's, or his answer may still be on its way."""
    for question in game.bob.character.questions:
        await game.bob.confirm(question, accept=False)
    for client in game.bob, game.alice:
        await client.appraise(game.server.guid_of("Bob"))


@case("allegiance")
async def swear_allegiance(game: Game) -> Call:
    await _settle_old_oaths(game)
    if game.server.patron_of("Alice"):
        await game.alice.break_allegiance()
    game.start(_accept_an_oath(game.bob))
    return Call(partial(_swear_to_bob, game), partial(game.server.patron_of, "Alice"))


@case("allegiance")
async def break_allegiance(game: Game) -> Call:
    await _settle_old_oaths(game)
    if not game.server.patron_of("Alice"):
        game.start(_accept_an_oath(game.bob))
    await _swear_to_bob(game)
    return Call(game.alice.break_allegiance, lambda: not game.server.patron_of("Alice"))

"""Using and appraising."""

from functools import partial

from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case, give, never, spawn


@case()
async def eat(game: Game) -> Call:
    apples = await give(game, "Apple", 2)
    return Call(partial(game.alice.use, apples), lambda: game.amount(apples) == 1)


@case()
async def unlock(game: Game) -> Call:
    key, box = await give(game, "Iron Key"), await spawn(game, "Strongbox", 1, -4)
    return Call(partial(game.alice.use_on, key, box), lambda: not game.held(key))


@case(succeeds=False)
async def open_what_is_locked(game: Game) -> Call:
    return Call(partial(game.alice.open, await spawn(game, "Strongbox", -2, -2)), never)


@case()
async def appraise(game: Game) -> Call:
    item = await give(game, "Garnet")
    return Call(
        partial(game.alice.appraise, item),
        lambda: any(r.guid == item for r in game.server.received("Alice", m.IdentifyObject)),
        lambda appraisal: appraisal.guid == item,
        only_asks=True,
    )

"""Movement."""

from collections.abc import Awaitable, Callable

from portalspace.sandbox import spot
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case


@case("goal")
async def move_to(game: Game) -> Call:
    return _walk(game, game.alice.move_to)


@case("goal")
async def go_to(game: Game) -> Call:
    return _walk(game, game.alice.go_to)


def _walk(game: Game, verb: Callable[..., Awaitable[None]]) -> Call:
    east = -5 if game.server.position_of("Alice").offset_to(spot()).x < 0 else 5
    goal, alice = spot(east, 1), game.alice
    passed = []

    async def walk(timeout: float | None) -> None:
        await verb(goal, timeout=timeout)
        passed.append(alice.distance_to(goal))

    return Call(walk, lambda: passed and passed[0] < 1.5)

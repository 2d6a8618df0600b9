"""Fellowship."""

from functools import partial

from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import UNKNOWABLE, Call, case, never


async def _lead_alone(game: Game, *, bob_ignores: bool) -> int:
    alice, bob = game.alice, game.server.guid_of("Bob")
    await game.bob.quit_fellowship()
    await game.bob.set_option("ignore_fellowship_requests", bob_ignores)
    if not bob_ignores:
        await game.bob.set_option("automatically_accept_fellowship_requests")
    await alice.quit_fellowship()
    await alice.create_fellowship("Friends")
    return bob


@case("fellowship")
async def recruit(game: Game) -> Call:
    def has_joined() -> object:
        return (
            UNKNOWABLE if game.may_have_lost_evidence else "Bob" in game.server.fellows_of("Alice")
        )

    return Call(partial(game.alice.recruit, await _lead_alone(game, bob_ignores=False)), has_joined)


@case("fellowship", succeeds=False)
async def recruit_the_unwilling(game: Game) -> Call:
    return Call(partial(game.alice.recruit, await _lead_alone(game, bob_ignores=True)), never)


async def _lead_bob(game: Game) -> None:
    await game.alice.recruit(await _lead_alone(game, bob_ignores=False))


def _fellows_are(game: Game, *names: str) -> object:
    if game.may_have_lost_evidence:
        return UNKNOWABLE
    return game.server.fellows_of("Alice") == list(names)


@case("fellowship")
async def dismiss(game: Game) -> Call:
    await _lead_bob(game)
    return Call(partial(game.alice.dismiss, "Bob"), partial(_fellows_are, game, "Alice"))


@case("fellowship")
async def pass_leadership(game: Game) -> Call:
    await _lead_bob(game)
    verb = partial(game.alice.pass_leadership, "Bob")
    return Call(verb, partial(_fellows_are, game, "Bob", "Alice"))

"""Advancement, and messages without a verb."""

from functools import partial

from portalspace.net import messages as m
from portalspace.net.names import Advancement, Skill
from portalspace.sandbox.model.tables import TABLES
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case, has_read


async def award(game: Game, experience: int = 0, skill_credits: int = 0) -> None:
    def means() -> tuple[int, int]:
        return game.alice.character.unspent_experience, game.alice.character.skill_credits

    game.server.award("Alice", experience, skill_credits=skill_credits)
    await game.alice.wait_until(
        lambda: means()[0] >= experience and means()[1] >= skill_credits, timeout=60
    )


def spent_on(game: Game, name: str) -> int:
    record = getattr(game.server.sheet_of("Alice").attributes, name)
    return int(record.experience_spent)


async def _improve(game: Game, name: str, amount: int) -> Call:
    await award(game, 7)
    before = spent_on(game, name)
    return Call(
        partial(game.alice.improve, name, experience=amount),
        lambda: spent_on(game, name) == before + amount,
        lambda spent: spent == amount,
    )


@case("experience")
async def improve_an_attribute(game: Game) -> Call:
    return await _improve(game, "focus", 7)


@case("experience")
async def improve_a_vital(game: Game) -> Call:
    return await _improve(game, "mana", 7)


@case(succeeds=False)
async def improve_beyond_ones_means(game: Game) -> Call:
    return await _improve(game, "strength", 2**30)


async def _train(game: Game, extra: int) -> Call:
    """Raises IndexError, which calls the case off, once all that are for sale are trained."""

    def is_trained(key: int) -> bool:
        return game.server.sheet_of("Alice").skills[key].advancement >= Advancement.TRAINED

    key = [key for key in sorted(TABLES.skills) if not is_trained(key)][-1]
    price = TABLES.skills[key].price.train + extra
    await award(game, skill_credits=price)
    verb = partial(game.alice.train, Skill(key).name, price=price)
    return Call(verb, partial(is_trained, key))


@case("training")
async def train(game: Game) -> Call:
    return await _train(game, 0)


@case("training", succeeds=False)
async def train_at_the_wrong_price(game: Game) -> Call:
    return await _train(game, 1)


@case()
async def send(game: Game) -> Call:
    text = game.unique("Away")
    verb = partial(game.alice.send, m.SetAfkMessage(text))
    return Call(verb, partial(has_read, game, m.SetAfkMessage, text))

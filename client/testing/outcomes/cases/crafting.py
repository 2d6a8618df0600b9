"""Crafting and writing."""

from functools import partial

from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case, give, has_read


@case()
async def salvage(game: Game) -> Call:
    await give(game, "Ust")
    mace = await give(game, "Iron Mace")
    return Call(
        partial(game.alice.salvage, mace),
        lambda: not game.held(mace),
        lambda bags: len(bags) == 1 and bags[0].guid not in game.made and game.held(bags[0].guid),
    )


@case()
async def craft(game: Game) -> Call:
    flour, apple = await give(game, "Flour"), await give(game, "Apple")
    return Call(
        partial(game.alice.craft, flour, apple),
        lambda: not game.held(flour),
        lambda crafted: [item.name for item in crafted.made] == ["Apple Pie"],
    )


@case()
async def tinker(game: Game) -> Call:
    bag, mace = await give(game, "Iron Salvage"), await give(game, "Iron Mace")
    return Call(partial(game.alice.tinker, bag, mace), lambda: not game.held(bag))


@case()
async def recharge(game: Game) -> Call:
    charge, amulet = await give(game, "Mana Charge"), await give(game, "Warding Amulet")
    game.server.set_item_mana(amulet, 40)
    return Call(
        partial(game.alice.recharge, charge, amulet),
        lambda: not game.held(charge),
        lambda points: points == 60,
    )


@case()
async def drain(game: Game) -> Call:
    stone, ring = await give(game, "Mana Stone"), await give(game, "Gold Ring")
    return Call(
        partial(game.alice.drain, stone, ring),
        lambda: not game.held(ring),
        lambda points: points == game.server.item_mana_of(stone),
    )


@case()
async def write_page(game: Game) -> Call:
    book, text = await give(game, "Journal"), game.unique("Day")
    return Call(
        partial(game.alice.write_page, book, text),
        partial(has_read, game, m.BookModifyPage, text),
        lambda page: page == 1,
    )


@case()
async def inscribe(game: Game) -> Call:
    ring, text = await give(game, "Gold Ring"), game.unique("Mine")
    verb = partial(game.alice.inscribe, ring, text)
    return Call(verb, partial(has_read, game, m.SetInscription, text))


@case()
async def delete_page(game: Game) -> Call:
    book = await give(game, "Journal")
    await game.alice.write_page(book, "A slip")
    return Call(
        partial(game.alice.delete_page, book, 1),
        lambda: any(r.guid == book for r in game.server.received("Alice", m.BookDeletePage)),
    )

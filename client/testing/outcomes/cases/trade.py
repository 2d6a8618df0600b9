"""Vendors and trade."""

from functools import partial

from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case, give, reads_another, spawn

GARNET_PRICE = 60


@case()
async def browse(game: Game) -> Call:
    shop = await spawn(game, "Shopkeeper", 3, -1)
    stock = {item.guid for item in game.server.contents_of(shop)}
    return Call(
        partial(game.alice.browse, shop),
        lambda: any(r.guid == shop for r in game.server.received("Alice", m.UseItem)),
        lambda vendor: {ware.guid for ware in vendor.wares} == stock,
        only_asks=True,
    )


@case("bread")
async def buy(game: Game) -> Call:
    await give(game, "Pyreal", 100)
    shop = await spawn(game, "Shopkeeper", 0, 2)
    await game.alice.browse(shop)  # So that what befalls the next request befalls the purchase.

    def bought() -> dict[int, int]:
        bread = (item for item in game.server.inventory_of("Alice") if item.name == "Bread")
        return {item.guid: item.amount for item in bread if item.guid not in game.made}

    return Call(
        partial(game.alice.buy, shop, "Bread", 3),
        bought,
        lambda items: {item.guid: item.stack_size for item in items} == bought(),
    )


@case()
async def sell(game: Game) -> Call:
    item, shop = await give(game, "Garnet"), await spawn(game, "Shopkeeper", -2, 0)
    await game.alice.browse(shop)
    return Call(
        partial(game.alice.sell, shop, item),
        lambda: not game.held(item),
        lambda gain: gain == GARNET_PRICE,
    )


@case(succeeds=False)
async def sell_a_token_too(game: Game) -> Call:
    item, token = await give(game, "Garnet"), await give(game, "Town Token")
    return Call(
        partial(game.alice.sell, await spawn(game, "Shopkeeper", -3, -3), item, token),
        lambda: not game.held(item),
        lambda gain: False,
        lambda sale: sale.pyreals == (0 if game.held(item) else GARNET_PRICE),
    )


async def _open_a_trade(game: Game) -> None:
    alice, bob = game.alice, game.bob
    await alice.set_combat_mode("peace")
    await bob.set_combat_mode("peace")
    await alice.open_trade(game.server.guid_of("Bob"))
    await bob.wait_until(lambda: bob.character.trade, timeout=60)


@case("trade")
async def offer(game: Game) -> Call:
    item = await give(game, "Garnet")
    await _open_a_trade(game)
    return Call(
        partial(game.alice.offer, item),
        lambda: any(r.guid == item for r in game.server.received("Alice", m.AddToTradeRequest)),
        only_asks=True,
    )


@case("trade")
async def accept_trade(game: Game) -> Call:
    alice, item = game.alice, await give(game, "Garnet", who="Bob")
    await _open_a_trade(game)
    await game.bob.offer(item)
    await alice.wait_until(lambda: (trade := alice.character.trade) and trade.theirs, timeout=60)
    game.start(game.bob.accept_trade())
    await alice.wait_until(lambda: (t := alice.character.trade) and t.partner_accepted, timeout=60)
    return Call(
        alice.accept_trade,
        partial(game.held, item),
        lambda gained: [each.guid for each in gained] == [item],
    )


@case("trade")
async def reset_trade(game: Game) -> Call:
    await _open_a_trade(game)
    return Call(game.alice.reset_trade, reads_another(game, m.ResetTradeRequest), only_asks=True)


@case("trade")
async def decline_trade(game: Game) -> Call:
    await _open_a_trade(game)
    was_read = reads_another(game, m.DeclineTradeRequest)
    return Call(game.alice.decline_trade, was_read, only_asks=True)

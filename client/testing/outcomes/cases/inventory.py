"""Items."""

from functools import partial

from portalspace import Reaction
from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import Call, case, give, spawn

_REWARD = "Pyreal", 10


@case()
async def pick_up(game: Game) -> Call:
    item = await spawn(game, "Garnet", 2, 3)
    return Call(
        partial(game.alice.pick_up, item), partial(game.held, item), lambda got: got.guid == item
    )


@case(succeeds=False)
async def pick_up_an_anvil(game: Game) -> Call:
    item = await spawn(game, "Anvil", -1, 1)
    return Call(partial(game.alice.pick_up, item), partial(game.held, item))


@case()
async def move_item(game: Game) -> Call:
    item, pack = await give(game, "Garnet"), await give(game, "Pack")
    return Call(partial(game.alice.move_item, item, pack), partial(game.held, item, pack))


@case()
async def drop(game: Game) -> Call:
    item = await give(game, "Garnet")
    return Call(partial(game.alice.drop, item), lambda: not game.held(item))


@case()
async def drop_some(game: Game) -> Call:
    stack = await give(game, "Hide", 5)
    return Call(partial(game.alice.drop, stack, 2), lambda: game.amount(stack) == 3)


@case(succeeds=False)
async def drop_a_token(game: Game) -> Call:
    item = await give(game, "Town Token")
    return Call(partial(game.alice.drop, item), lambda: not game.held(item))


@case()
async def split(game: Game) -> Call:
    stack = await give(game, "Hide", 9)
    return Call(
        partial(game.alice.split, stack, 4),
        lambda: game.amount(stack) == 5,
        lambda part: part.guid not in game.made and game.amount(part.guid) == 4,
    )


@case()
async def merge(game: Game) -> Call:
    stack, into = await give(game, "Rat Tail", 3), await give(game, "Rat Tail", 4)
    return Call(
        partial(game.alice.merge, stack, into),
        lambda: game.amount(into) == 7,
        lambda moved: moved == 3,
    )


@case(spoils="stack drop_some split merge give_some_to_bob loot eat craft buy shoot")
async def stack(game: Game) -> Call:
    first, second = await give(game, "Quarrel", 3), await give(game, "Quarrel", 4)
    return Call(game.alice.stack, lambda: 7 in (game.amount(first), game.amount(second)))


@case("head")
async def equip(game: Game) -> Call:
    cap = await give(game, "Leather Cap")
    return Call(partial(game.alice.equip, cap), lambda: (item := game.held(cap)) and item.slot)


@case()
async def give_to_bob(game: Game) -> Call:
    item, bob = await give(game, "Garnet"), game.server.guid_of("Bob")
    return Call(partial(game.alice.give, item, bob), partial(game.held, item, "Bob"))


@case()
async def give_some_to_bob(game: Game) -> Call:
    stack, bob = await give(game, "Hide", 5), game.server.guid_of("Bob")
    return Call(partial(game.alice.give, stack, bob, 2), lambda: game.amount(stack) == 3)


@case("collector", spoils="merge stack")
async def give_to_a_collector(game: Game) -> Call:
    """It takes one of the two. Its thanks may come too late to be heard, but not be another's."""
    tails, npc = await give(game, "Rat Tail", 2), await spawn(game, "Collector", 3, 2)

    def is_right(reaction: Reaction) -> bool:
        paid = [(item.name, item.stack_size) for item in reaction.received]
        is_its_own = reaction.said in ((), ("Thank you kindly.",)) and paid in ([], [_REWARD])
        return is_its_own and reaction.taken == 1

    return Call(partial(game.alice.give, tails, npc, 1), lambda: game.amount(tails) == 1, is_right)


@case("collector")
async def show_a_collector(game: Game) -> Call:
    garnet, npc = await give(game, "Garnet"), await spawn(game, "Collector", -3, -1)
    return Call(
        partial(game.alice.give, garnet, npc),
        lambda: any(r.guid == garnet for r in game.server.received("Alice", m.GiveObjectRequest)),
        lambda reaction: game.held(garnet) and not (reaction.taken or reaction.received),
        only_asks=True,
    )


@case("container")
async def loot(game: Game) -> Call:
    chest = await spawn(game, "Chest", -3, 2)
    items = {item.guid for item in game.server.contents_of(chest)}
    game.made += sorted(items)
    return Call(
        partial(game.alice.loot, chest),
        lambda: any(map(game.held, items)),
        lambda haul: {item.guid for item in haul} == items == set(filter(game.held, items)),
        lambda part: {item.guid for item in part} == set(filter(game.held, items)),
    )

"""One case for each way of calling a verb. To add a verb, add a function here.

A case prepares things that no other case touches, so the server's state shows whether its own call
took effect, whatever else is going on. It returns the `Call`, without making it.
"""

import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import attrs

from portalspace import ActionError, AttackResult, Client, Question
from portalspace.net import messages as m
from portalspace.net.names import Advancement, Skill
from portalspace.sandbox import spot
from portalspace.sandbox.model.tables import TABLES
from portalspace.testing.game import Game

HEAL_OTHER, FLAME_BOLT = 5, 27
GARNET_PRICE = 60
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


# Chat and friends


@case()
async def say(game: Game) -> Call:
    text = game.unique("Hello")
    return Call(partial(game.alice.say, text), partial(has_read, game, m.Talk, text))


@case()
async def emote(game: Game) -> Call:
    text = game.unique("waves")
    return Call(partial(game.alice.emote, text), partial(has_read, game, m.Emote, text))


@case()
async def tell(game: Game) -> Call:
    text = game.unique("Psst")
    return Call(partial(game.alice.tell, "Bob", text), partial(has_read, game, m.TellRequest, text))


@case(succeeds=False)
async def tell_nobody(game: Game) -> Call:
    return Call(partial(game.alice.tell, "Nobody", game.unique("Psst")), never)


@case(succeeds=False)
async def say_to_no_vassals(game: Game) -> Call:
    return Call(partial(game.alice.say_on, "vassals", game.unique("Hail")), never)


@case()
async def command(game: Game) -> Call:
    name = game.unique("Ghost")
    return Call(
        partial(game.alice.command, f"reincarnate {name}"),
        partial(has_read, game, m.Talk, f"@reincarnate {name}"),
        lambda lines: list(lines) == [f"There is no {name} in sight."],
    )


@case("squelch")
async def squelch(game: Game) -> Call:
    was_read = reads_another(game, m.ModifyCharacterSquelch)
    verb = game.alice.unsquelch if game.alice.character.squelched else game.alice.squelch
    return Call(partial(verb, "Bob"), was_read)


@case("permission")
async def permit(game: Game) -> Call:
    await game.bob.set_option("accept_corpse_looting_permissions")
    was_read = reads_another(game, m.AddPlayerPermission)
    return Call(partial(game.alice.permit, "Bob"), was_read, only_asks=True)


@case("friends")
async def add_friend(game: Game) -> Call:
    if game.alice.character.friends:
        await game.alice.remove_friend("Bob")

    def is_a_friend() -> object:
        is_online = "Alice" in game.server.players
        return game.server.friends_of("Alice") == ["Bob"] if is_online else UNKNOWABLE

    return Call(
        partial(game.alice.add_friend, "Bob"),
        is_a_friend,
        lambda friend: friend.name == "Bob",
    )


@case(succeeds=False)
async def befriend_nobody(game: Game) -> Call:
    return Call(partial(game.alice.add_friend, "Nobody"), never)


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


# Items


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


# Using and appraising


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


# Crafting and writing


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


# Allegiance


async def _swear_to_bob(game: Game, timeout: float | None = None) -> object:
    return await game.alice.swear_allegiance(game.server.guid_of("Bob"), timeout=timeout)


async def _accept_an_oath(bob: Client) -> None:
    def oath() -> Question | None:
        return next((q for q in bob.character.questions if q.kind == "swear_allegiance"), None)

    with contextlib.suppress(ActionError):
        await bob.confirm(await bob.wait_until(oath, timeout=25))


@case("allegiance")
async def swear_allegiance(game: Game) -> Call:
    if game.server.patron_of("Alice"):
        await game.alice.break_allegiance()
    game.start(_accept_an_oath(game.bob))
    return Call(partial(_swear_to_bob, game), partial(game.server.patron_of, "Alice"))


@case("allegiance")
async def break_allegiance(game: Game) -> Call:
    if not game.server.patron_of("Alice"):
        game.start(_accept_an_oath(game.bob))
    await _swear_to_bob(game)
    return Call(game.alice.break_allegiance, lambda: not game.server.patron_of("Alice"))


# Vendors and trade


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


# Combat and magic


async def _attack(game: Game, east: float, north: float, *weapons: str) -> Call:
    cow = await spawn(game, "Cow", east, north)
    await wield(game, *weapons)
    full = game.health(cow)

    def was_attacked() -> bool:
        kinds = m.TargetedMeleeAttack, m.TargetedMissileAttack
        requests = game.server.received("Alice")
        return any(isinstance(each, kinds) and each.target_guid == cow for each in requests)

    def is_right(result: AttackResult) -> bool:
        blows = result.hits + result.misses + result.killed
        return blows > 0 and (
            result.damage <= full - game.health(cow) or game.may_have_lost_evidence
        )

    return Call(
        partial(game.alice.attack, cow),
        was_attacked,
        is_right,
        lambda part: not part.killed,
        only_asks=True,
    )


@case("weapon")
async def attack(game: Game) -> Call:
    return await _attack(game, 2, -2, "Training Sword")


@case("weapon")
async def shoot(game: Game) -> Call:
    return await _attack(game, -12, 9, "Training Bow", "Arrow")


@case("weapon")
async def kill(game: Game) -> Call:
    rat = await spawn(game, "Rat", -2, 2)
    await wield(game, "Training Sword")
    return Call(
        partial(game.alice.kill, rat),
        lambda: not game.health(rat),
        lambda result: result.killed,
        lambda part: not part.killed,
    )


@case("weapon")
async def heal(game: Game) -> Call:
    rat = await spawn(game, "Rat", 4, 4)
    game.server.hurt(rat, 5)
    wounded = game.health(rat)
    await wield(game, "Training Wand")
    return Call(partial(game.alice.cast, HEAL_OTHER, rat), lambda: game.health(rat) > wounded)


@case("weapon")
async def bolt(game: Game) -> Call:
    cow = await spawn(game, "Cow", 9, 14)
    full = game.health(cow)
    await wield(game, "Training Wand")

    def was_burnt() -> object:
        return game.health(cow) < full or (game.may_have_lost_evidence and UNKNOWABLE)

    return Call(partial(game.alice.cast, FLAME_BOLT, cow), was_burnt, lags=True)


# Movement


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


# Advancement, and messages without a verb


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

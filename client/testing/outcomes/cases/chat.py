"""Chat and friends."""

from functools import partial

from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import (
    UNKNOWABLE,
    Call,
    case,
    has_read,
    never,
    reads_another,
)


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

"""What can happen to Alice while her calls are under way. None of it is a case's own effect."""

import contextlib
from collections.abc import Callable, Coroutine
from typing import Any

from portalspace import ActionError
from portalspace.net import messages as m
from portalspace.net.names import ChatType
from portalspace.sandbox import spot
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import give

LATE_BY = 4.0

Disturbance = Callable[[Game], Coroutine[Any, Any, None]]

DISTURBANCES: dict[str, Disturbance] = {}


def disturbance(disturb: Disturbance) -> Disturbance:
    async def if_possible(game: Game) -> None:
        with contextlib.suppress(ActionError, LookupError):
            await disturb(game)

    DISTURBANCES[disturb.__name__] = if_possible
    return disturb


async def _stall(game: Game, seconds: float, *, inbound: bool, outbound: bool) -> None:
    game.server.blackout(inbound=inbound, outbound=outbound)
    await game.alice.sleep(seconds)
    game.server.blackout(inbound=False, outbound=False)


@disturbance
async def requests_stall(game: Game) -> None:
    await _stall(game, 3.0, inbound=True, outbound=False)


@disturbance
async def answers_stall(game: Game) -> None:
    await _stall(game, 3.0, inbound=False, outbound=True)


@disturbance
async def answers_stall_for_long(game: Game) -> None:
    await _stall(game, 23.0, inbound=False, outbound=True)


@disturbance
async def the_server_is_late(game: Game) -> None:
    game.server.fail_next_action("Alice", "late", delay=LATE_BY)


@disturbance
async def the_server_refuses(game: Game) -> None:
    game.server.fail_next_action("Alice", "error")


@disturbance
async def the_server_is_silent(game: Game) -> None:
    game.server.fail_next_action("Alice", "silence")


@disturbance
async def an_old_spell_is_resisted(game: Game) -> None:
    game.server.send("Alice", m.SystemChat("Drudge resists your spell", ChatType.MAGIC))


@disturbance
async def bob_gives_bread(game: Game) -> None:
    await game.bob.give(await give(game, "Bread", 3, "Bob"), game.server.guid_of("Alice"))


@disturbance
async def bob_gives_pyreals(game: Game) -> None:
    await game.bob.give(await give(game, "Pyreal", 200, "Bob"), game.server.guid_of("Alice"))


@disturbance
async def bob_talks(game: Game) -> None:
    await game.bob.tell("Alice", "Psst")
    await game.bob.say("Hello")


@disturbance
async def bob_hides(game: Game) -> None:
    await game.bob.set_option("appear_offline")
    await game.bob.set_option("appear_offline", False)


@disturbance
async def bob_closes_the_trade(game: Game) -> None:
    await game.bob.close_trade()


@disturbance
async def bob_shoots(game: Game) -> None:
    bob, rat = game.bob, game.spawn("Rat", 14, -14)
    for name in ("Training Bow", "Arrow"):
        await bob.equip(bob.carried(name)[0])
    await bob.wait_until(lambda: rat in bob.entities, timeout=60)
    await bob.attack(rat)


@disturbance
async def alice_stops(game: Game) -> None:
    await game.alice.stop()


@disturbance
async def alice_is_teleported(game: Game) -> None:
    game.alice_was_removed = True
    game.server.teleport("Alice", spot(1, -1))


@disturbance
async def alice_dies(game: Game) -> None:
    game.alice_was_removed = True
    game.server.hurt("Alice", 10_000)


@disturbance
async def alice_is_kicked(game: Game) -> None:
    """Only from the world, because a client rightly takes a boot during its login as final."""
    if game.alice.in_world and not game.server.in_portal_space("Alice"):
        game.alice_was_removed = True
        game.server.kick("Alice")

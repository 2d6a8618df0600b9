"""Portals and recalls."""

import contextlib
from collections.abc import Callable
from functools import partial

from portalspace import Arrived, Position
from portalspace.sandbox import spot
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import UNKNOWABLE, Call, case, never, spawn

_GREEN = spot(-7, -7)


def _arrives_at(game: Game, place: Position) -> Callable[[], object]:
    """Gives a test of whether the server has put Alice there since now."""
    game.alice_was_removed = True
    arrivals = game.alice.events(Arrived)
    places: list[Position | None] = []

    def has_arrived() -> object:
        places.extend(each.entity.reported_position for each in iter(arrivals.poll, None))
        if game.has_new_login:  # It ends in an arrival too, wherever she last stood.
            return UNKNOWABLE
        return any(each and each.distance_to(place) < 0.5 for each in places)

    return has_arrived


async def _portal(game: Game, name: str, east: float, **traits: str) -> int:
    """It stands aside, where no other case's walk touches it."""
    with contextlib.suppress(ValueError):  # An earlier round has defined it.
        game.server.define(name, "Portal to Town", destination=_GREEN, **traits)
    return await spawn(game, name, east, -22)


@case("teleport")
async def take_a_portal(game: Game) -> Call:
    portal = await _portal(game, "Portal to the Green", 0)
    return Call(partial(game.alice.use, portal), _arrives_at(game, _GREEN))


@case("teleport", succeeds=False)
async def take_a_barred_portal(game: Game) -> Call:
    portal = await _portal(game, "Barred Portal", -8, needs="a quest")
    return Call(partial(game.alice.use, portal), never)


@case("teleport")
async def recall(game: Game) -> Call:
    """A life stone is used first, so that a death does not lead to the marketplace too."""
    await game.alice.use(await spawn(game, "Life Stone", -9, 9))
    return Call(partial(game.alice.recall, "marketplace"), _arrives_at(game, spot()))


@case(succeeds=False)
async def recall_to_no_house(game: Game) -> Call:
    return Call(partial(game.alice.recall, "house"), never)

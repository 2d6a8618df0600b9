"""Combat and magic."""

from functools import partial

from portalspace import AttackResult
from portalspace.net import messages as m
from portalspace.testing.game import Game
from portalspace.testing.outcomes.cases.base import UNKNOWABLE, Call, case, spawn, wield

HEAL_OTHER, FLAME_BOLT = 5, 27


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

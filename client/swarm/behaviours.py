"""What a client does once it is in the world."""

import abc
import contextlib
import math
import random
from collections.abc import Awaitable, Callable

import trio

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import (
    ActionError,
    ActionRefused,
    ConfigError,
    NotInWorld,
    TargetGone,
)
from portalspace.api.client import Bot, Client
from portalspace.hosting.user_code import load_bot
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

RANGE = 25.0
"""Metres that a wanderer strays from where it began."""

HUNTING_RANGE = 80.0
LEG = 200.0
"""Metres in each leg of a journey. A landblock is 192 m wide, so each leg enters another."""

_PAUSE = (2.0, 10.0)
_LEGS_IN_A_JOURNEY = 4
_DYING_TIME = 3.0
_USABLE_NEARBY = 0x20
_LINES = ("Hail!", "Fine weather today.", "Anyone for a hunt?", "Which way to the lifestone?")


def find_behaviour(name: str, seed: int) -> Bot:
    """`idle`, `wander`, `hunt`, `travel` or `FILE.py:FUNC`."""
    players: dict[str, type[_Player]] = {"wander": _Wanderer, "hunt": _Hunter, "travel": _Traveller}
    match name.strip().lower():
        case "idle":
            return idle
        case known if known in players:
            return _BuiltIn(players[known], seed)
        case other if ":" not in other:
            choices = ", ".join(["idle", *players])
            raise ConfigError(f"a behaviour is {choices} or FILE.py:FUNC, not {name!r}")
    return load_bot(name)


async def idle(bot: Client) -> None:
    """Keeping the session alive takes no help."""


class _Player(abc.ABC):
    def __init__(self, bot: Client, seed: int) -> None:
        self._bot = bot
        self._home = self._here
        self._random = random.Random(f"{seed} {bot.account}")

    @abc.abstractmethod
    async def take_turn(self) -> None: ...

    @property
    def _here(self) -> Position:
        position = self._bot.player.position
        assert position is not None
        return position

    def _near_home(self, metres: float, kind: Kind | None = None) -> list[Entity]:
        def is_near(thing: Entity) -> bool:
            return thing.position is not None and self._home.distance_to(thing.position) <= metres

        return self._bot.find(kind=kind, where=is_near)

    async def _stroll(self, metres: float = RANGE) -> None:
        goal = _towards(
            self._home, self._random.uniform(0, math.tau), self._random.uniform(0, metres)
        )
        await self._bot.move_to(goal if goal.is_valid else self._home)


class _BuiltIn:
    """After an error or a reconnect it is called again, and each player keeps its home."""

    def __init__(self, kind: type[_Player], seed: int) -> None:
        self._kind, self._seed = kind, seed
        self._players: dict[str, _Player] = {}

    async def __call__(self, bot: Client) -> None:
        if bot.account not in self._players:
            self._players[bot.account] = self._kind(bot, self._seed)
        while True:
            with contextlib.suppress(ActionRefused, TargetGone):  # someone else got there first
                await self._players[bot.account].take_turn()


class _Hunter(_Player):
    """Kills the monsters near home, and looks through each corpse for money."""

    async def take_turn(self) -> None:
        bot = self._bot
        await trio.sleep(self._random.uniform(1, 3))
        if bot.character.dead or bot.character.health.fraction < 0.5:
            return
        if self._home.distance_to(self._here) > 2 * HUNTING_RANGE:
            self._home = self._here  # it has died, and come back somewhere else
        monsters = self._near_home(HUNTING_RANGE, Kind.MONSTER)
        if not monsters:
            await self._stroll(HUNTING_RANGE)
            return
        prey = self._random.choice(monsters[:3])
        old = {corpse.guid for corpse in bot.find(kind=Kind.CORPSE)}
        if not (await bot.kill(prey)).killed:
            return
        await trio.sleep(_DYING_TIME)
        if corpse := bot.nearest(kind=Kind.CORPSE, within=5, where=lambda it: it.guid not in old):
            await bot.loot(corpse, lambda item: item.name == "Pyreal")


class _Traveller(_Player):
    """Runs across country, takes any portal on the way, and recalls at the end of each journey."""

    async def take_turn(self) -> None:
        bot, bearing = self._bot, self._random.uniform(0, math.tau)
        await trio.sleep(self._random.uniform(*_PAUSE))
        for _ in range(_LEGS_IN_A_JOURNEY):
            try:
                await self._travel_one_leg(bearing)
            except NotInWorld:
                raise
            except ActionError:  # the way is blocked, or the portal will not have it
                bearing += math.tau / 4
        await bot.recall()

    async def _travel_one_leg(self, bearing: float) -> None:
        bot = self._bot
        if (goal := _towards(self._here, bearing, LEG)).is_valid and not self._here.indoors:
            await bot.move_to(goal)
        if portal := bot.nearest(kind=Kind.PORTAL, within=LEG / 4):
            await bot.use(portal)


class _Wanderer(_Player):
    """Mostly walks about. It takes nothing, starts no fight, and uses no portal or lifestone."""

    async def take_turn(self) -> None:
        pastimes: dict[Callable[[], Awaitable[None]], int] = {
            self._stroll: 10,
            self._chat: 3,
            self._look: 3,
            self._use: 3,
            self._jump: 1,
        }
        await trio.sleep(self._random.uniform(*_PAUSE))
        (pastime,) = self._random.choices(list(pastimes), list(pastimes.values()))
        await pastime()

    async def _chat(self) -> None:
        await self._bot.say(self._random.choice(_LINES))

    async def _look(self) -> None:
        await self._bot.appraise(self._random.choice(self._near_home(RANGE) or [self._bot.player]))

    async def _jump(self) -> None:
        await self._bot.jump(self._random.uniform(0.2, 1.0))

    async def _use(self) -> None:
        kinds = (Kind.VENDOR, Kind.CONTAINER, Kind.NPC, Kind.DOOR, Kind.FIXTURE)
        usable = [
            thing
            for thing in self._near_home(RANGE)
            if thing.kind in kinds and (thing.description.usable or 0) & _USABLE_NEARBY
        ]
        if not usable:
            return
        thing = self._random.choice(usable)
        if thing.kind is Kind.VENDOR:
            await self._bot.browse(thing)
        elif thing.kind is Kind.CONTAINER:
            await self._bot.open(thing)
            await self._bot.close_container()
        else:
            await self._bot.use(thing)


def _towards(start: Position, bearing: float, metres: float) -> Position:
    return start.moved(Vec3(metres * math.sin(bearing), metres * math.cos(bearing)))

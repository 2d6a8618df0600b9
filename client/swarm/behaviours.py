"""What a client does once it is in the world."""

import contextlib
import math
import random

import trio

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, ConfigError, TargetGone
from portalspace.api.client import Bot, Client
from portalspace.hosting.user_code import load_bot
from portalspace.world.vectors import Vec3

RANGE = 25.0
"""Metres that a wanderer strays from where it began."""

_PAUSE = (2.0, 10.0)
_USABLE_NEARBY = 0x20
_LINES = ("Hail!", "Fine weather today.", "Anyone for a hunt?", "Which way to the lifestone?")


def find_behaviour(name: str, seed: int) -> Bot:
    """`idle`, `wander` or `FILE.py:FUNC`."""
    match name.strip().lower():
        case "idle":
            return idle
        case "wander":
            return Wander(seed)
        case other if ":" not in other:
            raise ConfigError(f"a behaviour is idle, wander or FILE.py:FUNC, not {name!r}")
    return load_bot(name)


async def idle(bot: Client) -> None:
    """Keeping the session alive takes no help."""


class Wander:
    """Mostly walks about. It takes nothing, starts no fight, and uses no portal or lifestone."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._wanderers: dict[str, _Wanderer] = {}

    async def __call__(self, bot: Client) -> None:
        """After an error or a reconnect it is called again, and keeps its home."""
        if bot.account not in self._wanderers:
            self._wanderers[bot.account] = _Wanderer(bot, self._seed)
        await self._wanderers[bot.account].roam()


class _Wanderer:
    def __init__(self, bot: Client, seed: int) -> None:
        assert bot.player.position is not None
        self._bot, self._home = bot, bot.player.position
        self._random = random.Random(f"{seed} {bot.account}")

    async def roam(self) -> None:
        pastimes = {self._stroll: 10, self._chat: 3, self._look: 3, self._use: 3, self._jump: 1}
        while True:
            await trio.sleep(self._random.uniform(*_PAUSE))
            (pastime,) = self._random.choices(list(pastimes), list(pastimes.values()))
            with contextlib.suppress(ActionRefused, TargetGone):  # someone else got there first
                await pastime()

    async def _stroll(self) -> None:
        bearing, distance = self._random.uniform(0, math.tau), self._random.uniform(0, RANGE)
        goal = self._home.moved(Vec3(distance * math.sin(bearing), distance * math.cos(bearing)))
        await self._bot.move_to(goal if goal.is_valid else self._home)

    async def _chat(self) -> None:
        await self._bot.say(self._random.choice(_LINES))

    async def _look(self) -> None:
        await self._bot.appraise(self._random.choice(self._nearby() or [self._bot.player]))

    async def _jump(self) -> None:
        await self._bot.jump(self._random.uniform(0.2, 1.0))

    async def _use(self) -> None:
        kinds = (Kind.VENDOR, Kind.CONTAINER, Kind.NPC, Kind.DOOR, Kind.FIXTURE)
        usable = [
            thing
            for thing in self._nearby()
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

    def _nearby(self) -> list[Entity]:
        return self._bot.find(
            where=lambda thing: thing.position and self._home.distance_to(thing.position) <= RANGE
        )

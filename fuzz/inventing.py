"""Invents well-formed messages about a few objects, full of values that no sane sender would use.

An input is a run of steps with `BREAK` between them, so that a mutation spoils only one.
"""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import attrs

from portalspace.net import messages as m
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.net.messages.samples import sample

BREAK = b"\xfe\xedSTEP"
MOST_STEPS = 32

_FLOATS = (0.0, -0.0, 1e-45, 0.5, 1.0, -1.0, 5.0, 99.0, 1e6, 3e38, -3e38)
_NOT_FINITE = (math.inf, -math.inf, math.nan)
_COMMANDS = (0x03, 0x05, 0x06, 0x07, 0x0D, 0x0F, 0x11, 0x3D, 0x87)


def steps_of(data: bytes) -> list[bytes]:
    return data.split(BREAK)[:MOST_STEPS]


def with_steps(data: bytes, step: Callable[[Random], bytes], random: Random) -> bytes:
    """Several at once, since setting the stage costs more than a step does."""
    steps = steps_of(data)
    for _ in range(random.randint(1, MOST_STEPS // 2)):
        steps.insert(random.randint(0, len(steps)), step(random))
    return BREAK.join(steps)


@attrs.frozen
class Inventor:
    """Messages name these GUIDs, whether or not their kind suits, and happen around `place`."""

    guids: Sequence[int]
    place: Position

    def payload(self, cls: type[m.Message], random: Random) -> bytes:
        while True:
            with contextlib.suppress(m.UnencodableMessage):
                return m.encode(self._spoil("", sample(cls, random), random))

    def _spoil(self, name: str, value: Any, random: Random) -> Any:
        match value:
            case bool():
                return value
            case int():
                return self._whole_number(name, value, random)
            case float():
                return _number(random)
            case Vec3():
                return Vec3(*(_number(random) for _ in "xyz"))
            case Position() if random.random() < 0.8:
                return self.place.moved(Vec3(*(random.choice((0, 0, 2, -30, 150)) for _ in "xyz")))
            case Position():
                origin = self._spoil(name, value.origin, random)
                return Position(self._whole_number("cell", value.cell, random), origin)
            case tuple() if type(value) is tuple:
                return tuple(self._spoil(name, each, random) for each in value)
            case Mapping():
                return {
                    self._spoil("key", key, random): self._spoil(name, each, random)
                    for key, each in value.items()
                }
        if not attrs.has(type(value)):
            return value
        fields = attrs.asdict(value, recurse=False).items()
        return attrs.evolve(value, **{key: self._spoil(key, each, random) for key, each in fields})

    def _whole_number(self, name: str, value: int, random: Random) -> int:
        if name.endswith("guid"):
            return random.choice(self.guids)
        if name.endswith("instance_seq"):
            return int(random.random() < 0.1)
        if name.endswith("_seq"):
            return random.randrange(4)
        if name.endswith("command"):
            return random.choice(_COMMANDS)
        if name == "cell":
            return random.choice((self.place.cell, self.place.cell | 0x100, value))
        return random.choice((value, random.randrange(8), random.randrange(48)))


def _number(random: Random) -> float:
    return random.choice(_NOT_FINITE if random.random() < 0.15 else _FLOATS)

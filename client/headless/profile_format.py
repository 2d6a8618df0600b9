"""The shape of a profile: a TOML file that describes a bot."""

from pathlib import Path
from typing import Annotated

import attrs

from portalspace.headless.structuring import (
    BadMember,
    Text,
    number,
    one_of,
    plain_text,
    structure,
    whole_number,
)
from portalspace.kit.parts.tactics import HEIGHTS
from portalspace.world.position import InvalidPosition, Position

VERSION = 1


def _spell(value: object) -> int | str:
    if isinstance(value, str) and not value.strip().isdecimal():
        return plain_text(value)
    return whole_number(1, 0xFFFF)(value)


def _place(value: object) -> Position:
    """Map coordinates have no height, and cannot name a dungeon."""
    try:
        text = structure(value, str)
        if Position.parse(text) == Position.parse(text, height=1.0):
            return Position.parse(text)
    except InvalidPosition:
        pass
    raise BadMember('must be a place as /loc shows it, such as "0x7F7F001D [91 106 20]"')


_Spell = Annotated[int | str, _spell]
_Share = Annotated[float, number(0, 1)]
_Metres = Annotated[float, number(1, 200)]
_Minutes = Annotated[float, number(0, 24 * 60)]
_Place = Annotated[Position | None, _place]


@attrs.frozen
class Patrol:
    route: Path
    start: _Place = None


@attrs.frozen
class Fight:
    weapon: Text | None = None
    spell: Annotated[int | str | None, _spell] = None
    power: _Share = 0.5
    height: Annotated[str, one_of(*HEIGHTS)] = "medium"


@attrs.frozen
class Hunt:
    prey: list[Text] = attrs.Factory(list)
    within: _Metres = 15.0


@attrs.frozen
class Vital:
    below: _Share = 0.6
    items: list[Text] = attrs.Factory(list)
    spells: list[_Spell] = attrs.Factory(list)
    rest: _Share = 0.2


@attrs.frozen
class Buffs:
    spells: list[_Spell]
    early: _Minutes = 2.0


@attrs.frozen
class Loot:
    profile: Path | None = None
    keep: list[Text] = attrs.Factory(list)
    within: _Metres = 20.0


@attrs.frozen
class Sell:
    vendor: Text
    at: _Place = None
    slots: Annotated[int, whole_number(1, 1000)] = 20
    burden: Annotated[float, number(0, 3)] = 1.0


@attrs.frozen
class Restock:
    vendor: Text
    stock: dict[str, Annotated[int, whole_number(1, 100_000)]]
    at: _Place = None
    below: _Share = 0.25


@attrs.frozen
class Recharge:
    below: _Share = 0.3


@attrs.frozen
class Death:
    limit: Annotated[int, whole_number(1, 1000)] = 3
    minutes: Annotated[float, number(1, 24 * 60)] = 60.0


@attrs.frozen
class Tells:
    pause: _Minutes = 5.0


@attrs.frozen
class Document:
    version: Annotated[int, whole_number(VERSION, VERSION)]
    atlas: Path | None = None
    patrol: Patrol | None = None
    fight: Fight = Fight()
    hunt: Hunt | None = None
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital | None = None
    buffs: Buffs | None = None
    loot: Loot | None = None
    sell: Sell | None = None
    restock: list[Restock] = attrs.Factory(list)
    recharge: Recharge | None = None
    death: Death = Death()
    tells: Tells | None = None

"""A character's settings, which the server keeps between logins."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction
from portalspace.net.messages.codec.errors import UnencodableMessage
from portalspace.net.messages.codec.fields import (
    EMPTY,
    F64,
    I32,
    U16,
    U32,
    Bool,
    Guid,
    If,
    Record,
    Rest,
    Str,
    record,
)
from portalspace.net.messages.codec.kinds import (
    Governed,
    read_items,
    write_items,
)
from portalspace.net.messages.codec.plan import kind_of


@record
class Shortcut(Record):
    index: U32
    guid: Guid
    spell: U16 = 0
    layer: U16 = 0


class _SpellBars(Governed):
    """One list of spells, or five, seven or eight if a flag says so."""

    _FLAGS: ClassVar[Mapping[int, int]] = {8: 0x400, 7: 0x10, 5: 0x4, 1: 0}
    _bar = kind_of(tuple[U32, ...])

    def read(self, data: bytes, at: int, word: int) -> tuple[tuple[tuple[int, ...], ...], int]:
        count = next(count for count, flag in self._FLAGS.items() if word & flag == flag)
        return read_items(self._bar, count, data, at)

    def bits(self, value: Sequence[Sequence[int]]) -> int:
        if len(value) not in self._FLAGS:
            raise UnencodableMessage(f"there can be 1, 5, 7 or 8 bars, not {len(value)}")
        return self._FLAGS[len(value)]

    def write(self, out: bytearray, value: Sequence[Sequence[int]]) -> None:
        write_items(self._bar, out, value)


@record(kw_only=True)
class OptionQualities(Record):
    _flags: ClassVar[U32]
    ints: Annotated[Mapping[U32, I32], If(0x1)] = EMPTY
    bools: Annotated[Mapping[U32, Bool], If(0x2)] = EMPTY
    floats: Annotated[Mapping[U32, F64], If(0x4)] = EMPTY
    strings: Annotated[Mapping[U32, Str], If(0x8)] = EMPTY


@record(kw_only=True)
class Options(Record):
    """`names.CharacterOption` finds its bit in `options1` or `options2`."""

    _flags: ClassVar[U32]
    options1: U32 = 0
    shortcuts: Annotated[tuple[Shortcut, ...], If(0x1)] = ()
    spell_bars: Annotated[tuple[tuple[int, ...], ...], _SpellBars()] = ((),) * 8
    desired_components: Annotated[Mapping[U32, I32], If(0x8)] = EMPTY
    spellbook_filters: Annotated[U32 | None, If(0x20)] = None
    options2: Annotated[U32 | None, If(0x40)] = None
    timestamp_format: Annotated[Str | None, If(0x80)] = None
    qualities: Annotated[OptionQualities | None, If(0x100)] = None
    window_layout: Annotated[Rest, If(0x200)] = b""


@record
class SetCharacterOptions(GameAction):
    subtype = 0x01A1
    options: Options


@record
class SetSingleCharacterOption(GameAction):
    subtype = 0x0005
    option: U32
    value: Bool


@record
class AddShortcut(GameAction):
    subtype = 0x019C
    shortcut: Shortcut


@record
class RemoveShortcut(GameAction):
    subtype = 0x019D
    index: U32


@record
class AddSpellFavorite(GameAction):
    subtype = 0x01E3
    spell: U32
    index: U32 = 0
    bar: U32 = 0


@record
class RemoveSpellFavorite(GameAction):
    subtype = 0x01E4
    spell: U32
    bar: U32 = 0


@record
class SpellbookFilter(GameAction):
    subtype = 0x0286
    filters: U32


@record
class SetDesiredComponentLevel(GameAction):
    subtype = 0x0224
    wcid: U32
    amount: U32

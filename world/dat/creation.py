"""Reads and writes the portal file's rules for new characters, and its banned words.

Only the number of each part of a character's looks is kept, since nothing here draws them.
"""

from collections.abc import Callable, Collection
from typing import TypeVar

from immutables import Map

from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.position import Position
from portalspace.world.rules.creation import Choices, Creation, Heritage, Sex, Template, Town
from portalspace.world.rules.skills import Price

CREATION_ID = 0x0E000002
BANNED_WORDS_ID = 0x0E00001E

T = TypeVar("T")


def parse_creation(cursor: Cursor) -> Creation:
    cursor.u32()  # its id again
    towns = _list(cursor, lambda _: Town(_name(cursor), _list(cursor, _place)))
    cursor.take(1)
    return Creation(towns, Map(_list(cursor, lambda _: (cursor.u32(), _heritage(cursor)))))


def write_creation(pen: Pen, rules: Creation) -> None:
    pen.u32(CREATION_ID)
    for town in _counted(pen, rules.towns):
        _write_name(pen, town.name)
        for place in _counted(pen, town.places):
            pen.pack("I7f", place.cell, *place.origin, *place.rotation)
    pen.pack("B", 1)
    for key in _counted(pen, sorted(rules.heritages)):
        pen.u32(key)
        _write_heritage(pen, rules.heritages[key])


def parse_banned_words(cursor: Cursor) -> tuple[str, ...]:
    """The table has several lists, and ACE uses only the first."""
    (lists,) = cursor.unpack("xB")
    if not lists:
        return ()
    cursor.take(10)
    return cursor.items(_name)


def write_banned_words(pen: Pen, patterns: tuple[str, ...]) -> None:
    pen.pack("2BI6x", 1, 1, 1)
    pen.items(patterns, _write_name)


def _list(cursor: Cursor, read: Callable[[Cursor], T]) -> tuple[T, ...]:
    return tuple(read(cursor) for _ in range(cursor.packed_count()))


def _counted(pen: Pen, items: Collection[T]) -> Collection[T]:
    pen.packed_count(len(items))
    return items


def _write_numbers(pen: Pen, numbers: Collection[int]) -> None:
    pen.pack(f"{len(numbers)}I", *_counted(pen, numbers))


def _name(cursor: Cursor) -> str:
    return cursor.take(cursor.packed_count()).decode("cp1252", errors="replace")


def _write_name(pen: Pen, name: str) -> None:
    pen.data += bytes(_counted(pen, name.encode("cp1252")))


def _place(cursor: Cursor) -> Position:
    return Position(cursor.u32(), *cursor.frame())


def _heritage(cursor: Cursor) -> Heritage:
    name = _name(cursor)
    attribute_credits, skill_credits = cursor.unpack("12x2I")
    towns = _list(cursor, Cursor.u32)
    _list(cursor, Cursor.u32)  # the other towns
    prices = _list(cursor, lambda _: (cursor.u32(), Price(*cursor.unpack("2i"))))
    templates = _list(cursor, _template)
    cursor.take(1)
    sexes = _list(cursor, lambda _: (cursor.u32(), _sex(cursor)))
    return Heritage(
        name, attribute_credits, skill_credits, templates, Map(sexes), towns, Map(prices)
    )


def _write_heritage(pen: Pen, heritage: Heritage) -> None:
    _write_name(pen, heritage.name)
    pen.pack("12x2I", heritage.attribute_credits, heritage.skill_credits)
    _write_numbers(pen, heritage.towns)
    _write_numbers(pen, ())
    for skill in _counted(pen, heritage.prices):
        pen.pack("I2i", skill, *heritage.prices[skill])
    for template in _counted(pen, heritage.templates):
        _write_name(pen, template.name)
        pen.pack("8x6I", *template.attributes)
        _write_numbers(pen, template.trained)
        _write_numbers(pen, template.specialized)
    pen.pack("B", 1)
    for key in _counted(pen, sorted(heritage.sexes)):
        pen.u32(key)
        _write_sex(pen, heritage.sexes[key])


def _template(cursor: Cursor) -> Template:
    name, attributes = _name(cursor), cursor.unpack("8x6I")
    return Template(name, attributes, _list(cursor, Cursor.u32), _list(cursor, Cursor.u32))


# What one choice of each kind is made of: a name, so many bytes, and so many looks.
_GARMENT = (True, 8, 0)
_CHOICES = {
    "hair_color": (False, 4, 0),
    "hair_style": (False, 9, 1),
    "eye_color": (False, 4, 0),
    "eyes": (False, 8, 2),
    "nose": (False, 4, 1),
    "mouth": (False, 4, 1),
    "headgear_style": _GARMENT,
    "shirt_style": _GARMENT,
    "pants_style": _GARMENT,
    "footwear_style": _GARMENT,
    "clothing_colors": (False, 4, 0),
}
_BODY = (False, 36, 1)


def _sex(cursor: Cursor) -> Sex:
    name, counts = _name(cursor), {}
    _skip_choice(cursor, *_BODY)
    for part, layout in _CHOICES.items():
        counts[part] = cursor.packed_count()
        for _ in range(counts[part]):
            _skip_choice(cursor, *layout)
    return Sex(name, Choices(**counts))


def _write_sex(pen: Pen, sex: Sex) -> None:
    _write_name(pen, sex.name)
    _write_blank_choice(pen, *_BODY)
    for part, layout in _CHOICES.items():
        for _ in _counted(pen, range(getattr(sex.choices, part))):
            _write_blank_choice(pen, *layout)


def _skip_choice(cursor: Cursor, named: bool, size: int, looks: int) -> None:
    if named:
        _name(cursor)
    cursor.take(size)
    for _ in range(looks):
        _skip_look(cursor)


def _write_blank_choice(pen: Pen, named: bool, size: int, looks: int) -> None:
    pen.pack(f"{named + size}x")
    for _ in range(looks):
        pen.align()
        pen.pack("B3x", 0x11)


def _skip_look(cursor: Cursor) -> None:
    """Changes of palette, texture and model. In these layouts, `i` is an id and `b` a byte."""
    cursor.align()
    palettes, textures, models = cursor.unpack("x3B")
    for field in "i" * bool(palettes) + "ibb" * palettes + "bii" * textures + "bi" * models:
        if field == "b":
            cursor.take(1)
        elif cursor.u16() & 0x8000:
            cursor.take(2)
    cursor.align()

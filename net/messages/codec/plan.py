"""Reads a record's annotations into slots, and those into a reader and a writer."""

import inspect
import struct
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Union, cast, get_args, get_origin

import attrs

from portalspace.net.messages.codec.errors import UnencodableMessage
from portalspace.net.messages.codec.kinds import (
    WORD,
    Counted,
    Governed,
    Hashed,
    Kind,
    Listed,
    Padding,
    SizeOfRest,
)
from portalspace.net.messages.codec.reader import compile_reader
from portalspace.net.messages.codec.record import Record
from portalspace.net.messages.codec.slots import Count, If, Slot, Trailing


class Layout(Kind):
    """The codec of one record class, worked out on first use."""

    def __init__(self, cls: type[Record]) -> None:
        self.cls = cls

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(_slots(self.cls))

    @cached_property
    def reader(self) -> Callable[[bytes, int], tuple[Any, int]]:
        return compile_reader(self.cls, self.slots)

    def read(self, data: bytes, at: int) -> tuple[Any, int]:
        return self.reader(data, at)

    @cached_property
    def _constants(self) -> dict[str, int]:
        return {slot.name: slot.default for slot in self.slots if slot.wire_only}

    @cached_property
    def _contributors(self) -> list[Slot]:
        # Last first, so that a word which is itself optional is complete before it is tested.
        return [slot for slot in reversed(self.slots) if slot.word]

    def words(self, value: Record) -> dict[str, int]:
        """The flag words, counts and constants that `value` implies."""
        words = self._constants.copy()
        for slot in self._contributors:
            held = words[slot.name] if slot.wire_only else getattr(value, slot.name)
            try:
                words[slot.word] |= slot.bits(held)
            except UnencodableMessage as error:
                raise self._misfit(slot, error) from None
        return words

    def write(self, out: bytearray, value: Record) -> None:
        words = self.words(value)
        sizes = []
        for slot in self.slots:
            held = words[slot.name] if slot.wire_only else getattr(value, slot.name)
            if slot.condition and not slot.is_sent(held, words):
                continue
            try:
                slot.kind.write(out, held)
            except (struct.error, OverflowError) as error:
                raise self._misfit(slot, error) from None
            if type(slot.kind) is SizeOfRest:
                sizes.append((len(out), slot.kind.excess))
        for end, excess in sizes:
            WORD.pack_into(out, end - 4, len(out) - end + excess)

    def _misfit(self, slot: Slot, error: Exception) -> UnencodableMessage:
        return UnencodableMessage(f"{self.cls.__name__}.{slot.name}: {error}")


layout_of = cast("Callable[[type[Record]], Layout]", cache(Layout))


def _slots(cls: type[Record]) -> Iterator[Slot]:
    fields = attrs.fields_dict(cls)
    latest_word = ""
    for name, hint in _hints(cls).items():
        wire_only = name not in fields
        bare, marks = _unwrap(hint)
        if wire_only and not marks:
            continue
        kind = _kind(bare, marks)
        condition = next((mark for mark in marks if isinstance(mark, If | Trailing)), None)
        governed = kind if isinstance(kind, Governed) else condition
        word = (governed.word or latest_word) if isinstance(governed, Governed | If) else ""
        default = getattr(cls, name, 0) if wire_only else fields[name].default
        yield Slot(name, kind, wire_only, default, condition, word)
        if wire_only and not isinstance(kind, Padding):
            latest_word = name


def _hints(cls: type) -> dict[str, Any]:
    """Bases first. A name that is annotated again moves to its later place."""
    hints: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        for name, hint in inspect.get_annotations(base).items():
            hints.pop(name, None)
            hints[name] = hint
    return hints


def _unwrap(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type inside `ClassVar`, `Annotated` and `| None`, and the marks met on the way."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        bare, marks = _unwrap(arguments[0])
        return bare, (*arguments[1:], *marks)
    if origin is ClassVar or (origin in (Union, UnionType) and arguments[1:] == (NoneType,)):
        return _unwrap(arguments[0])
    return hint, ()


def _kind(bare: Any, marks: tuple[Any, ...]) -> Kind | Governed:
    for mark in marks:
        if isinstance(mark, Kind | Governed):
            return mark
        if isinstance(mark, Count):
            return Counted(kind_of(get_args(bare)[0]), mark.word, mark.shift)
    if get_origin(bare) is tuple:
        return Listed(kind_of(get_args(bare)[0]))
    if get_origin(bare) is Mapping:
        return Hashed(*map(kind_of, get_args(bare)))
    assert issubclass(bare, Record), f"{bare} has no layout"
    return layout_of(bare)


def kind_of(hint: Any) -> Kind:
    """The layout that an annotation names."""
    kind = _kind(*_unwrap(hint))
    assert isinstance(kind, Kind), f"{hint} has no layout outside a record"
    return kind

"""Generates the source of a record's reader, with each run of fixed fields as one unpack."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from struct import Struct
from typing import Any

from portalspace.net.messages.codec.kinds import Fixed, Governed
from portalspace.net.messages.codec.slots import If, Slot


def compile_reader(cls: type, slots: Sequence[Slot]) -> Callable[[bytes, int], tuple[Any, int]]:
    source = _Source()
    body = [line for fused, run in groupby(slots, _fuses) for line in source.run(fused, list(run))]
    body += source.build(cls, [slot.name for slot in slots if not slot.wire_only])
    text = "\n    ".join(["def read(data, at):", *body])
    exec(compile(text, f"<reader of {cls.__name__}>", "exec"), source.scope)
    reader: Callable[[bytes, int], tuple[Any, int]] = source.scope["read"]
    return reader


def _fuses(slot: Slot) -> bool:
    return isinstance(slot.kind, Fixed) and slot.condition is None


class _Source:
    """Lines that leave each slot's value in `v_<name>`, and the objects that they refer to."""

    def __init__(self) -> None:
        self.scope: dict[str, Any] = {}

    def name(self, value: object) -> str:
        name = f"g{len(self.scope)}"
        self.scope[name] = value
        return name

    def run(self, fused: bool, slots: list[Slot]) -> Iterator[str]:
        if fused:
            yield from self._unpack(slots)
            return
        for slot in slots:
            yield from self._optional(slot) if slot.condition else self._read(slot)

    def build(self, cls: type, fields: list[str]) -> Iterator[str]:
        """Fills a draft and freezes it: a frozen `__init__` costs more than the reading."""
        thawed = {"__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
        draft = type(f"{cls.__name__}Draft", (cls,), {"__slots__": (), **thawed})
        yield f"record = {self.name(object.__new__)}({self.name(draft)})"
        yield from (f"record.{field} = v_{field}" for field in fields)
        yield f"record.__class__ = {self.name(cls)}"
        yield "return record, at"

    def _optional(self, slot: Slot) -> Iterator[str]:
        when = slot.condition
        yield f"if v_{slot.word} & {when.mask}:" if isinstance(when, If) else "if at < len(data):"
        yield from (f"    {line}" for line in self._read(slot))
        yield f"else: v_{slot.name} = {self.name(slot.default)}"

    def _read(self, slot: Slot) -> Iterator[str]:
        if isinstance(slot.kind, Fixed):
            yield from self._unpack([slot])
        else:
            word = f", v_{slot.word}" if isinstance(slot.kind, Governed) else ""
            yield f"v_{slot.name}, at = {self.name(slot.kind.read)}(data, at{word})"

    def _unpack(self, slots: list[Slot]) -> Iterator[str]:
        codes, targets, builds = "<", "", []
        for slot in slots:
            assert isinstance(slot.kind, Fixed)
            codes += slot.kind.codes
            if slot.kind.build:
                numbers = "".join(f"n{i}_{slot.name}, " for i in range(len(slot.kind.codes)))
                builds.append(f"v_{slot.name} = {self.name(slot.kind.build)}({numbers})")
                targets += numbers
            else:
                targets += f"v_{slot.name}, "
        fused = Struct(codes)
        yield f"{targets}= {self.name(fused.unpack_from)}(data, at)"
        yield f"at += {fused.size}"
        yield from builds

"""Chooses rows of a replay by time, opcode, name and object."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import click

from portalspace.actors.entity import Entity


def parse_time(context: object, option: object, text: str | None) -> float | None:
    """Seconds, M:SS or H:MM:SS."""
    if text is None:
        return None
    if not re.fullmatch(r"([0-9]{1,9}:){0,2}[0-9]{1,12}(\.[0-9]*)?", text.strip()):
        raise click.BadParameter("write the time from the file's start, as in 90 or 1:30")
    return math.fsum(float(part) * 60**n for n, part in enumerate(reversed(text.split(":"))))


def parse_opcodes(context: object, option: object, texts: Sequence[str]) -> set[tuple[int, ...]]:
    try:
        opcodes = {tuple(int(part, 16) for part in text.split("/", 1)) for text in texts}
    except ValueError:
        raise click.BadParameter("write it in hex, as in 0xF745 or 0xF7B0/0x02BD") from None
    return opcodes


def check_names(names: Iterable[str], known: Iterable[str], what: str) -> set[str]:
    """A misspelt name would silently match nothing."""
    spellings = {_folded(name): name for name in known}
    for name in names:
        if _folded(name) not in spellings:
            guesses = difflib.get_close_matches(_folded(name), spellings, n=1)
            hint = f"Did you mean {spellings[guesses[0]]}?" if guesses else "--object takes names."
            raise click.UsageError(f"There is no {what} named {name!r:.60}. {hint}")
    return {spellings[_folded(name)] for name in names}


@attrs.define
class Filter:
    """A row must pass each kind of test that was given, and any one value of that kind."""

    start: float = 0.0
    end: float = math.inf
    opcodes: set[tuple[int, ...]] = attrs.Factory(set)
    names: set[str] = attrs.Factory(set)
    _guids: set[int] = attrs.Factory(set)
    _object_names: set[str] = attrs.Factory(set)

    def add_object(self, text: str) -> None:
        text = text.strip()
        if re.fullmatch("(0[xX])[0-9a-fA-F]{1,8}|[5-8][0-9a-fA-F]{7}", text):
            self._guids.add(int(text, 16))
        elif re.fullmatch("[0-9]{1,10}", text):
            self._guids.add(int(text))
        else:
            self._object_names.add(text.casefold())

    def meet(self, entity: Entity) -> None:
        """Most messages give only a GUID, so the GUIDs of a wanted name are learnt on the way."""
        if self._object_names and entity.name.casefold() in self._object_names:
            self._guids.add(entity.guid)

    def has_time(self, seconds: float) -> bool:
        return self.start <= seconds <= self.end

    def has_opcode(self, key: tuple[int, int | None]) -> bool:
        return not self.opcodes or not self.opcodes.isdisjoint([key, key[:1], key[1:]])

    def has_name(self, *names: str) -> bool:
        return not self.names or not self.names.isdisjoint(names)

    def has_object(self, data: object) -> bool:
        return not (self._guids or self._object_names) or self._mentions(data, "")

    def _mentions(self, data: Any, field: str) -> bool:
        if isinstance(data, Mapping):
            return any(self._mentions(value, key) for key, value in data.items())
        if isinstance(data, list):
            return any(self._mentions(value, field) for value in data)
        if isinstance(data, str):
            return field.endswith(("name", "sender")) and data.casefold() in self._object_names
        return type(data) is int and data in self._guids


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()

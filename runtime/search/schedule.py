"""A schedule, and the file that holds one."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from portalspace.runtime.search.moves import Entry
from portalspace.runtime.search.values import arguments

FORMAT = "portalspace-schedule"
VERSIONS = (1, 2)
"""Version 2 adds parameters. A schedule that has none is written as version 1."""
SIZE_LIMIT = 16 * 2**20
"""Bytes: about 250,000 steps."""

UNSAVED = NotImplemented
"""Stands for a parameter whose value JSON could not hold."""


class BadSchedule(Exception):
    """A file could not be read as a schedule."""


@attrs.frozen
class Schedule:
    """All that it takes to repeat a run. It holds names, never what a message contains."""

    scenario: str
    seed: int
    entries: tuple[Entry, ...]
    parameters: Mapping[str, Any] = attrs.field(factory=dict, converter=dict, hash=False)

    @property
    def title(self) -> str:
        return self.scenario + (f"({arguments((), self.parameters)})" if self.parameters else "")

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.dump())

    def dump(self) -> bytes:
        head = {"format": FORMAT, "version": 1, "scenario": self.scenario, "seed": self.seed}
        if self.parameters:
            saved = {name: each for name, each in self.parameters.items() if _survives_json(each)}
            unsaved = [name for name in self.parameters if name not in saved]
            head |= {"version": 2, "parameters": saved, "unsaved": unsaved}
        fields = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in head.items())
        steps = ",".join(f"\n    {json.dumps(entry)}" for entry in self.entries)
        return f'{{\n{fields}  "steps": [{steps}\n  ]\n}}\n'.encode()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Schedule":
        try:
            with Path(path).open("rb") as file:
                return cls.parse(file.read(SIZE_LIMIT + 1))
        except OSError as error:
            raise BadSchedule(f"cannot read {path}: {error.strerror}") from error
        except BadSchedule as error:
            raise BadSchedule(f"{path}: {error}") from error

    @classmethod
    def parse(cls, data: bytes) -> "Schedule":
        if len(data) > SIZE_LIMIT:
            raise BadSchedule(f"larger than a schedule may be ({SIZE_LIMIT >> 20} MiB)")
        try:
            document = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise BadSchedule(f"not valid JSON: {error}") from error
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise BadSchedule(f'not a schedule: "format" is not "{FORMAT}"')
        if (version := document.get("version")) not in VERSIONS:
            raise BadSchedule(f"its version is {version!r:.20}, and this release reads 1 and 2")
        for name, kind, words in _FIELDS:
            if type(document.get(name)) is not kind:
                raise BadSchedule(f'"{name}" must be {words}')
        for number, step in enumerate(document["steps"], 1):
            if type(step) is not list or list(map(type, step)) != [str] * 4:
                raise BadSchedule(f"step {number} is not [kind, sender, receiver, message]")
        saved, unsaved = document.get("parameters", {}), document.get("unsaved", [])
        if type(saved) is not dict or type(unsaved) is not list or set(map(type, unsaved)) - {str}:
            raise BadSchedule('"parameters" must be an object, and "unsaved" a list of names')
        entries = tuple(map(tuple, document["steps"]))
        parameters = saved | dict.fromkeys(unsaved, UNSAVED)
        return cls(document["scenario"], document["seed"], entries, parameters)


def _survives_json(value: object) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _survives_json(each) for key, each in value.items())
    if type(value) is list:
        return all(map(_survives_json, value))
    return value is None or type(value) in (bool, int, float, str)


_FIELDS = (("scenario", str, "text"), ("seed", int, "a whole number"), ("steps", list, "a list"))

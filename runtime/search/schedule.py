"""A schedule, and the file that holds one."""

import json
import os
from pathlib import Path

import attrs

from portalspace.runtime.search.run import Entry

FORMAT = "portalspace-schedule"
VERSION = 1
SIZE_LIMIT = 16 * 2**20
"""Bytes: about 250,000 steps."""


class BadSchedule(Exception):
    """A file could not be read as a schedule."""


@attrs.frozen
class Schedule:
    """All that it takes to repeat a run. It holds names, never what a message contains."""

    scenario: str
    seed: int
    entries: tuple[Entry, ...]

    def save(self, path: str | os.PathLike[str]) -> None:
        head = {"format": FORMAT, "version": VERSION, "scenario": self.scenario, "seed": self.seed}
        fields = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in head.items())
        steps = ",".join(f"\n    {json.dumps(entry)}" for entry in self.entries)
        Path(path).write_bytes(f'{{\n{fields}  "steps": [{steps}\n  ]\n}}\n'.encode())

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
        if (version := document.get("version")) != VERSION:
            raise BadSchedule(f"its version is {version!r:.20}, and this release reads {VERSION}")
        for name, kind, words in _FIELDS:
            if type(document.get(name)) is not kind:
                raise BadSchedule(f'"{name}" must be {words}')
        for number, step in enumerate(document["steps"], 1):
            if type(step) is not list or list(map(type, step)) != [str] * 4:
                raise BadSchedule(f"step {number} is not [kind, sender, receiver, message]")
        return cls(document["scenario"], document["seed"], tuple(map(tuple, document["steps"])))


_FIELDS = (("scenario", str, "text"), ("seed", int, "a whole number"), ("steps", list, "a list"))

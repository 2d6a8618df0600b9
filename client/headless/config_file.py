"""Reads a config's JSON, and explains the slips that people make in writing it."""

import json
import re
from pathlib import Path

from portalspace.actors.errors import ConfigError
from portalspace.headless.structuring import BACKSLASH_ADVICE, GIVEN_TWICE

SIZE_LIMIT = 4 << 20


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise ConfigError(f"cannot be read: {error.strerror}") from None
    if len(data) > SIZE_LIMIT:
        raise ConfigError(f"is larger than {SIZE_LIMIT >> 20} MiB")
    return data


def read_json(path: Path) -> object:
    data = read_bytes(path)
    try:
        return json.loads(data, object_pairs_hook=_marking_repeats)
    except json.JSONDecodeError as error:
        raise ConfigError(f"line {error.lineno}, column {error.colno}: {_cause(error)}") from None
    except UnicodeDecodeError:
        raise ConfigError("is not Unicode text; save it as UTF-8") from None
    except (RecursionError, ValueError):
        raise ConfigError("is nested too deeply, or holds too long a number") from None


def _marking_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for name, value in pairs:
        members[name] = GIVEN_TWICE if name in members else value
    return members


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not after:
        return "the file is empty"
    if "escape" in error.msg:
        return f"a lone backslash; {BACKSLASH_ADVICE}"
    if after.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    if re.match(r",\s*[]}]", before[-1:] + after) or "trailing comma" in error.msg:
        return "a comma is not allowed before a closing bracket"
    return f"not JSON ({error.msg.removesuffix(' at')})"

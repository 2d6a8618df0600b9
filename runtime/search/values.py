"""Writes a user's own messages for a diagram: briefly, and the same in every process."""

import dataclasses
import re
from collections.abc import Mapping, Set

import attrs
import pykka

from portalspace.runtime.authority import Authority, Rejected

WIDTH = 100

_ITEMS = 6
_DEPTH = 3
_SECRET = re.compile("passw|secret", re.IGNORECASE)
_IDENTITY = re.compile(r" at 0x[0-9a-fA-F]+| \(urn:uuid:[-0-9a-f]+\)| id='\d+'")


def text_of(message: object) -> str:
    """Empty for portalspace's own messages, which may carry what players type."""
    if isinstance(message, Rejected):
        inner = text_of(message.message)
        return inner and f"Rejected({inner})"
    return "" if message is None or _is_ours(message) else brief(message)


def brief(value: object) -> str:
    return _cut(_written(value, _DEPTH))


def arguments(values: tuple[object, ...], named: Mapping[str, object]) -> str:
    return _cut(", ".join([*map(brief, values), *_pairs(named, "{}={}", _DEPTH)]))


def _cut(text: str) -> str:
    return text if len(text) <= WIDTH else f"{text[: WIDTH - 3]}..."


def _is_ours(value: object) -> bool:
    return type(value).__module__.startswith("portalspace.")


def _written(value: object, depth: int) -> str:
    name = type(value).__name__
    if isinstance(value, pykka.ActorProxy):
        value = value.actor_ref
    if isinstance(value, pykka.ActorRef):
        return f"<{getattr(value.actor_inbox, 'name', value.actor_class.__name__)}>"
    if not depth and not isinstance(value, str | int | float | None):
        return "..."
    if (fields := _fields(value)) is not None:
        shown = {key: each for key, each in fields.items() if not isinstance(each, Authority)}
        return f"{name}({_listed(_pairs(shown, '{}={}', depth))})" if shown else name
    if isinstance(value, Mapping):
        return f"{{{_listed(_pairs(value, '{!r}: {}', depth))}}}"
    if isinstance(value, Set):
        return f"{{{_listed(sorted(_written(each, depth - 1) for each in value))}}}"
    if isinstance(value, list | tuple):
        items = _listed([_written(each, depth - 1) for each in value[: _ITEMS + 1]])
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if callable(value):
        return str(getattr(value, "__name__", name))
    return _IDENTITY.sub("", repr(value))


def _fields(value: object) -> dict[str, object] | None:
    """`None` for a value that is not a plain record, or that writes its own `repr`."""
    kind = type(value)
    if _is_ours(value):
        return {} if kind.__name__ != "Address" else None
    if attrs.has(kind):
        names = [field.name for field in attrs.fields(kind) if field.repr is True]
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind) if field.repr]
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        names = list(value._fields)
    elif kind.__repr__ is object.__repr__:
        names = [name for name in getattr(value, "__dict__", ()) if not name.startswith("_")]
    else:
        return None
    return {name: getattr(value, name, None) for name in names}


def _pairs(values: Mapping[str, object], form: str, depth: int) -> list[str]:
    return [
        _IDENTITY.sub("", form.format(key, "..." if is_secret else _written(each, depth - 1)))
        for key, each in list(values.items())[: _ITEMS + 1]
        for is_secret in [isinstance(key, str) and _SECRET.search(key)]
    ]


def _listed(items: list[str]) -> str:
    return ", ".join(items[:_ITEMS] + ["..."] * (len(items) > _ITEMS))

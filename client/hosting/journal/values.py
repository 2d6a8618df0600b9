"""Messages as JSON, and back again.

Reading imports nothing and calls nothing that the file names. It only makes the frozen values,
enumerations and errors that portalspace's own pure layers define.
"""

import enum
import functools
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from difflib import SequenceMatcher
from typing import Any

import attrs

from portalspace.actors.entity import Entity
from portalspace.actors.errors import Error
from portalspace.net.messages import Table
from portalspace.runtime import Address, Failed, Rejected
from portalspace.world.geometry import GeometryUnavailable

_LAYERS = ("portalspace.actors.", "portalspace.net.", "portalspace.world.")
_RUNTIME_MODULES = ("portalspace.runtime.authority", "portalspace.runtime.address")
_PLAIN = frozenset((type(None), bool, int, float, str))


class Unreadable(Exception):
    """The journal holds a value that this release cannot make."""


class Writer:
    """`name_of` names an address. `censor` gives what to write for each value of ours."""

    def __init__(self, name_of: Callable[[Address], str], censor: Callable[[Any], Any]) -> None:
        self._name_of, self._censor = name_of, censor

    def write(self, value: Any) -> object:
        kind: Any = type(value)
        if kind in _PLAIN:
            return value
        if isinstance(value, Address):
            return {"address": self._name_of(value)}
        if isinstance(value, BaseException):
            fields = self._fields(vars(value)) if isinstance(value, Error) else {}
            return {"error": kind.__name__, "text": str(value), "fields": fields}
        if isinstance(value, Failed | Rejected):
            # Only its type matters, and a datagram that the link failed on may hold a password.
            value = attrs.evolve(value, message=_stand_in(type(value.message).__name__, object)())
        if _is_ours(kind):
            name = f"{kind.__module__}:{kind.__name__}"
            if isinstance(value, enum.Enum):
                return {"enum": name, "value": value.value}
            return {"type": name, "fields": self._fields(_arguments(self._censor(value)))}
        if isinstance(value, bytes):
            return {"bytes": value.hex()}
        if isinstance(value, tuple | list):
            return [self.write(each) for each in value]
        if isinstance(value, Set):
            return {"set": sorted(map(self.write, value), key=repr)}
        if isinstance(value, Mapping):
            return {"map": [self.write(item) for item in value.items()]}
        for plain in (int, float, str):  # a user's own enumeration, or numpy's numbers
            if isinstance(value, plain):
                return plain.__getnewargs__(value)[0]  # type: ignore[arg-type]
        return {"foreign": kind.__name__}

    def _fields(self, fields: Mapping[str, Any]) -> dict[str, object]:
        return {name: self.write(each) for name, each in fields.items() if name[:2] != "__"}


class Reader:
    def __init__(self, address_of: Callable[[str], Address]) -> None:
        self._address_of = address_of

    def read(self, data: object) -> Any:
        """Raises Unreadable."""
        try:
            return self._read(data)
        except Unreadable:
            raise
        except Exception as error:  # whatever a value's own validators raise
            raise Unreadable(f"{type(error).__name__}: {error}") from None

    def _read(self, data: object) -> Any:
        match data:
            case list():
                return tuple(map(self._read, data))
            case {"address": str(name)}:
                return self._address_of(name)
            case {"error": str(name), "text": str(text), "fields": dict(fields)}:
                kind = _errors().get(name) or _stand_in(name, Exception)
                error = kind.__new__(kind)
                error.args = (text,)
                vars(error).update((key, self._read(each)) for key, each in fields.items())
                return error
            case {"enum": str(name), "value": int(value) | str(value)}:
                return _class_named(name, enumeration=True)(value)
            case {"type": str(name), "fields": dict(fields)}:
                kind = _class_named(name, enumeration=False)
                known = _parameters(kind).values()
                return kind(
                    **{key: self._read(each) for key, each in fields.items() if key in known}
                )
            case {"bytes": str(digits)}:
                return bytes.fromhex(digits)
            case {"set": list(items)}:
                return frozenset(map(self._read, items))
            case {"map": list(items)}:
                return Table(map(self._read, items))
            case {"foreign": str(name)}:
                return _stand_in(name, object)()
            case dict():
                raise Unreadable("a value of an unknown form")
        return data


def checksum(value: object) -> int:
    """The same for equal values in every process, whatever order its mappings have there."""
    return zlib.crc32(ascii(_outline(value)).encode())


def _outline(value: Any) -> object:
    kind: Any = type(value)
    return value if kind in _PLAIN else _outliner(kind)(value)


@functools.lru_cache(1024)
def _outliner(kind: Any) -> Callable[[Any], object]:
    """Chosen once for each type, since every event of a recorded run passes through here."""
    name = kind.__name__
    if kind is Entity:
        return _outline_entity
    if issubclass(kind, enum.Enum):
        return lambda member: member.value
    if issubclass(kind, bytes | int | float | str):
        return lambda value: value
    if issubclass(kind, tuple | list):
        return lambda values: list(map(_outline, values))
    if issubclass(kind, Mapping):
        return lambda mapping: sorted(map(ascii, map(_outline, mapping.items())))
    if issubclass(kind, Set):
        return lambda members: sorted(map(ascii, map(_outline, members)))
    if issubclass(kind, BaseException):
        return lambda error: (name, str(error))
    fields = [each.name for each in attrs.fields(kind) if each.eq] if _is_ours(kind) else []
    return lambda value: (name, [_outline(getattr(value, field)) for field in fields])


def _outline_entity(entity: Entity) -> object:
    where = entity.position
    return entity.guid, entity.incarnation, entity.name, where and (where.cell, *where.origin)


@functools.lru_cache(1024)
def _is_ours(kind: Any) -> bool:
    """Whether it is a class of plain values from a layer that touches no file or socket."""
    module = kind.__module__
    if not (module.startswith(_LAYERS) or module in _RUNTIME_MODULES):
        return False
    if attrs.has(kind):
        return kind.__hash__ not in (None, object.__hash__) or _is_frozen(kind)
    return issubclass(kind, enum.Enum) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def _is_frozen(kind: Any) -> bool:
    return kind.__setattr__ is vars(_Frozen)["__setattr__"]


@attrs.frozen
class _Frozen:
    pass


@functools.lru_cache(1024)
def _parameters(kind: Any) -> dict[str, str]:
    """The constructor's keyword for each attribute."""
    if attrs.has(kind):
        return {each.name: each.alias for each in attrs.fields(kind) if each.init}
    return {name: name for name in kind._fields}


def _arguments(value: Any) -> dict[str, object]:
    kind: Any = type(value)
    return {keyword: getattr(value, name) for name, keyword in _parameters(kind).items()}


@functools.lru_cache(1)
def _classes(modules_loaded: int) -> dict[str, list[type]]:
    found: dict[str, list[type]] = defaultdict(list)
    for name, module in list(sys.modules.items()):
        if name.startswith(_LAYERS) or name in _RUNTIME_MODULES:
            for member in vars(module).values():
                if isinstance(member, type) and member.__module__ == name:
                    found[member.__name__].append(member)
    return found


def _class_named(name: str, *, enumeration: bool) -> Any:
    """A class that has moved since the recording is found in the module with the nearest name."""
    module, _, short = name.partition(":")
    candidates = [
        each
        for each in _classes(len(sys.modules)).get(short, ())
        if _is_ours(each) and issubclass(each, enum.Enum) == enumeration
    ]
    if not candidates:
        raise Unreadable(f"this release has no {short[:80]}")
    return max(
        candidates, key=lambda each: SequenceMatcher(None, each.__module__, module[:200]).ratio()
    )


def _errors() -> dict[str, type[Exception]]:
    everything = (each for group in _classes(len(sys.modules)).values() for each in group)
    ours = (each for each in everything if issubclass(each, Error | GeometryUnavailable))
    return {each.__name__: each for each in ours}


@functools.lru_cache(256)
def _stand_in(name: str, base: type) -> Any:
    """An empty class, for something of which only the name is known."""
    return type(name[:80], (base,), {})

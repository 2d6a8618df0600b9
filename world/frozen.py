"""`attrs.frozen`, with a class's methods generated when it is first used.

Generating them is most of the cost of importing a client, and a program uses few of the hundreds
of messages, events and actions. Type checkers see plain `attrs.frozen`.
"""

import functools
import inspect
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

__all__ = ["frozen"]

_NOT_INHERITED = ("__dict__", "__weakref__")
_SAME_FOR_ALL = ("__setattr__", "__delattr__")
_HOOK = "__attrs_init_subclass__"


class _Unfinished:
    """A class as it was `written`, and the slotted `cls` that is used in its place."""

    cls: type

    def __init__(self, written: dict[str, Any], options: dict[str, Any]) -> None:
        self._written, self._options = written, options
        blank = _blank(**options)
        self.stand_ins = {
            name: blank[name] if name in _SAME_FOR_ALL else _StandIn(self, name)
            for name in blank
            if name not in written
        }

    def finish(self) -> None:
        """Has attrs make a twin of the class, and takes over the twin's generated members."""
        cls = self.cls
        unannounced = type(cls)(cls.__name__, cls.__bases__, self._written | {_HOOK: None})
        twin = attrs.frozen(**self._options)(unannounced)
        for name in self.stand_ins:
            setattr(cls, name, vars(twin)[name])


class _StandIn:
    """Holds the place of one generated member. Reading it finishes the class."""

    __slots__ = ("_name", "_unfinished")

    def __init__(self, unfinished: _Unfinished, name: str) -> None:
        self._unfinished, self._name = unfinished, name

    def __get__(self, instance: object, owner: type) -> Any:
        self._unfinished.finish()
        member = vars(self._unfinished.cls)[self._name]
        return member.__get__(instance, owner) if inspect.isfunction(member) else member


def _frozen(cls: type | None = None, **options: Any) -> Any:
    if cls is None:
        return functools.partial(_frozen, **options)
    written = {name: each for name, each in vars(cls).items() if name not in _NOT_INHERITED}
    hints = inspect.get_annotations(cls)
    fields = [name for name in hints if getattr(hints[name], "__origin__", None) is not ClassVar]
    inherited = {slot for base in cls.__mro__[1:] for slot in vars(base).get("__slots__", ())}
    slots = [name for name in fields if name not in inherited]
    if not any(hasattr(base, "__weakref__") for base in cls.__bases__):
        slots.append("__weakref__")
    unfinished = _Unfinished(written, options)
    body = {name: each for name, each in written.items() if name not in fields}
    body |= unfinished.stand_ins | {"__slots__": tuple(slots), "__qualname__": cls.__qualname__}
    slotted = unfinished.cls = type(cls)(cls.__name__, cls.__bases__, body)
    _redirect_super(cls, slotted)
    if announce := _HOOK not in written and getattr(slotted, _HOOK, None):
        announce()
    return slotted


@functools.cache
def _blank(**options: Any) -> dict[str, Any]:
    """What attrs generates for any class with these options."""
    members = vars(attrs.frozen(**options)(type("Blank", (), {})))
    return {name: members[name] for name in members if name not in ("__slots__", "__weakref__")}


def _redirect_super(old: type, new: type) -> None:
    """A method that calls `super()` holds its class in a closure."""
    for member in vars(old).values():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        for cell in getattr(function, "__closure__", None) or ():
            if cell.cell_contents is old:
                cell.cell_contents = new


if TYPE_CHECKING:
    from attrs import frozen
else:
    frozen = _frozen

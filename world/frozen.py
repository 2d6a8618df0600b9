"""`attrs.frozen`, with a class's methods generated when it is first used.

Generating them is most of the cost of importing a client, and a program uses few of the hundreds
of messages, events and actions. Type checkers see plain `attrs.frozen`.
"""

import functools
import inspect
from typing import TYPE_CHECKING, Any, ClassVar, get_origin

import attrs

__all__ = ["frozen"]

_NOT_INHERITED = ("__dict__", "__weakref__")
_HOOK = "__attrs_init_subclass__"


class _Deferred:
    """Stands for one generated member. Reading it puts all of them in their places."""

    __slots__ = ("_finish", "_name")

    def __init__(self, name: str, finish: "functools.partial[type]") -> None:
        self._name, self._finish = name, finish

    def __get__(self, instance: object, owner: type) -> Any:
        member = vars(self._finish())[self._name]
        return member.__get__(instance, owner) if inspect.isfunction(member) else member


def _frozen(cls: type | None = None, **options: Any) -> Any:
    if cls is None:
        return functools.partial(_frozen, **options)
    written = {name: each for name, each in vars(cls).items() if name not in _NOT_INHERITED}
    hints = inspect.get_annotations(cls)
    fields = [name for name, hint in hints.items() if ClassVar not in (hint, get_origin(hint))]
    inherited = {slot for base in cls.__mro__[1:] for slot in vars(base).get("__slots__", ())}
    slots = [name for name in fields if name not in inherited]
    if not any(base.__weakrefoffset__ for base in cls.__bases__):
        slots.append("__weakref__")
    body = {name: each for name, each in written.items() if name not in fields}
    body |= {"__slots__": tuple(slots), "__qualname__": cls.__qualname__}
    slotted = type(cls)(cls.__name__, cls.__bases__, body)
    _redirect_super(cls, slotted)
    blank = _blank(**options)
    generated = [name for name in blank if name not in written]
    finish = functools.partial(_finish, slotted, written, generated, options)
    for name in generated:
        is_shared = name in ("__setattr__", "__delattr__")
        setattr(slotted, name, blank[name] if is_shared else _Deferred(name, finish))
    if announce := _HOOK not in written and getattr(slotted, _HOOK, None):
        announce()
    return slotted


def _finish(cls: type, written: dict[str, Any], names: list[str], options: dict[str, Any]) -> type:
    """Has attrs make a twin of the class as it was written, and takes the twin's new members."""
    unannounced = type(cls)(cls.__name__, cls.__bases__, written | {_HOOK: None})
    twin = attrs.frozen(**options)(unannounced)
    for name in names:
        setattr(cls, name, vars(twin)[name])
    return cls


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

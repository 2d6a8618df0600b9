"""`attrs.frozen` and `attrs.define`, with a class's methods generated when it is first used.

Generating them is most of the cost of importing a client, and a program uses few of the hundreds
of messages, events and actions. Type checkers see plain attrs, but there are two differences: to
save memory `weakref_slot` is off by default, and what cannot be deferred is refused.
"""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

__all__ = ["define", "frozen"]

_NOT_INHERITED = ("__dict__", "__weakref__")
_SAME_FOR_ALL = ("__setattr__", "__delattr__")
_CHOOSE_METHODS = ("frozen", "eq", "repr")
_OPTIONS = frozenset((*_CHOOSE_METHODS, "kw_only", "weakref_slot"))
_HOOK = "__attrs_init_subclass__"


class _Unfinished:
    """A class as it was `written`, and the slotted `cls` that is used in its place."""

    cls: type

    def __init__(self, written: dict[str, Any], options: dict[str, Any]) -> None:
        self._written, self._options = written, options
        blank = _blank(**{name: options[name] for name in _CHOOSE_METHODS if name in options})
        self.stand_ins = {
            name: blank[name] if name in _SAME_FOR_ALL else _StandIn(self, name)
            for name in blank
            if name not in written
        }

    def finish(self) -> None:
        """Has attrs make a twin of the class, and takes over the twin's generated members."""
        cls = self.cls
        unannounced = type(cls)(cls.__name__, cls.__bases__, self._written | {_HOOK: None})
        twin = attrs.define(**self._options)(unannounced)
        has_hooks = twin.__setattr__ is not cls.__setattr__ or hasattr(twin, "__getattr__")
        assert not has_hooks, f"{cls.__name__} checks assignments or caches: use attrs itself"
        members = {name: vars(twin)[name] for name in self.stand_ins}
        if self._options.get("frozen") and "__init__" in members and _only_stores(twin):
            members["__init__"] = _quick_init(cls, attrs.fields(twin), members["__init__"])
        for name, member in members.items():
            setattr(cls, name, member)


class _StandIn:
    """Holds the place of one generated member. Reading it finishes the class."""

    __slots__ = ("_name", "_unfinished")

    def __init__(self, unfinished: _Unfinished, name: str) -> None:
        self._unfinished, self._name = unfinished, name

    def __get__(self, instance: object, owner: type) -> Any:
        self._unfinished.finish()
        member = vars(self._unfinished.cls)[self._name]
        return member.__get__(instance, owner) if inspect.isfunction(member) else member


def _define(cls: type | None = None, **options: Any) -> Any:
    if cls is None:
        return functools.partial(_define, **options)
    assert options.keys() <= _OPTIONS, f"{cls.__name__} has an option that needs attrs itself"
    written = dict(vars(cls))
    for name in _NOT_INHERITED:
        written.pop(name, None)
    hints = inspect.get_annotations(cls)
    fields = [name for name in hints if getattr(hints[name], "__origin__", None) is not ClassVar]
    inherited = {slot for base in cls.__mro__[1:] for slot in vars(base).get("__slots__", ())}
    weakly = ["__weakref__"] if options.get("weakref_slot") else []
    slots = tuple(name for name in fields + weakly if name not in inherited)
    unfinished = _Unfinished(written, options)
    body = {name: each for name, each in written.items() if name not in fields}
    body |= unfinished.stand_ins | {"__slots__": slots, "__qualname__": cls.__qualname__}
    slotted = unfinished.cls = type(cls)(cls.__name__, cls.__bases__, body)
    _redirect_super(cls, slotted)
    if announce := _HOOK not in written and getattr(slotted, _HOOK, None):
        announce()
    return slotted


@functools.cache
def _blank(**options: Any) -> dict[str, Any]:
    """What attrs generates for any class with these options."""
    members = vars(attrs.define(**options)(type("Blank", (), {})))
    return {name: members[name] for name in members if name not in ("__slots__", "__weakref__")}


def _redirect_super(old: type, new: type) -> None:
    """A method that calls `super()` holds its class in a closure."""
    for member in vars(old).values():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        for cell in getattr(function, "__closure__", None) or ():
            if cell.cell_contents is old:
                cell.cell_contents = new


def _only_stores(cls: Any) -> bool:
    """Whether its `__init__` does nothing but put each argument or default in its field."""
    return not hasattr(cls, "__attrs_post_init__") and not any(
        field.converter
        or field.validator
        or type(field.default) is attrs.Factory
        or (field.default is attrs.NOTHING and not field.init)
        for field in attrs.fields(cls)
    )


def _quick_init(cls: type, fields: Any, slow: Callable[..., None]) -> Callable[..., None]:
    """The same `__init__` in two thirds of the time: it fills the slots without looking them up."""
    scope: dict[str, Any] = {}
    positional = [field.alias for field in fields if field.init and not field.kw_only]
    named = [field.alias for field in fields if field.init and field.kw_only]
    lines = [f"def __init__({', '.join(['self', *positional, *(named and ['*', *named])])}): pass"]
    for field in fields:
        scope[f"_set_{field.name}"] = getattr(cls, field.name).__set__
        scope[f"_default_{field.name}"] = field.default
        value = field.alias if field.init else f"_default_{field.name}"
        lines.append(f"_set_{field.name}(self, {value})")
    exec(compile("; ".join(lines), f"<init of {cls.__name__}>", "exec"), scope)
    quick: Callable[..., None] = functools.wraps(slow)(scope["__init__"])
    quick.__defaults__, quick.__kwdefaults__ = slow.__defaults__, slow.__kwdefaults__
    return quick


if TYPE_CHECKING:
    from attrs import define, frozen
else:
    define, frozen = _define, functools.partial(_define, frozen=True)

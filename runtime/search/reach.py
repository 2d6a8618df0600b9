"""Finds the mutable state that some code can get at, by following references and names.

The walk errs towards finding too much. A *place* is an object or a variable whose contents can be
compared from one moment to the next. Anything else that may hold state, such as a file, a lock or
an iterator, is *opaque*.
"""

import abc
import builtins
import collections
import datetime
import decimal
import dis
import enum
import fractions
import functools
import gc
import logging
import operator
import re
import sys
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any

import pykka

from portalspace.runtime.actor import Actor
from portalspace.runtime.address import Address
from portalspace.runtime.dispatcher import Dispatcher
from portalspace.runtime.search.faults import Fault
from portalspace.runtime.search.scenario import Scenario

Place = tuple[Any, str | None]
"""An object as a whole, or a namespace and one name in it."""

PlaceKey = tuple[int, str | None]

_IMPORT = "__import__"
UNFOLLOWABLE = frozenset(
    {
        _IMPORT,
        "__dict__",
        "eval",
        "exec",
        "getattr",
        "globals",
        "hasattr",
        "attrgetter",
        "open",
        "setattr",
        "vars",
    }
)
"""Code that uses one of these names can get at state which the walk does not see."""


class Sealed:
    """A base for objects whose use the search accounts for by other means."""


_STATELESS = (
    *(type(None), int, float, complex, str, bytes, range, slice, enum.Enum, type(...)),
    *(datetime.date, datetime.timedelta, decimal.Decimal, fractions.Fraction, re.Pattern),
    *(types.CodeType, types.TracebackType, types.GenericAlias, types.UnionType, logging.Logger),
    *(types.MemberDescriptorType, types.GetSetDescriptorType, types.WrapperDescriptorType),
    *(types.MethodDescriptorType, Address, Dispatcher, pykka.ActorRef, pykka.ActorProxy, Sealed),
)
_CONTAINERS = (list, set, frozenset, tuple, collections.deque)
_TRANSPARENT = frozenset[object](
    {
        *(*_CONTAINERS, dict, collections.defaultdict, collections.OrderedDict),
        *(collections.Counter, types.SimpleNamespace, types.MappingProxyType, types.CellType),
        *(object, abc.ABC, typing.Generic, typing.Protocol, property, staticmethod, classmethod),
        *(types.MethodType, types.MethodWrapperType, functools.partial, functools.cached_property),
    }
)
_FRAMEWORKS = ("attr", "attrs", "pykka", "pytest", "_pytest", "portalspace.runtime")
_PURE_MODULES = frozenset(
    """abc bisect builtins collections contextlib copy dataclasses decimal enum fractions functools
    heapq itertools json logging math operator pprint re statistics string time types typing
    """.split()  # noqa: SIM905
)
"""Calling into one of these keeps no state that another actor could read."""
_DECLARATIONS = ("attr.", "dataclasses.", "typing.", "_abc.", "collections._tuplegetter")


class Reach:
    """Modules, scenarios and actors' classes lead everywhere, so only their `names` are followed.

    Those are the names that appear in any code found so far.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = set(names)
        self.places: dict[PlaceKey, Place] = {}
        self.opaque: dict[int, object] = {}
        self.seen: dict[int, object] = {}
        self._namespaces: list[object] = []
        self._to_visit: list[object] = []

    def add(self, *roots: object) -> "Reach":
        to_visit, seen = self._to_visit, self.seen
        to_visit += roots
        while to_visit:
            each = to_visit.pop()
            if id(each) not in seen:
                seen[id(each)] = each
                kind: Any = type(each)
                if (visit := _visitor_for(kind)) is not None:
                    visit(self, each)
        return self

    def learn(self, names: Iterable[str]) -> None:
        for name in set(names) - self.names:
            self.names.add(name)
            for namespace in self._namespaces:
                self._follow(namespace, name)

    def _visit_object(self, thing: object) -> None:
        self._note(thing, None)

    def _visit_opaque(self, thing: object) -> None:
        self.opaque[id(thing)] = thing

    def _visit_namespace(self, namespace: object) -> None:
        self._to_visit.append(type(namespace))
        self._follow_by_name(namespace)

    def _visit_builtin(self, function: types.BuiltinFunctionType) -> None:
        if not isinstance(function.__self__, types.ModuleType | None):
            self._to_visit.append(function.__self__)
        elif _origin(function.__module__) == "stateful":
            self._visit_opaque(function)

    def _visit_function(self, function: types.FunctionType) -> None:
        self._to_visit += function.__closure__ or ()
        origin = _origin(function.__globals__.get("__name__"))
        if origin == "stateful":
            self.opaque[id(function)] = function
        elif origin == "user":
            self._to_visit += function.__defaults__ or ()
            self._to_visit.append(function.__kwdefaults__)
            self._note(vars(function), None)
            names, variables = _names_in(function.__code__)
            for name in variables:
                if name in function.__globals__ or name not in vars(builtins):
                    self._note(function.__globals__, name)
            self.learn(names)

    def _visit_class(self, cls: type) -> None:
        origin = _origin(cls.__module__)
        if origin == "stateful":
            self.opaque[id(cls)] = cls
        elif origin == "user":
            self._to_visit += cls.__bases__
            if issubclass(cls, Scenario | Actor):
                self._follow_by_name(cls)
                self._to_visit += (each for name, each in members(cls) if name.startswith("__"))
            else:
                self._to_visit += (each for _, each in members(cls))
                self.places[id(cls), None] = cls, None

    def _follow_by_name(self, namespace: object) -> None:
        self._namespaces.append(namespace)
        for name in self.names:
            self._follow(namespace, name)

    def _follow(self, namespace: object, name: str) -> None:
        if isinstance(namespace, type):
            if name in vars(namespace) and not name.startswith("__"):
                self._note(namespace, name)
        elif isinstance(namespace, Scenario) or name in vars(namespace):
            self._note(vars(namespace), name)

    def _note(self, holder: object, name: str | None) -> None:
        place = holder, name
        self._to_visit += contents(place)
        if type(holder) not in (tuple, frozenset, types.MethodType):
            self.places[id(holder), name] = place


@functools.lru_cache(maxsize=1_024)
def _visitor_for(kind: type) -> Callable[[Reach, Any], None] | None:
    name = f"{kind.__module__}.{kind.__name__}"
    if issubclass(kind, _STATELESS) or name.startswith(_DECLARATIONS):
        return None
    if kind is types.FunctionType:
        return Reach._visit_function
    if issubclass(kind, types.BuiltinFunctionType):
        return Reach._visit_builtin
    if issubclass(kind, type):
        return Reach._visit_class
    if issubclass(kind, types.ModuleType | Scenario):
        return Reach._visit_namespace
    return Reach._visit_object if all(map(_is_transparent, kind.__mro__)) else Reach._visit_opaque


class Watch:
    """Notices when the contents of some places change, and follows what is put in them."""

    def __init__(self) -> None:
        self.reach = Reach()
        self._last: dict[PlaceKey, list[object]] = {}

    def add(self, *roots: object) -> None:
        places = self.reach.add(*roots).places
        if len(places) > len(self._last):
            self._last.update((k, contents(places[k])) for k in places.keys() - self._last.keys())

    def changed(self) -> bool:
        places, fresh, changed = self.reach.places, list[object](), False
        for key, last in self._last.items():
            now = contents(places[key])
            if len(now) != len(last) or not all(map(operator.is_, now, last)):
                self._last[key], changed = now, True
                fresh += now
        self.add(*fresh)
        return changed


def contents(place: Place) -> list[object]:
    holder, name = place
    kind = type(holder)
    if name is not None:
        namespace = holder if kind is dict else vars(holder)
        return [namespace[name]] if name in namespace else []
    if kind is dict:
        return [*holder, *holder.values()]
    if kind in _CONTAINERS:
        return list(holder)
    if issubclass(kind, type):
        return list(vars(holder).values())
    if issubclass(kind, Fault):
        return [holder.turn]
    if kind.__dictoffset__:
        vars(holder)  # makes the dictionary, which is then a place of its own
    return [*gc.get_referents(holder), *(holder if issubclass(kind, dict) else ())]


def members(cls: type) -> list[tuple[str, object]]:
    """What the author of a class put in it, without the records and methods made for it."""
    return [
        (name, member)
        for name, member in vars(cls).items()
        if not name.startswith("__")
        or name == "__init__"
        or (type(member) is types.FunctionType and not _is_generated(member))
    ]


def _is_generated(method: types.FunctionType) -> bool:
    code = getattr(method, "__wrapped__", method).__code__
    return code.co_filename.startswith("<attrs") or code.co_qualname.startswith("__create_fn__")


@functools.cache
def _origin(module: str | None) -> str:
    """`user` for code to look into, and for a library's code either `pure` or `stateful`."""
    module = module or "builtins"
    if any(module == each or module.startswith(f"{each}.") for each in _FRAMEWORKS):
        return "pure"
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names:
        return "user"
    return "pure" if package.lstrip("_") in _PURE_MODULES else "stateful"


def _is_transparent(cls: type) -> bool:
    """Whether this class keeps all that it adds to an instance in references to other objects."""
    if cls in _TRANSPARENT or issubclass(cls, BaseException):
        return True
    is_python = "__slots__" in vars(cls) or bool(cls.__dictoffset__ and cls.__flags__ >> 9 & 1)
    return is_python and cls.__module__.partition(".")[0] not in sys.stdlib_module_names


@functools.lru_cache(maxsize=4_096)
def _names_in(code: types.CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Every name that this code or any inside it uses, and those that are global variables."""
    names, variables = set(code.co_names), set()
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            names.add(_IMPORT)
        elif instruction.opname.endswith(("_GLOBAL", "LOAD_NAME")):
            variables.add(instruction.argval)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            names |= _names_in(inner)[0]
            variables |= _names_in(inner)[1]
    return frozenset(names), frozenset(variables)

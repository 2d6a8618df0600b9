"""A class whose methods are deferred behaves as one that attrs made at once."""

import copy
import inspect
import pickle
import weakref
from typing import ClassVar

import attrs
import pytest

from portalspace.classes import frozen


@frozen
class Pickled:
    number: int = 3


def family(decorator):
    @decorator
    class Base:
        name: str
        seen: float = attrs.field(default=0.0, kw_only=True, eq=False, repr=False)
        limit: ClassVar[int] = 5

        def describe(self):
            return self.name

    @decorator
    class Child(Base):
        size: int = attrs.field(default=1, converter=int)
        parts: tuple = attrs.Factory(tuple)

        def describe(self):
            return f"{super().describe()} x{self.size}"

    return Child


def matched(cls):
    match cls("a", 2):
        case cls(name, size):
            return name, size


@pytest.mark.parametrize(
    "first_use",
    [
        lambda cls: repr(cls("a", "2", seen=1.0)),
        lambda cls: [(each.name, each.kw_only, each.inherited) for each in attrs.fields(cls)],
        lambda cls: list(inspect.signature(cls).parameters),
        lambda cls: (cls("a") == cls("a", seen=2.0), cls("a") != cls("b")),
        lambda cls: len({cls("a"), cls("a"), cls("b")}),
        lambda cls: attrs.asdict(attrs.evolve(copy.copy(cls("a")), size=4)),
        lambda cls: (cls("a").describe(), cls.limit, cls.__match_args__),
        lambda cls: (hasattr(cls("a"), "__dict__"), bool(weakref.ref(cls("a")))),
        lambda cls: repr(attrs.frozen(type("Mine", (cls,), {}))("a")),
        matched,
    ],
)
def test_any_first_use_gives_what_attrs_gives(first_use):
    assert first_use(family(frozen)) == first_use(family(attrs.frozen))


def test_it_cannot_be_changed():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        family(frozen)("a").size = 2


def test_it_can_be_pickled():
    assert pickle.loads(pickle.dumps(Pickled(4))) == Pickled(4)


def test_nothing_is_generated_until_it_is_used():
    cls = family(frozen)
    assert not inspect.isfunction(vars(cls)["__init__"])
    cls("a")
    assert inspect.isfunction(vars(cls)["__init__"])

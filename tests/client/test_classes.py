"""A class whose methods are deferred behaves as one that attrs made at once."""

import copy
import inspect
import pickle
import weakref
from typing import ClassVar

import attrs
import pytest

from portalspace import Disposed
from portalspace.classes import define, frozen
from portalspace.runtime import Address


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
        lambda cls: hasattr(cls("a"), "__dict__"),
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


def plain(decorator):
    @decorator
    class Base:
        name: str
        seen: float = attrs.field(default=0.0, kw_only=True)

    @decorator
    class Child(Base):
        _size: int = 1
        cache: tuple = attrs.field(default=(), init=False)

    return Child


@pytest.mark.parametrize("ours", [(frozen, attrs.frozen), (define, attrs.define)])
def test_plain_fields_are_filled_as_attrs_fills_them(ours):
    mine, theirs = map(plain, ours)

    assert inspect.signature(mine) == inspect.signature(theirs)
    assert attrs.astuple(mine("a")) == attrs.astuple(theirs("a")) == ("a", 0.0, 1, ())
    assert attrs.astuple(mine("a", size=2, seen=3.0)) == ("a", 3.0, 2, ())
    with pytest.raises(TypeError, match=r"Child.__init__\(\) takes from 2 to 3 positional"):
        mine("a", 2, 3.0)


def test_a_defined_class_can_be_changed():
    child = plain(define)("a")
    child.name = "b"
    assert child == type(child)("b")


def test_what_cannot_be_deferred_is_refused():
    @define
    class Checked:
        size: int = attrs.field(converter=int)

    with pytest.raises(AssertionError, match="Checked checks assignments"):
        Checked(1)
    with pytest.raises(AssertionError, match="has an option"):
        frozen(order=True)(type("Ordered", (), {}))


@pytest.mark.parametrize("value", [Address("a"), Disposed()])
def test_addresses_and_events_can_be_referred_to_weakly(value):
    assert weakref.ref(value)() is value

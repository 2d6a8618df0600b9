"""Converters and validators for the fields of actions. A wrong argument fails at the call."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import attrs

from portalspace.actors.entity import Entity
from portalspace.world.motion.orders import Target

T = TypeVar("T")

Thing = Entity | int
"""An entity, or the GUID of whatever holds it now."""


def check_type(_: object, field: "attrs.Attribute[Any]", value: object) -> None:
    """For a field whose annotation is a plain class."""
    assert field.type is not None
    if not isinstance(value, field.type):
        wanted, given = field.type.__name__, type(value).__name__
        raise TypeError(f"{field.name} must be of type {wanted}, not {given}")


def check_ascii(owner: object, field: "attrs.Attribute[Any]", text: str) -> None:
    """For text that is sent only after other requests, which it would be too late to take back."""
    check_type(owner, field, text)
    if not text.isascii():
        raise ValueError(f"{field.name} must be ASCII, since ACE misreads anything else")


def to_target(thing: Entity | Target | int) -> Target:
    if isinstance(thing, Entity | Target):
        return Target(thing.guid, thing.incarnation)
    if not isinstance(thing, int):
        raise TypeError(f"a target is an Entity or a GUID, not {thing!r}")
    return Target(thing)


def to_optional_target(thing: Entity | Target | int | None) -> Target | None:
    return None if thing is None else to_target(thing)


def to_person(who: str | Entity | Target | int) -> str | int:
    """A name or a GUID, for a player who need not be in view."""
    return who if isinstance(who, str) else to_target(who).guid


def to_targets(things: Iterable[Entity | Target | int]) -> tuple[Target, ...]:
    """One that is named twice counts once."""
    return tuple({target.guid: target for target in map(to_target, things)}.values())


def to_guids(things: Iterable[Entity | Target | int]) -> tuple[int, ...]:
    return tuple(target.guid for target in to_targets(things))


def check_amount(_: object, field: "attrs.Attribute[Any]", amount: object) -> None:
    """None, for all there is, passes where it is the default."""
    if amount is None and field.default is not None:
        raise TypeError(f"{field.name} must be of type int, not None")
    if amount is not None and not (isinstance(amount, int) and 0 < amount < 2**31):
        raise ValueError(f"an amount is a whole number from 1 up, not {amount!r}")


def check_fraction(_: object, field: "attrs.Attribute[Any]", number: object) -> None:
    if not isinstance(number, int | float):
        raise TypeError(f"{field.name} must be a number, not {number!r}")
    if not 0 <= number <= 1:
        raise ValueError(f"{field.name} must be a finite number from 0 to 1, not {number}")


def choose(what: str, name: object, choices: Mapping[str, T]) -> T:
    """The choice of that name, whatever its letter case, spaces and underscores."""
    wanted = _squeezed(str(getattr(name, "name", name)))
    for known, choice in choices.items():
        if _squeezed(known) == wanted:
            return choice
    raise ValueError(f"{name!r} is no {what}: choose from {', '.join(map(str.lower, choices))}")


def _squeezed(name: str) -> str:
    return "".join(name.replace("_", " ").lower().split())

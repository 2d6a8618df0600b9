"""The base of the actions that talk with the server."""

import abc
import functools
from typing import Any, ClassVar, Generic, TypeVar

import attrs

from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.world.motion.orders import Target

T = TypeVar("T", covariant=True)


@frozen
class Procedure(Value, abc.ABC, Generic[T]):
    """An action as plain data, with the code that sees it through to a result of type `T`."""

    claims: ClassVar[tuple[Answers, ...]] = ()
    """The families of answers that it may hear. `claims.py` has the rules."""
    deadline: ClassVar[float] = 10.0
    """Its default deadline, in seconds from the start of its turn."""

    def __str__(self) -> str:
        return type(self).__name__

    @abc.abstractmethod
    def run(self, me: Context) -> Waits[T]:
        """Returns the result, or raises an ActionError."""

    def targets(self) -> tuple[Target, ...]:
        """The action fails the moment one of these is gone, unless `run` has released it."""
        return tuple(f for f in attrs.astuple(self, recurse=False) if isinstance(f, Target))

    def continues(self, earlier: "Procedure[Any]") -> bool:
        """Whether it may take over the turn that its host's earlier action is keeping."""
        return False


@functools.singledispatch
def as_procedure(action: object) -> Procedure[Any] | None:
    """The procedure that carries an action out. A feature registers any that are not their own."""
    return action if isinstance(action, Procedure) else None

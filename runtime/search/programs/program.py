"""A function that starts pykka actors, with the settings of its search."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, Self

import attrs

from portalspace.runtime.actor import require_plain
from portalspace.runtime.search.reach import Reach
from portalspace.runtime.search.scenario import DELAYS, SCHEDULES, STEP_LIMIT

_SETTINGS = ("delays", "schedules", "step_limit")


@attrs.frozen(slots=False, eq=False)
class Program:
    function: Callable[..., object]
    parameters: Mapping[str, Any] = attrs.Factory(dict)
    """Arguments for the function, and the settings below."""
    delays: int = DELAYS
    schedules: int = SCHEDULES
    step_limit: int = STEP_LIMIT

    def __attrs_post_init__(self) -> None:
        require_plain(self.function)

    @property
    def name(self) -> str:
        function = getattr(self.function, "func", self.function)
        return getattr(function, "__name__", type(function).__name__)

    def using(self, **parameters: Any) -> Self:
        settings = {name: parameters[name] for name in _SETTINGS if name in parameters}
        return attrs.evolve(self, parameters={**self.parameters, **parameters}, **settings)

    @functools.cached_property
    def main(self) -> Callable[[], object]:
        signature = inspect.signature(self.function)
        arguments = {
            name: value
            for name, value in self.parameters.items()
            if name in signature.parameters or name not in _SETTINGS
        }
        try:
            signature.bind(**arguments)
        except TypeError as error:
            raise TypeError(f"cannot call {self.name} with its parameters: {error}") from None
        return functools.partial(self.function, **arguments)

    @functools.cached_property
    def reach(self) -> Reach:
        """What the program can get at before it has run."""
        return Reach().add(self.main)

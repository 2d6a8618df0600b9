"""What `run_route` takes."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Playable(Protocol):
    """A `kit.NavRoute` is one. It gives each of its lines of chat to `enter`."""

    async def play(
        self,
        client: Any,
        enter: Callable[[str], Awaitable[None]],
        laps: int | None,
        start: int | None,
    ) -> None: ...

"""What `loot` takes in place of a filter."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from portalspace.actors.entity import Entity


@runtime_checkable
class Chooser(Protocol):
    """Picks what to loot, and may act to find out. A `kit.LootProfile` is one."""

    async def choose(self, items: Sequence[Entity], client: Any) -> list[Entity]: ...

"""The walk from an item to whatever has it: its pack, then the chest or creature with the pack."""

from collections.abc import Callable, Iterator

LONGEST_CHAIN = 8
"""An item in a pack in a chest makes three. The limit ends a cycle."""


def chain_of_holders(guid: int, holder_of: Callable[[int], int | None]) -> Iterator[int]:
    """The GUID, and then each of its holders in turn."""
    for _ in range(LONGEST_CHAIN):
        yield guid
        holder = holder_of(guid)
        if holder is None:
            return
        guid = holder

"""What a run needs of the thing that it drives: a scenario's actors, or a plain pykka program."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from portalspace.runtime.search.moves import Footprint, Move
from portalspace.runtime.search.step import Step


class System(Protocol):
    """`begin`, `perform` and `check_end` raise when an invariant breaks."""

    bounds: set[str]
    """What has kept this run from trying more, in words for a report."""
    delays_left: int

    @property
    def turns(self) -> int: ...

    def begin(self) -> None: ...

    def moves(self) -> tuple[Sequence[Move], Sequence[Move]]: ...

    def perform(self, move: Move) -> None: ...

    def settle(self) -> Iterator[Move]:
        """The moves, in one fixed order, between the end of the faults and `check_end`."""

    def check_end(self) -> None: ...

    def close(self) -> None: ...

    def fingerprint(self) -> object: ...

    def vacancies(self) -> Mapping[str, bool]:
        """For each address, whether it had mail but never an actor."""

    def watch(self) -> None:
        """From now on, work out the `footprint` of every step."""

    def footprint(self) -> Footprint:
        """What the last step used."""

    def narrate(self, move: Move, steps: list[Step]) -> None:
        """Performs the move, and adds it to `steps` even if it raises."""

    def queued(self) -> list[Step]:
        """Every message that has been sent and not yet delivered."""

    def versions(self, actor: str, message: object) -> Mapping[str, int]:
        """The versions of that actor which bear on the message, or on any that is queued."""

"""The addresses of one client's actors, and the base of the five that the Session resets."""

import abc
from collections.abc import Mapping

import attrs

from portalspace.actors.protocol.lifetime import Reset, ResetDone
from portalspace.classes import frozen
from portalspace.runtime import Actor, Address, Authority, Versioned, handles


@frozen
class Crew:
    session: Address
    directory: Address
    set_position: Address
    publication: Address
    movement: Address
    character: Address
    worker: Address
    """It owns no state of the client's, so it is no member and is never reset."""

    @classmethod
    def named(cls, prefix: str = "") -> "Crew":
        return cls(*(Address(prefix + field.name) for field in attrs.fields(cls)))

    @property
    def members(self) -> tuple[Address, ...]:
        return self.session, *self.fence

    @property
    def fence(self) -> tuple[Address, ...]:
        """The order of a reset. The Directory is first, so nothing stale is committed after it."""
        return self.directory, self.set_position, self.publication, self.movement, self.character


class Member(Actor):
    """It belongs to the generation of its last reset, and refuses messages from any other."""

    def __init__(self, crew: Crew) -> None:
        super().__init__()
        self.crew = crew
        self._adopt(0)

    @abc.abstractmethod
    def reset(self) -> None:
        """Drops all that belongs to the generation now ending. If it raises, it is called again."""

    def versions(self, message: Versioned) -> Mapping[str, int]:
        return self._generation

    @handles(Reset)
    def _on_reset(self, message: Reset) -> None:
        try:
            self.reset()
        finally:
            self._adopt(message.generation)
        self.reply(ResetDone(message.generation))

    def _adopt(self, generation: int) -> None:
        self.generation = generation
        self._generation = {"generation": generation}
        self.authority = Authority.of(generation=generation)

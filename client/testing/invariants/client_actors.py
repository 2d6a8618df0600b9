"""One client's actors themselves, which only a check from outside may look into."""

from typing import NamedTuple, Self, TypeVar

from portalspace.actors.character.actor import Character
from portalspace.actors.crew import Crew, Member
from portalspace.actors.directory.actor import Directory
from portalspace.actors.movement.actor import Movement
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.actor import Session
from portalspace.actors.set_position.actor import SetPosition
from portalspace.runtime import Actor, Address

A = TypeVar("A", bound=Actor)


class ClientActors(NamedTuple):
    session: Session
    directory: Directory
    set_position: SetPosition
    publication: Publication
    movement: Movement
    character: Character

    @classmethod
    def of(cls, crew: Crew) -> Self:
        return cls(
            actor_at(crew.session, Session),
            actor_at(crew.directory, Directory),
            actor_at(crew.set_position, SetPosition),
            actor_at(crew.publication, Publication),
            actor_at(crew.movement, Movement),
            actor_at(crew.character, Character),
        )

    @property
    def fence(self) -> tuple[Member, ...]:
        return self[1:]


def actor_at(address: Address, kind: type[A]) -> A:
    assert isinstance(address.actor, kind)
    return address.actor

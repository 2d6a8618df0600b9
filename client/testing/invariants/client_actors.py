"""One client's actors themselves, which only a check from outside may look into."""

from typing import NamedTuple, Self

from portalspace.actors.character.actor import Character
from portalspace.actors.crew import Crew, Member
from portalspace.actors.directory.actor import Directory
from portalspace.actors.movement.actor import Movement
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.actor import Session
from portalspace.actors.set_position.actor import SetPosition
from portalspace.runtime import Dispatcher


class ClientActors(NamedTuple):
    session: Session
    directory: Directory
    set_position: SetPosition
    publication: Publication
    movement: Movement
    character: Character

    @classmethod
    def of(cls, dispatcher: Dispatcher, crew: Crew) -> Self:
        return cls(
            dispatcher.actor_at(crew.session),
            dispatcher.actor_at(crew.directory),
            dispatcher.actor_at(crew.set_position),
            dispatcher.actor_at(crew.publication),
            dispatcher.actor_at(crew.movement),
            dispatcher.actor_at(crew.character),
        )

    @property
    def fence(self) -> tuple[Member, ...]:
        return self[1:]

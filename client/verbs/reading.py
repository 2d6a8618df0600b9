"""The state of the world and of the character."""

from collections.abc import Mapping

from portalspace.actors.entity import Entity
from portalspace.actors.errors import NotInWorld
from portalspace.verbs.base import Base


class Reading(Base):
    @property
    def player(self) -> Entity:
        """The character's own entity. Raises NotInWorld between sessions."""
        player = self.snapshot.world.player
        if player is None:
            raise NotInWorld("the character is not in the world")
        return player

    @property
    def entities(self) -> Mapping[int, Entity]:
        """Everything known, by GUID: what is in view, carried, or in an open container."""
        return self.snapshot.world.entities

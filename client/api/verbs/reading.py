"""The state of the world and of the character."""

import contextlib
from collections.abc import Mapping

from immutables import Map

from portalspace.actors.character.arguments import Thing
from portalspace.actors.character.mappings import ByNumber
from portalspace.actors.entity import Entity, PropertyValue
from portalspace.actors.errors import ActionTimedOut, NotInWorld
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.magic.spellbook import Spellbook
from portalspace.actors.features.magic.state import Spell
from portalspace.actors.features.state import CharacterState
from portalspace.actors.property_names import property_name
from portalspace.api.verbs.base import Base

_UNPACKING_TIME = 5.0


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
        entities = self.snapshot.world.entities
        # The keys of a bare `Map` are no set, so they could not be subtracted from later ones.
        return ByNumber(entities) if isinstance(entities, Map) else entities

    @property
    def character(self) -> CharacterState:
        """Vitals, skills, spells and all else about the character; blank between sessions."""
        return self.snapshot.character

    @property
    def inventory(self) -> list[Entity]:
        """What is in the main pack and the side packs, but not what is worn or held."""
        return possessions.inventory(self.snapshot.world)

    @property
    def equipment(self) -> list[Entity]:
        """What is worn or held."""
        return possessions.equipment(self.snapshot.world)

    @property
    def burden(self) -> float:
        """1 is a full load, from where the character slows."""
        return self.character.burden

    def contents(self, container: Thing) -> list[Entity]:
        """What is in a pack, or was last seen in a chest or a corpse."""
        return possessions.contents(self.snapshot.world, self._target(container).guid)

    def property_of(self, thing: Thing, name: str) -> PropertyValue | None:
        """A property such as "level", from the server's updates or else the latest appraisal."""
        snapshot, guid = self.snapshot, self._target(thing).guid
        known: dict[str, PropertyValue] = {}
        if appraisal := snapshot.character.appraisals.get(guid):
            known.update(appraisal.properties)
        if guid == snapshot.world.player_guid:
            known.update(snapshot.character.properties)
        elif entity := snapshot.world.entities.get(guid):
            known.update({property_name(key): value for key, value in entity.properties.items()})
        return known.get("_".join(name.lower().split()))

    def spell(self, spell: Spell | int | str) -> Spell:
        """Its description, cost, range, chance and formula as they are now. Needs the DAT files."""
        book = Spellbook(self.snapshot)
        return book.describe(book.find(spell))

    def known_spells(self) -> list[Spell]:
        """All that the spell book holds. Needs the DAT files."""
        book = Spellbook(self.snapshot)
        return [book.describe(rule) for rule in book.known()]

    def strongest(self, like: Spell | int | str, *, chance: float = 0.5) -> Spell | None:
        """The most powerful spell of that family and aim that the character can cast, if any.

        It must know the spell, carry its components, and have at least that `chance` of success.
        """
        if not 0 <= chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {chance}")
        book = Spellbook(self.snapshot)
        return book.strongest(book.find(like), chance)

    def spell_id(self, name: str) -> int:
        """Of spells with one name, one that the character knows. Needs the DAT files."""
        return Spellbook(self.snapshot).find(name).id

    async def _unpacked(self) -> None:
        """The possessions follow the character into the world, over several datagrams."""
        with contextlib.suppress(ActionTimedOut):
            await self._until(lambda snapshot: not snapshot.character.unpacking, _UNPACKING_TIME)

"""Using things, and the server's questions."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.crafting.actions import ConfirmCraft
from portalspace.actors.features.using.actions import Confirm, OpenDoor, Use, UseOn
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.using.state import Reaction
from portalspace.api.verbs.base import Base


class UsingVerbs(Base):
    async def use(self, thing: Thing, *, timeout: float | None = None) -> Reaction:
        """Walks to it if need be, and uses it. Through a portal, returns on the other side.

        An NPC is heard out, and the result has what it said and gave.
        """
        return await self._do(Use(thing), timeout)

    async def use_on(self, item: Thing, target: Thing, *, timeout: float | None = None) -> None:
        """Uses a carried item on something: a key on a chest, a healing kit on `player`."""
        await self._do(UseOn(item, target), timeout)

    async def open_door(self, door: Thing, *, timeout: float | None = None) -> None:
        """Walks to a shut door, and returns when it is open. Raises ActionRefused if it is locked.

        Unlike `use`, it leaves an open door open.
        """
        await self._do(OpenDoor(door), timeout)

    async def confirm(
        self, question: Question, accept: bool = True, *, timeout: float | None = None
    ) -> None:
        """Answers a `Question`. Raises ActionRefused if it is no longer open."""
        answer = Confirm(question, accept)
        is_craft = accept and question.kind == "craft_interaction"
        await self._do(ConfirmCraft(question) if is_craft else answer, timeout)

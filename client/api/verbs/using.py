"""Using things, and the server's questions."""

from portalspace.actors.features.using.actions import Confirm, ConfirmCraft, Use, UseOn
from portalspace.actors.features.using.events import Question
from portalspace.api.verbs.base import Base, Thing, checked


class UsingVerbs(Base):
    async def use(self, thing: Thing, *, timeout: float | None = None) -> None:
        """Walks to it if need be, and uses it. Through a portal, returns on the other side."""
        await self._perform(Use(self._target(thing)), timeout)

    async def use_on(self, item: Thing, target: Thing, *, timeout: float | None = None) -> None:
        """Uses a carried item on something: a key on a chest, a healing kit on `player`."""
        await self._perform(UseOn(self._target(item), self._target(target)), timeout)

    async def confirm(
        self, question: Question, accept: bool = True, *, timeout: float | None = None
    ) -> None:
        """Answers a `Question`. Raises ActionRefused if it is no longer open."""
        checked("question", question, Question)
        if accept and question.kind == "craft_interaction":
            await self._perform(ConfirmCraft(question), timeout)
        else:
            await self._perform(Confirm(question, accept), timeout)

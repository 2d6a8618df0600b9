"""Using and appraising things, answering questions, recalling and setting options."""

from typing import cast

from portalspace.actors.character.actions import using
from portalspace.actors.character.state.appraisal import Appraisal
from portalspace.actors.events.objects import Question
from portalspace.api.verbs.base import Base, Thing, checked, choose
from portalspace.net.names import CharacterOption


class Using(Base):
    async def use(self, thing: Thing, *, timeout: float | None = None) -> None:
        """Walks to it if need be, and uses it. Through a portal, returns on the other side."""
        await self._perform(using.Use(self._target(thing)), timeout)

    async def use_on(self, item: Thing, target: Thing, *, timeout: float | None = None) -> None:
        """Uses a carried item on something: a key on a chest, a healing kit on `player`."""
        await self._perform(using.UseOn(self._target(item), self._target(target)), timeout)

    async def appraise(self, thing: Thing, *, timeout: float | None = None) -> Appraisal:
        """Looks closely at something, from any distance."""
        return cast(Appraisal, await self._perform(using.Appraise(self._target(thing)), timeout))

    async def confirm(
        self, question: Question, accept: bool = True, *, timeout: float | None = None
    ) -> None:
        """Answers a `Question`. Raises ActionRefused if it is no longer open."""
        checked("question", question, Question)
        if accept and question.kind == "craft_interaction":
            await self._perform(using.ConfirmCraft(question), timeout)
        else:
            await self._perform(using.Confirm(question, accept), timeout)

    async def recall(self, *, timeout: float | None = None) -> None:
        """Recalls to the lifestone, and returns there."""
        await self._perform(using.Recall(), timeout)

    async def set_option(self, name: str, on: bool = True, *, timeout: float | None = None) -> None:
        """Sets a character option such as "auto_repeat_attacks", which the server keeps."""
        await self._perform(using.SetOption(choose("option", name, CharacterOption), on), timeout)

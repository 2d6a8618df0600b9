"""The options that the server keeps for a character."""

from portalspace.actors.features.options.actions import SetOption
from portalspace.api.verbs.base import Base, choose
from portalspace.net.names import CharacterOption


class OptionsVerbs(Base):
    async def set_option(self, name: str, on: bool = True, *, timeout: float | None = None) -> None:
        """Sets a character option such as "auto_repeat_attacks", which the server keeps."""
        await self._perform(SetOption(choose("option", name, CharacterOption), on), timeout)

"""The options that the server keeps for a character."""

from portalspace.actors.features.options.actions import SetOption
from portalspace.api.verbs.base import Base


class OptionsVerbs(Base):
    async def set_option(self, name: str, on: bool = True, *, timeout: float | None = None) -> None:
        """Sets a character option such as "auto_repeat_attacks" or "AllowGive"."""
        await self._do(SetOption(name, on), timeout)

"""Switching an option."""

import attrs

from portalspace.actors.character.procedure import Context, Procedure, Steps
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption


@attrs.frozen
class SetOption(Procedure):
    option: CharacterOption
    on: bool

    def steps(self, me: Context) -> Steps[None]:
        yield from me.ask(m.SetSingleCharacterOption(self.option, self.on))

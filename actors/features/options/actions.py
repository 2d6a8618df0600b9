"""Switching an option."""

import attrs

from portalspace.actors.character.arguments import choose
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import CONFIG_NAMES, CharacterOption
from portalspace.world.flags import to_flag


def _to_option(name: CharacterOption | str) -> CharacterOption:
    return choose("option", name, {**CharacterOption.__members__, **CONFIG_NAMES})


@frozen
class SetOption(Procedure[None]):
    option: CharacterOption = attrs.field(converter=_to_option)
    on: bool = attrs.field(default=True, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        yield from me.ask(m.SetSingleCharacterOption(self.option, self.on))

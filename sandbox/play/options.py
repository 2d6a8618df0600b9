"""A character's options."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play import chat, friends
from portalspace.sandbox.play.handlers import handles


@handles(m.SetSingleCharacterOption)
def _set_option(player: Player, request: m.SetSingleCharacterOption) -> None:
    option = next((each for each in CharacterOption if each == request.option), None)
    if option is not None:
        others = player.options[option.word] & ~option.mask
        player.options[option.word] = others | option.mask if request.value else others
        if option in chat.ROOMS.values():
            chat.announce_room(player, option)
        elif option is CharacterOption.APPEAR_OFFLINE:
            friends.announce(player)


@handles(m.SetCharacterOptions)
def _set_options(player: Player, request: m.SetCharacterOptions) -> None:
    player.options[1] = request.options.options1
    if request.options.options2 is not None:
        player.options[2] = request.options.options2

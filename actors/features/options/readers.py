"""Follows which options are on."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, name_of
from portalspace.world.sharing import shared

reads = on_route("character")


@reads(m.PlayerDescription, m.SetCharacterOptions)
def _described(tracker: Tracker, message: m.PlayerDescription | m.SetCharacterOptions) -> None:
    first, second = message.options.options1, message.options.options2
    if second is None:  # It stays as it is.
        on = (each for each in CharacterOption if each.name.lower() in tracker.state.options)
        second = sum(each.mask for each in on if each.word == 2)
    switched_on = (each.name.lower() for each in CharacterOption if each.is_set(first, second))
    tracker.update(options=shared(frozenset(switched_on)))


@reads(m.SetSingleCharacterOption)
def _option_set(tracker: Tracker, request: m.SetSingleCharacterOption) -> None:
    """The server never confirms an option."""
    options, option = tracker.state.options, {name_of(CharacterOption, request.option)}
    tracker.update(options=options | option if request.value else options - option)

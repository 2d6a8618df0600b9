"""Follows which options are on."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, name_of
from portalspace.world.sharing import shared

reads = on_route("character")


@reads(m.PlayerDescription)
def _described(tracker: Tracker, message: m.PlayerDescription) -> None:
    words = message.options.options1, message.options.options2 or 0
    switched_on = (each.name.lower() for each in CharacterOption if each.is_set(*words))
    tracker.update(options=shared(frozenset(switched_on)))


@reads(m.SetSingleCharacterOption)
def _option_set(tracker: Tracker, request: m.SetSingleCharacterOption) -> None:
    """The server never confirms an option."""
    options, option = tracker.state.options, {name_of(CharacterOption, request.option)}
    tracker.update(options=options | option if request.value else options - option)

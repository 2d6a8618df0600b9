"""Follows the allegiance."""

import attrs

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import Arrived
from portalspace.actors.features.allegiance.events import AllegianceChanged
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.actors.features.friends.state import Person
from portalspace.net import messages as m

reads = on_route("social")


@attrs.define
class _Asked:
    done: bool = False


@reads(Arrived)
def _arrived(tracker: Tracker, event: Arrived) -> None:
    """The server describes the allegiance only when it changes, or when it is asked to."""
    asked = tracker.memory(_Asked)
    if tracker.state.name and not asked.done:
        asked.done = True
        tracker.wanted.append(m.AllegianceUpdateRequest())


@reads(m.AllegianceUpdate)
def _allegiance_described(tracker: Tracker, update: m.AllegianceUpdate) -> None:
    _set_allegiance(tracker, Allegiance.of(update, update.player_guid))


@reads(m.AllegianceLoginNotification)
def _ally_logged(tracker: Tracker, message: m.AllegianceLoginNotification) -> None:
    def updated(person: Person) -> Person:
        return (
            attrs.evolve(person, online=message.online) if person.guid == message.guid else person
        )

    if known := tracker.state.allegiance:
        _set_allegiance(
            tracker,
            attrs.evolve(
                known,
                monarch=updated(known.monarch),
                patron=known.patron and updated(known.patron),
                vassals=tuple(map(updated, known.vassals)),
            ),
        )


def _set_allegiance(tracker: Tracker, allegiance: Allegiance | None) -> None:
    if allegiance != tracker.state.allegiance:
        tracker.update(allegiance=allegiance)
        tracker.tell(AllegianceChanged(allegiance))

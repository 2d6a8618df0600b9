"""Follows who is in the fellowship."""

import attrs

from portalspace.actors.character.mappings import ByNumber
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.fellowship.events import FellowshipChanged
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.net import messages as m

reads = on_route("social")


@reads(m.FellowshipFullUpdate)
def _fellowship_described(tracker: Tracker, update: m.FellowshipFullUpdate) -> None:
    if tracker.state.fellowship is None:
        # The server sends the fellows' vitals only to a client that has the panel open.
        tracker.wanted.append(m.FellowshipUpdateRequest(panel_open=True))
    members = ByNumber((fellow.guid, fellow) for fellow in update.fellows)
    _set_fellowship(
        tracker,
        Fellowship(update.name, update.leader_guid, members, update.share_experience, update.open),
    )


@reads(m.FellowshipUpdateFellow)
def _fellow_changed(tracker: Tracker, update: m.FellowshipUpdateFellow) -> None:
    if fellowship := tracker.state.fellowship:
        members = fellowship.members.plus(update.fellow.guid, update.fellow)
        _set_fellowship(tracker, attrs.evolve(fellowship, members=members))


@reads(m.FellowshipQuit, m.FellowshipDismiss)
def _fellow_left(tracker: Tracker, message: m.FellowshipQuit | m.FellowshipDismiss) -> None:
    if message.guid == tracker.world.player_guid:
        _set_fellowship(tracker, None)
    elif fellowship := tracker.state.fellowship:
        members = fellowship.members.minus(message.guid)
        _set_fellowship(tracker, attrs.evolve(fellowship, members=members))


@reads(m.FellowshipDisband)
def _disbanded(tracker: Tracker, message: m.FellowshipDisband) -> None:
    _set_fellowship(tracker, None)


def _set_fellowship(tracker: Tracker, fellowship: Fellowship | None) -> None:
    if fellowship != tracker.state.fellowship:
        tracker.update(fellowship=fellowship)
        tracker.tell(FellowshipChanged(fellowship))
